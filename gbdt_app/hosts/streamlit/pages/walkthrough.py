"""The home page: the stage."""

import streamlit as st

from gbdt_app.hosts.streamlit import display, stage
from gbdt_app.hosts.streamlit.connection import current_session
from gbdt_app.hosts.streamlit.controls import click, row
from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.session.state import Session


def page() -> None:
    if (lesson := display.lesson_or_reason()) is not None:
        _broken_splits(current_session(), lesson)
        stage.show(lesson, "stage")


def _broken_splits(session: Session, lesson: Lesson) -> None:
    """Forced splits that an edit has made impossible stay in the project until the learner removes them."""
    with st.container(key="broken-splits"):
        for index, split in enumerate(session.project.forced):
            if problem := forced_split_problem(lesson.trace, split):
                with row(vertical_alignment="center"):
                    display.show_notes([problem])
                    remove = click("remove_forced", places=[index])
                    st.button(lesson.t("force.remove"), f"drop-forced-{index}", on_click=remove)
