"""The Present page: the stage, with what a lecturer needs beside it."""

import streamlit as st

from gbdt_app.hosts.streamlit import display, stage
from gbdt_app.hosts.streamlit.controls import chosen, row
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.session.storage.records import HIDE_RESULTS


def hide_toggle(lesson: Lesson) -> bool:
    return chosen(st.toggle, HIDE_RESULTS, lesson.t("export.hide_results"), False)


def page() -> None:
    if (lesson := display.lesson_or_reason()) is None:
        return
    holder = st.container()
    with row(vertical_alignment="center"):
        hides_results = hide_toggle(lesson)
        display.caption(lesson.t("present.keys"))
    with holder:
        stage.show(lesson, "present", hides_results=hides_results)
