"""Changing the settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gbdt_app.lesson.advice import remedies
from gbdt_app.lesson.chapters import chapter_of
from gbdt_app.locales import Phrase
from gbdt_app.project import Project
from gbdt_app.project.targets import affirmed_class
from gbdt_app.session.controls import decimals_by_hand
from gbdt_app.session.stage import current_lesson
from gbdt_app.session.state import Session
from gbdt_engine import InputError
from gbdt_engine._inspect import DEFAULTS, REFUSED_ELSEWHERE, applies, label_text


def set_one(session: Session, name: str, value: Any) -> None:
    """Changes one setting, and any other that must go with it."""
    changes = {name: float(f"{value:.14g}") if isinstance(value, float) else value}
    # Early stopping and held-out rows only work together, so one brings the other along.
    if name == "n_iter_no_change" and value is not None and session.project.settings.validation_fraction == 0:
        changes["validation_fraction"] = 0.2
    if name == "validation_fraction" and value == 0:
        changes["n_iter_no_change"] = None
    try:
        if name == "method":
            _set_method(session, value)
        else:
            _set_checked(session, changes)
    except InputError as error:
        if "name" in error.details and error.code.startswith("setting_"):  # the reader knows it by its label
            shown = {"name": Phrase(f"setting.{name}"), "value": label_text(value)}
            raise InputError(error.code, **error.details | shown) from None
        raise


def set_unchecked(session: Session, **changes: Any) -> None:
    """Changes settings even if the table cannot be trained with them, as the next choice may mend that."""
    session.table.project = session.project.with_settings(**changes)


def set_task(session: Session, task: str | None) -> None:
    positive = affirmed_class(session.project.table, session.project.target)
    set_unchecked(session, task=task or None, positive_class=positive, loss=None)


def remedy(session: Session, name: str) -> None:
    """Takes a piece of advice that the reader's step or one of its views offers."""
    lesson = current_lesson(session)
    of_views = {
        each: changes for view in lesson.chapter.whys.values() for each, changes in view.remedies.items()
    }
    offers = of_views | remedies(lesson, lesson.outline.nearest(session.table.place))
    _set_checked(session, offers.get(name, {}))


def _set_checked(session: Session, changes: Mapping[str, Any]) -> None:
    """Refuses a change that would take a working model away."""
    changed = session.project.with_settings(**changes)
    try:
        changed.checked_dataset()
    except InputError as refusal:
        if _can_train(session.project):
            raise refusal from None
    session.table.project = changed


def _can_train(project: Project) -> bool:
    try:
        return bool(project.checked_dataset())
    except InputError:
        return False


def _set_method(session: Session, method: str) -> None:
    """Settings that the method would refuse are put aside, and come back with one that takes them."""
    table, settings = session.table, session.project.settings
    wanted = replace(settings, method=method)
    own = {name: getattr(settings, name) for name in ("loss", *REFUSED_ELSEWHERE) if applies(name, settings)}
    unused = table.unused_settings.setdefault(session.project.target, {})
    changes = {
        name: value if applies(name, wanted) else DEFAULTS[name] for name, value in (unused | own).items()
    }
    old, new = chapter_of(settings.method), chapter_of(method)
    if rate := new.usual_rate or (old.usual_rate and table.earlier_rate):
        changes["learning_rate"] = rate
    rows = len(session.project.table)
    if settings.decimals is not None and (old.least_decimals(rows) or new.least_decimals(rows)):
        changes["decimals"] = decimals_by_hand(session, method)
    _set_checked(session, changes | {"method": method})
    unused.update(own)
    if new.usual_rate and not old.usual_rate:
        table.earlier_rate = settings.learning_rate
