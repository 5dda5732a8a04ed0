"""What each control of `session/controls.py` does with the value that the reader gave it."""

from typing import Any

from gbdt_app.locales import LANGUAGES
from gbdt_app.project.examples import EXAMPLES
from gbdt_app.session.actions.settings import set_one, set_unchecked
from gbdt_app.session.actions.tables import open_example, open_table
from gbdt_app.session.actions.views import set_language
from gbdt_app.session.controls import decimals_by_hand, default_loss
from gbdt_app.session.state import Session
from gbdt_app.tables.notation.numbers import parse_number
from gbdt_engine import InputError
from gbdt_engine._inspect import DEFAULTS, RANGES


def use_control(session: Session, name: str, value: Any, drag: str | None = None) -> None:
    """A number may come as the text that was typed. A refusal is shown beside its control.

    The values that a slider passes through have the same `drag`, and make one change together.
    """
    session.control_refusal, session.change.drag = None, drag
    try:
        _use(session, name, value)
    except InputError as error:
        session.control_refusal = name, error.with_traceback(None)


def _use(session: Session, name: str, value: Any) -> None:
    settings = session.project.settings
    if settings.decimals not in (None, decimals_by_hand(session, settings.method)):
        session.choices["last_decimals"] = settings.decimals
    if name == "example":
        (open_example if value in (*EXAMPLES, session.opening) else open_table)(session, value)
    elif name == "language" and value in LANGUAGES:
        set_language(session, value)
    elif name == "arithmetic":
        set_unchecked(
            session, decimals=decimals_by_hand(session, settings.method) if value == "by_hand" else None
        )
    elif name == "loss":  # the default is stored as None, so that it suits the next task too
        set_one(session, name, None if value == default_loss(session) else value)
    elif name in DEFAULTS:
        set_one(session, name, _number(name, str(value)) if name in RANGES else value)


def _number(name: str, typed: str) -> Any:
    """Text that is no number is passed on as it is, so that the setting's own refusal quotes it."""
    if not typed.strip():
        return DEFAULTS[name]
    if (number := parse_number(typed)) is None:
        return typed
    return int(number) if RANGES[name].number_type is int and number.is_integer() else number
