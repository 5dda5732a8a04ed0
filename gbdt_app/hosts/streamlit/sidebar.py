"""The settings, on every page."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.connection import act
from gbdt_app.hosts.streamlit.controls import bound, click, panel
from gbdt_app.hosts.streamlit.downloads import download
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.maths.numbers import percent
from gbdt_app.lesson.playground.experiments import ROWS_FOR_HOLDING_OUT
from gbdt_app.locales import LANGUAGES
from gbdt_app.project import limits
from gbdt_app.project.examples import EXAMPLES, example, examples_for
from gbdt_app.project.opening import HELD_OUT_SHARE
from gbdt_app.project.storage.kept import MAX_KEPT_CELLS
from gbdt_app.session.actions.settings import decimals_by_hand
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange
from gbdt_app.session.table_list import name_of
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, DEFAULTS, LOSSES, ONLY_FOR, RANGES, applies

# Small values matter most, so the stops thin out as they grow.
_STOPS: dict[str, list[Any]] = {
    "learning_rate": [0.01, 0.02, 0.03, *(step / 20 for step in range(1, 21))],
    "max_leaf_nodes": [*range(2, 13), 16, 20, 24, 32, 48, limits.MAX_LEAVES],
    "n_estimators": [*range(1, 11), 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, limits.MAX_TREES],
}
# The panel "More" has every setting that is not elsewhere: the method's own, then these, then any other.
_FIRST_UNDER_MORE = (
    *("max_depth", "min_samples_leaf", "base_prediction", "max_delta_step", "subsample"),
    *("validation_fraction", "n_iter_no_change", "residual_tol", "random_state"),
)
_ELSEWHERE = (*_STOPS, "method", "task", "positive_class")


def show(session: Session) -> None:
    t, settings = session.t, session.project.settings
    for name in ("example", "method", *_STOPS, "arithmetic"):
        control(session, name)
    _hold_out(session)
    with st.container(key="unsaved"):
        if at_risk := exchange.at_risk(session):
            can_keep = session.browser.can_keep
            cause = t("shelf.too_big", cells=MAX_KEPT_CELLS) if can_keep else t("shelf.refused")
            risk = t("shelf.at_risk", names=[opened.name for opened in at_risk])
            display.show([Text(t.sentences([risk, cause]), "warning")])
        if session.table in at_risk:
            download("project", "sidebar", t("share.save"))
    panel("more", t("sidebar.more"), partial(_more, session))
    control(session, "language")
    if count := len(session.project.forced):
        remove = click("remove_forced", places=[*range(count)])
        st.button(t("force.remove_all", count=count), "unforce-all", icon=":material/undo:", on_click=remove)
    # The caption comes last, so that no slider jumps from under the pointer when it disappears.
    if (opened := session.table.origin) in EXAMPLES and settings == example(opened).settings:
        display.caption(t(f"example.{opened}.notice"))


def control(session: Session, name: str) -> None:
    """Draws one of the main controls, which an embed may show too."""
    if name in _STOPS:
        _slider(session, name)
    elif name == "method":
        _choice(session, name, help=session.t("setting_help.method"))
    else:
        {"example": _table_picker, "arithmetic": _arithmetic, "language": _language}[name](session)


def _slider(session: Session, name: str) -> None:
    t, value = session.t, getattr(session.project.settings, name)
    if applies(name, session.project.settings):
        details = {"options": sorted({*_STOPS[name], value}), "help": t(f"setting_help.{name}")}
        bound(st.select_slider, name, t(f"setting.{name}"), value, partial(_set, name), **details)


def _hold_out(session: Session) -> None:
    """A small table has no rows to spare, so it is offered this only under More and in its ending."""
    t, share = session.t, session.project.settings.validation_fraction
    if share or len(session.project.table) >= ROWS_FOR_HOLDING_OUT:
        label = t("sidebar.hold_out", share=percent(share or HELD_OUT_SHARE))

        def toggle(is_on: bool) -> None:
            _set("validation_fraction", HELD_OUT_SHARE if is_on else 0.0)

        bound(st.toggle, "hold-out", label, share > 0, toggle, help=t("setting_help.validation_fraction"))


def _language(session: Session) -> None:
    bound(
        st.selectbox,
        "language",
        session.t("sidebar.language"),
        session.t.language,
        lambda language: act("set_language", language=language),
        options=list(LANGUAGES),
        format_func=LANGUAGES.get,
        label_visibility="collapsed",
        icon=":material/language:",
    )


def _table_picker(session: Session) -> None:
    """Lists the reader's own tables, the newest first, and then the examples."""
    t, opened = session.t, session.table
    own = {each.id: each for each in reversed(session.tables.listed) if each.origin not in EXAMPLES}
    shown = opened.origin if opened.origin in EXAMPLES else opened.id
    names = {
        option: own[option].name if option in own else t(f"example.{option}.name")
        for option in (*own, *examples_for(t.language), shown)
    } | {shown: name_of(opened, t)}
    bound(
        st.selectbox,
        "example",
        t("sidebar.table"),
        shown,
        lambda chosen: act("open_table", id=chosen) if chosen in own else act("open_example", name=chosen),
        options=list(names),
        format_func=names.get,
    )


def _arithmetic(session: Session) -> None:
    t, decimals = session.t, session.project.settings.decimals
    method = session.project.settings.method
    if decimals not in (None, decimals_by_hand(session, method)):
        session.choices["last_decimals"] = decimals
    by_hand = decimals_by_hand(session, method) if decimals is None else decimals
    bound(
        st.segmented_control,
        "arithmetic",
        t("sidebar.arithmetic"),
        "exact" if decimals is None else "by_hand",
        lambda way: act("set_unchecked", decimals=by_hand if way == "by_hand" else None),
        options=["by_hand", "exact"],
        format_func=lambda way: t(f"sidebar.{way}", count=by_hand),
        required=True,
        size="small",
        width="stretch",
        help=t("setting_help.decimals"),
    )


def _more(session: Session) -> None:
    t, settings = session.t, session.project.settings
    method_settings = [name for name in ONLY_FOR if name not in _FIRST_UNDER_MORE]
    for name in dict.fromkeys([*method_settings, *_FIRST_UNDER_MORE, *DEFAULTS]):
        if name not in _ELSEWHERE and applies(name, settings):
            (_loss if name == "loss" else _choice if name in CHOICES else _number)(session, name)
            display.caption(t(f"setting_help.{name}"))
    display.show([Text(t("sidebar.type_values"), "heading")])
    for name in _STOPS:
        if applies(name, settings):
            _number(session, name)


def _choice(session: Session, name: str, **details: Any) -> None:
    t, value, change = session.t, getattr(session.project.settings, name), partial(_set, name)
    details |= {"options": CHOICES[name], "format_func": lambda choice: t(f"choice.{choice}")}
    bound(st.selectbox, name, t(f"setting.{name}"), value, change, **details)


def _loss(session: Session, name: str) -> None:
    """Offers the task's losses. The default is stored as None, so that it suits the next task too."""
    t, project = session.t, session.project
    with suppress(InputError):
        inputs = (project.table, project.target, project.settings.task)
        task = session.cache.get("task", inputs, lambda: project.dataset().task.name)
        default, *others = LOSSES[task]
        chosen = project.settings.loss or default
        bound(
            st.selectbox,
            name,
            t("setting.loss"),
            chosen,
            lambda loss: _set(name, None if loss == default else loss),
            options=list(dict.fromkeys([default, *others, chosen])),
            format_func=lambda loss: t(f"choice.{loss}"),
        )


def _number(session: Session, name: str) -> None:
    t, is_whole = session.t, RANGES[name].number_type is int
    bound(
        st.number_input,
        f"typed-{name}",
        t(f"setting.{name}"),
        getattr(session.project.settings, name),
        lambda value: _set(name, DEFAULTS[name] if value is None else value),
        value=None,
        step=1 if is_whole else 0.1,
        format="%d" if is_whole else "%g",
        placeholder=t("sidebar.not_set"),
    )


def _set(name: str, value: Any) -> None:
    act("set", name=name, value=value)
