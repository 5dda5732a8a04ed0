"""The Playground page: the model as a picture, patterns to try it on, and runs to compare."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.experiments import (
    EXPERIMENTS,
    MOST_RUNS,
    ROWS_FOR_HOLDING_OUT,
    Run,
    comparison,
    run_experiment,
)
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.surface import surface
from gbdt_app.project import Cell, Project
from gbdt_app.project.examples.patterns import PATTERNS, Recipe, pattern_table
from gbdt_app.ui import display
from gbdt_app.ui.controls import bound, chosen, class_picker, panel, pick, row, tabs, train
from gbdt_app.ui.predict import cell_controls
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.work import Work
from gbdt_engine import InputError, Settings

_NO_COLUMN = -1
_PINS = "pins"
_OPEN_ROUND_SCRIPT = (Path(__file__).with_name("assets") / "open_round.js").read_text("utf-8")


def page() -> None:
    current = visitor()
    with row(vertical_alignment="center"):
        view = tabs("playground", ["surface", "compare"], "playground.view")
        _patterns(current)
    if (lesson := display.current_lesson()) is not None:
        (_surface if view == "surface" else _compare)(current, lesson)


def _patterns(current: Visitor) -> None:
    t, is_open = current.t, current.work.origin == "pattern" and current.work.recipe is not None
    recipe = next(
        (work.recipe for work in current.shelf if work.origin == "pattern" and work.recipe), Recipe()
    )

    def change(name: str, value: Any) -> None:
        if value is None:
            return
        changed = recipe._replace(**{name: value})
        # The textbook's two small trees would hardly show a pattern.
        settings = (
            current.project.settings
            if is_open
            else Settings(learning_rate=0.3, max_leaf_nodes=6, n_estimators=40)
        )
        project = Project(pattern_table(**changed._asdict()), "y", settings).with_target("y")
        current.open(Work(project, t(f"pattern.{changed.name}"), "pattern", recipe=changed))

    st.space("stretch")
    st.caption(t("playground.pattern"), width="content")
    bound(
        st.pills,
        "pattern",
        t("playground.pattern"),
        recipe.name if is_open else None,
        partial(change, "name"),
        options=PATTERNS,
        format_func=lambda name: t(f"pattern.{name}"),
        label_visibility="collapsed",
    )
    with st.popover(t("playground.tune"), icon=":material/tune:", disabled=not is_open):
        bound(
            st.slider,
            "size",
            t("playground.size"),
            recipe.size,
            partial(change, "size"),
            min_value=20,
            max_value=1000,
            step=20,
        )
        bound(
            st.slider,
            "noise",
            t("playground.noise"),
            recipe.noise,
            partial(change, "noise"),
            min_value=0.0,
            max_value=0.6,
            step=0.05,
        )
        bound(
            st.number_input,
            "seed",
            t("word.seed"),
            recipe.seed,
            partial(change, "seed"),
            min_value=0,
            max_value=10**6,
        )


def _surface(current: Visitor, lesson: Lesson) -> None:
    t, project = lesson.t, current.project
    gains, features = lesson.trace.importances(), lesson.data.features

    def is_coarse(column: int) -> bool:
        return features[column].kind == "category" or len(set(lesson.data.values[column, :200])) < 4

    # Finely spread numbers make the best axes, and the columns that the model leans on show the most.
    ranked = sorted(range(len(features)), key=lambda column: (is_coarse(column), -gains[column]))
    first, second = sorted(ranked[:2]) if len(ranked) > 1 else (0, _NO_COLUMN)

    def name(column: int) -> str:
        return t("word.none") if column == _NO_COLUMN else lesson.rules.column_name(column)

    with row():
        across = pick("across", t("playground.across"), range(len(features)), name, default=first, width=190)
        others = [_NO_COLUMN, *(column for column in range(len(features)) if column != across)]
        up = pick(
            "up", t("playground.up"), others, name, default=second if second in others else first, width=190
        )
        output = class_picker(lesson, "surface-class")
        st.space("stretch")
        if (number := _round_to_open(t("playground.open_round"))) in range(len(lesson.trace.scores)):
            current.go(Place("residuals", number, output) if number else Place())
            st.switch_page("pages/walkthrough.py")
    columns, cells = [across] if up == _NO_COLUMN else [across, up], project.new_cells()
    values = lesson.new_row.values
    inputs = (project, t, tuple(columns), output)
    display.show([current.remember("surface", inputs, lambda: surface(lesson, columns, values, output))])
    held = {name: cell for name, cell in cells.items() if name not in map(lesson.rules.column_name, columns)}
    stated = [
        f"{name} = {t('blank') if cell is None else cell if isinstance(cell, str) else given(cell)}"
        for name, cell in held.items()
    ]
    display.caption(
        t.sentences([t("playground.legend"), *([t("playground.held", values=stated)] if held else [])])
    )
    if held:
        panel("held", t("panel.held"), partial(_held_controls, current, held), "tune")


def _round_to_open(label: str) -> Any:
    """A button that reports the round on show, which only the browser knows."""
    button = st.components.v2.component("open_round", js=_OPEN_ROUND_SCRIPT, isolate_styles=False)
    return button(key="open-round", data=label, width="content", on_round_change=lambda: None).round


def _held_controls(current: Visitor, held: dict[str, Cell]) -> None:
    with row():
        cell_controls(current, held)


def _compare(current: Visitor, lesson: Lesson) -> None:
    t, project, pins = lesson.t, current.project, current.pins
    display.heading(t("compare.title"), t("compare.intro"))

    def pin() -> None:
        current.choices["comparing"] = _PINS
        if all(run.settings != project.settings for run in pins):
            pins.append(Run.of(lesson.trace))

    with row(vertical_alignment="center"):
        shown = chosen(
            st.pills,
            "comparing",
            t("compare.title"),
            _PINS,
            options=[*EXPERIMENTS, _PINS],
            format_func=lambda name: t("compare.pins" if name == _PINS else f"experiment.{name}"),
            required=True,
            label_visibility="collapsed",
        )
        is_full = len(pins) >= MOST_RUNS
        st.button(
            t("compare.pin"), "pin", icon=":material/push_pin:", on_click=pin, disabled=is_full, size="small"
        )
        if shown == _PINS and pins:
            st.button(t("compare.clear"), "clear-pins", on_click=pins.clear, size="small")
    try:
        runs = (
            pins
            if shown == _PINS
            else current.remember(
                "experiment", (shown, project), partial(run_experiment, shown, project, train)
            )
        )
    except InputError as error:
        display.show(display.told([error]))
    else:
        can_hold_out = len(project.table) >= ROWS_FOR_HOLDING_OUT
        display.show(
            comparison(runs, t, can_hold_out)
            if runs
            else [Text(t("compare.empty", count=MOST_RUNS), "caption")],
            "runs",
        )
