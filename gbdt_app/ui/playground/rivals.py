"""The host of "Why not one big tree?"."""

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.experiments import ROWS_FOR_HOLDING_OUT
from gbdt_app.lesson.playground.rivals import rivals_view
from gbdt_app.render.playground import packed
from gbdt_app.ui import display
from gbdt_app.ui.controls import row
from gbdt_app.ui.playground import host
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace


def show(current: Visitor, trace: Trace) -> None:
    t, project = current.t, current.project
    if len(trace.held_out) < ROWS_FOR_HOLDING_OUT:
        display.show([Text(t("rivals.too_few", count=ROWS_FOR_HOLDING_OUT), "note")])
        return
    with row("playground-axes"):
        columns = host.pick_columns(current, trace)

    def build() -> str:
        return packed(rivals_view(trace.data, columns, project.settings, host.extent(current), t))

    try:
        with st.container(key="playground-wait"), st.spinner(t("rivals.fitting")):
            scene = current.remember("rivals", (project, t, tuple(columns)), build)
    except InputError as error:
        display.show(display.told([error]))
    else:
        host.draw(current, "rivals", scene)
