"""The host of "Why not one big tree?"."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.playground.experiments import ROWS_FOR_HOLDING_OUT
from gbdt_app.lesson.playground.rivals import seconds_for
from gbdt_app.render.playground import packed_rivals
from gbdt_app.ui import display, waiting
from gbdt_app.ui.controls import row
from gbdt_app.ui.playground import host
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.waiting import Task
from gbdt_engine import InputError


def show(current: Visitor) -> None:
    if (trace := display.current_trace()) is None:
        return
    t, project = current.t, current.project
    if len(trace.held_out) < ROWS_FOR_HOLDING_OUT:
        display.show([Text(t("rivals.too_few", count=ROWS_FOR_HOLDING_OUT), "note")])
        return
    with row("playground-axes"):
        columns = host.pick_columns(current, trace)

    work = partial(packed_rivals, trace.data, columns, project.settings, host.extent(current), t)
    try:
        with st.container(key="playground-wait"):
            task = Task(work, seconds_for(trace.data, columns, project.settings), "rivals")
            scene = waiting.result("rivals", (project, t, tuple(columns)), task)
    except InputError as error:
        display.show(display.told([error]))
        return
    if scene:
        host.draw(current, "rivals", scene)
