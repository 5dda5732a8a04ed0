"""Compare runs: experiments, and the visitor's pins."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.experiments import (
    MOST_RUNS,
    ROWS_FOR_HOLDING_OUT,
    Run,
    comparison,
    experiments_for,
    run_experiment,
)
from gbdt_app.ui import display
from gbdt_app.ui.controls import chosen, row, train
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace

_PINS = "pins"


def show(current: Visitor, trace: Trace) -> None:
    t, project, pins = current.t, current.project, current.pins
    display.heading(t("compare.title"), t("compare.intro"))

    def pin() -> None:
        current.choices["comparing"] = _PINS
        if all(run.settings != project.settings for run in pins):
            pins.append(Run.of(trace))

    with row(vertical_alignment="center"):
        shown = chosen(
            st.pills,
            "comparing",
            t("compare.title"),
            _PINS,
            options=[*experiments_for(project.settings), _PINS],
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
