"""The Convergence page."""

import streamlit as st

from gbdt_app.lesson.advice import diagnose
from gbdt_app.lesson.convergence import VIEWS, confusion_view
from gbdt_app.ui import display
from gbdt_app.ui.controls import chosen, class_picker, row, tabs
from gbdt_app.ui.pickers import follow_picker
from gbdt_app.ui.state import visitor


def page() -> None:
    if (lesson := display.current_lesson()) is None:
        return
    t, count, output = lesson.t, lesson.outline.round_count, 0
    display.heading(t("convergence.title"))
    with row():
        view = tabs("convergence", [*VIEWS, *(["confusion"] if lesson.classes else [])], "convergence.view")
        if view in ("predictions", "residuals"):
            follow_picker(visitor(), lesson)
            output = class_picker(lesson, "convergence-class")
    if view == "confusion":
        rounds_done = chosen(
            st.slider, "confusion-round", t("axis.trees"), count, min_value=0, max_value=count
        )
        display.show(confusion_view(lesson, rounds_done))
    else:
        display.show(VIEWS[view](lesson, output))
    display.show(display.told(note for note in diagnose(lesson.trace) if note.code != "ties"))
