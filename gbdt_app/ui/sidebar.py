"""The settings, on every page."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.maths.numbers import percent
from gbdt_app.lesson.playground.experiments import ROWS_FOR_HOLDING_OUT
from gbdt_app.locales import LANGUAGES, Phrase
from gbdt_app.project import limits
from gbdt_app.project.examples import EXAMPLES, example, examples_for
from gbdt_app.project.opening import HELD_OUT_SHARE
from gbdt_app.project.storage.kept import MAX_KEPT_CELLS
from gbdt_app.ui import display, keeping
from gbdt_app.ui.controls import bound, guarded, panel
from gbdt_app.ui.downloads import download
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import (
    CHOICES,
    DEFAULTS,
    LOSSES,
    ONLY_FOR,
    RANGES,
    REFUSED_ELSEWHERE,
    applies,
    label_text,
)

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


def show(current: Visitor) -> None:
    t, settings = current.t, current.project.settings
    for name in ("example", "method", *_STOPS, "arithmetic"):
        control(current, name)
    _hold_out(current)
    with st.container(key="unsaved"):
        if at_risk := keeping.at_risk(current):
            cause = (
                t("shelf.too_big", cells=MAX_KEPT_CELLS) if current.browser.can_keep else t("shelf.refused")
            )
            risk = t("shelf.at_risk", names=[work.name for work in at_risk])
            display.show([Text(t.sentences([risk, cause]), "warning")])
        if current.work in at_risk:
            download("project", "sidebar", t("share.save"))
    panel("more", t("sidebar.more"), partial(_more, current))
    control(current, "language")
    if current.project.forced:
        label = t("force.remove_all", count=len(current.project.forced))
        st.button(label, key="unforce-all", icon=":material/undo:", on_click=guarded(current.force, ()))
    # Last, so that no slider jumps from under the pointer when it goes.
    if (opened := current.work.origin) in EXAMPLES and settings == example(opened).settings:
        display.caption(t(f"example.{opened}.notice"))


def control(current: Visitor, name: str) -> None:
    """One of the main ones, which an embed may show too."""
    if name in _STOPS:
        _slider(current, name)
    elif name == "method":
        _choice(current, name, help=current.t("setting_help.method"))
    else:
        {"example": _table_picker, "arithmetic": _arithmetic, "language": _language}[name](current)


def _slider(current: Visitor, name: str) -> None:
    t, value = current.t, getattr(current.project.settings, name)
    if applies(name, current.project.settings):
        details = {"options": sorted({*_STOPS[name], value}), "help": t(f"setting_help.{name}")}
        bound(st.select_slider, name, t(f"setting.{name}"), value, partial(_change, current, name), **details)


def _hold_out(current: Visitor) -> None:
    """A small table has no rows to spare, so it is offered this only under More and in its ending."""
    t, share = current.t, current.project.settings.validation_fraction
    if share or len(current.project.table) >= ROWS_FOR_HOLDING_OUT:
        label = t("sidebar.hold_out", share=percent(share or HELD_OUT_SHARE))

        def turn(is_on: bool) -> None:
            _change(current, "validation_fraction", HELD_OUT_SHARE if is_on else 0.0)

        bound(st.toggle, "hold-out", label, share > 0, turn, help=t("setting_help.validation_fraction"))


def _language(current: Visitor) -> None:
    bound(
        st.selectbox,
        "language",
        current.t("sidebar.language"),
        current.t.language,
        current.speak,
        options=list(LANGUAGES),
        format_func=LANGUAGES.get,
        label_visibility="collapsed",
        icon=":material/language:",
    )


def _table_picker(current: Visitor) -> None:
    """The visitor's own tables, the newest first, and then the examples."""
    t, work = current.t, current.work
    own = {each.id: each for each in reversed(current.shelf) if each.origin not in EXAMPLES}
    shown = work.origin if work.origin in EXAMPLES else work.id
    names = {
        option: own[option].name if option in own else t(f"example.{option}.name")
        for option in (*own, *examples_for(t.language), shown)
    } | {shown: current.name_of(work)}
    bound(
        st.selectbox,
        "example",
        t("sidebar.table"),
        shown,
        lambda chosen: current.open(own[chosen]) if chosen in own else current.open_example(chosen),
        options=list(names),
        format_func=names.get,
    )


def _arithmetic(current: Visitor) -> None:
    t, decimals = current.t, current.project.settings.decimals
    method = current.project.settings.method
    if decimals not in (None, _decimals_for(current, method)):
        current.choices["last_decimals"] = decimals
    by_hand = _decimals_for(current, method) if decimals is None else decimals
    bound(
        st.segmented_control,
        "arithmetic",
        t("sidebar.arithmetic"),
        "exact" if decimals is None else "by_hand",
        lambda way: current.change_settings(decimals=by_hand if way == "by_hand" else None),
        options=["by_hand", "exact"],
        format_func=lambda way: t(f"sidebar.{way}", count=by_hand),
        required=True,
        size="small",
        width="stretch",
        help=t("setting_help.decimals"),
    )


def _more(current: Visitor) -> None:
    t, settings = current.t, current.project.settings
    for name in dict.fromkeys(
        [*(own for own in ONLY_FOR if own not in _FIRST_UNDER_MORE), *_FIRST_UNDER_MORE, *DEFAULTS]
    ):
        if name not in _ELSEWHERE and applies(name, settings):
            (_loss if name == "loss" else _choice if name in CHOICES else _number)(current, name)
            display.caption(t(f"setting_help.{name}"))
    display.show([Text(t("sidebar.type_values"), "heading")])
    for name in _STOPS:
        if applies(name, settings):
            _number(current, name)


def _choice(current: Visitor, name: str, **details: Any) -> None:
    t, value, change = current.t, getattr(current.project.settings, name), partial(_change, current, name)
    details |= {"options": CHOICES[name], "format_func": lambda choice: t(f"choice.{choice}")}
    bound(st.selectbox, name, t(f"setting.{name}"), value, change, **details)


def _loss(current: Visitor, name: str) -> None:
    """Only the task's own, with its default as no choice at all, so that it suits the next task too."""
    t, project = current.t, current.project
    with suppress(InputError):
        task = current.remember(
            "task",
            (project.table, project.target, project.settings.task),
            lambda: project.dataset().task.name,
        )
        default, *others = LOSSES[task]
        chosen = project.settings.loss or default
        bound(
            st.selectbox,
            name,
            t("setting.loss"),
            chosen,
            lambda loss: _change(current, name, None if loss == default else loss),
            options=list(dict.fromkeys([default, *others, chosen])),
            format_func=lambda loss: t(f"choice.{loss}"),
        )


def _number(current: Visitor, name: str) -> None:
    t, is_whole = current.t, RANGES[name].number_type is int
    bound(
        st.number_input,
        f"typed-{name}",
        t(f"setting.{name}"),
        getattr(current.project.settings, name),
        lambda value: _change(current, name, DEFAULTS[name] if value is None else value),
        value=None,
        step=1 if is_whole else 0.1,
        format="%d" if is_whole else "%g",
        placeholder=t("sidebar.not_set"),
    )


def _change(current: Visitor, name: str, value: Any) -> None:
    settings = current.project.settings
    changes = {name: float(f"{value:.14g}") if isinstance(value, float) else value}
    # Early stopping and held-out rows only work together, so one brings the other along.
    if name == "n_iter_no_change" and value is not None and settings.validation_fraction == 0:
        changes["validation_fraction"] = 0.2
    if name == "validation_fraction" and value == 0:
        changes["n_iter_no_change"] = None
    try:
        if name == "method":
            _change_method(current, value)
        else:
            current.try_settings(**changes)
    except InputError as error:
        if "name" in error.details and error.code.startswith("setting_"):  # by its label, not its code name
            shown = {"name": Phrase(f"setting.{name}"), "value": label_text(value)}
            raise InputError(error.code, **error.details | shown) from None
        raise


def _change_method(current: Visitor, method: str) -> None:
    """Settings that the method would refuse are set aside, and come back with one that takes them."""
    settings = current.project.settings
    own = {name: getattr(settings, name) for name in ("loss", *REFUSED_ELSEWHERE) if applies(name, settings)}
    aside = current.record("set-aside", (current.work.id, current.project.target), dict[str, Any])
    kept, wanted = aside | own, replace(settings, method=method)
    changes = {name: kept[name] if applies(name, wanted) else DEFAULTS[name] for name in kept}
    before = current.record("before-adaboost", current.work.id, dict[str, Any])
    if "adaboost" in (method, settings.method):  # textbooks give it no learning rate, which is a rate of 1
        changes |= {"learning_rate": 1.0} if method == "adaboost" else before
        changes["decimals"] = None if settings.decimals is None else _decimals_for(current, method)
    current.try_settings(method=method, **changes)
    aside.update(own)
    if method == "adaboost":
        before["learning_rate"] = settings.learning_rate


def _decimals_for(current: Visitor, method: str) -> int:
    """The reader's last choice, or more where AdaBoost's first weight of 1/n would lose its digits."""
    needed = len(str(len(current.project.table))) + 2 if method == "adaboost" else 0
    return max(int(current.choices.get("last_decimals", 2)), needed)
