"""The Playground's "Why not one big tree?" view."""

from functools import partial

import streamlit as st

from gbdt_app.hosts.streamlit import display, waiting, widgets
from gbdt_app.hosts.streamlit.pages.playground import component
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.playground.experiments import ROWS_FOR_HOLDING_OUT
from gbdt_app.lesson.playground.rivals import seconds_for
from gbdt_app.render.playground import packed_rivals
from gbdt_app.session.host import Job
from gbdt_app.session.pages.playground import extent, pick_columns
from gbdt_app.session.pages.widgets import Box
from gbdt_app.session.state import Session


def show(session: Session) -> None:
    if (trace := display.current_trace()) is None:
        return
    t, project = session.t, session.project
    if len(trace.held_out) < ROWS_FOR_HOLDING_OUT:
        display.show([Text(t("rivals.too_few", count=ROWS_FOR_HOLDING_OUT), "note")])
        return
    columns, axes = pick_columns(session, trace)
    widgets.draw([Box(axes, "playground-axes")])

    compute = partial(packed_rivals, trace.data, columns, project.settings, extent(session), t)
    with st.container(key="playground-wait"):
        job = Job(compute, seconds_for(trace.data, columns, project.settings), "rivals")
        scene = waiting.result("rivals", (project, t, tuple(columns)), job)
    if scene:
        component.draw(session, "rivals", scene)
