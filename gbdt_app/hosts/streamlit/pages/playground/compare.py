"""Compare runs: experiments, and the visitor's pins."""

from functools import partial

import streamlit as st

from gbdt_app.hosts.streamlit import display, waiting
from gbdt_app.hosts.streamlit.controls import chosen, click, row
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.playground.experiments import (
    MOST_RUNS,
    ROWS_FOR_HOLDING_OUT,
    Run,
    comparison,
    experiments_for,
    projects_of,
    run_experiment,
)
from gbdt_app.project import Project
from gbdt_app.session.actions.playground import pinned_runs
from gbdt_app.session.host import Job, fit_job
from gbdt_app.session.pins import table_stamp
from gbdt_app.session.state import Session
from gbdt_engine import InputError

_PINS = "pins"


def show(session: Session) -> None:
    if display.current_trace() is None:
        return
    t, project, pins = session.t, session.project, pinned_runs(session)
    table = table_stamp(project)
    display.heading(t("compare.title"), t("compare.intro"))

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
            t("compare.pin"),
            "pin",
            icon=":material/push_pin:",
            on_click=click("pin"),
            disabled=is_full,
            size="small",
        )
        if shown == _PINS and pins:
            st.button(t("compare.clear"), "clear-pins", on_click=click("clear_pins"), size="small")
    try:
        runs = pins if shown == _PINS else _experiment(shown, project)
    except InputError as error:
        display.show(display.told([error]))
        return
    if runs is not None:
        can_hold_out = len(project.table) >= ROWS_FOR_HOLDING_OUT
        display.show(
            comparison(runs, t, can_hold_out, table if shown == _PINS else "")
            if runs
            else [Text(t("compare.empty", count=MOST_RUNS), "caption")],
            "runs",
        )


def _experiment(name: str, project: Project) -> list[Run] | None:
    seconds = sum(fit_job(each).seconds for each in projects_of(name, project))
    return waiting.result(
        "experiment", (name, project), Job(partial(run_experiment, name, project), seconds, "fit")
    )
