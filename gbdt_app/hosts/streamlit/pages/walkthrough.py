"""The home page: the stage."""

import streamlit as st

from gbdt_app.hosts.streamlit import display, stage
from gbdt_app.hosts.streamlit.connection import current_session
from gbdt_app.hosts.streamlit.controls import click, row
from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.session.stage import training_refusal
from gbdt_app.session.state import Session


def page() -> None:
    """The stage keeps its picture during a slow fit, and after an edit of its own that stops training."""
    session, lesson = current_session(), None
    change = session.change
    with st.container(key="above-stage"):
        is_broken_here = change.shown and change.last_edit and training_refusal(session)
        if not is_broken_here and (lesson := display.lesson_or_reason()):
            _broken_splits(session, lesson)
    if lesson or is_broken_here or (change.shown and not training_refusal(session)):
        stage.show(lesson, "stage")


def _broken_splits(session: Session, lesson: Lesson) -> None:
    """Forced splits that an edit has made impossible stay in the project until the learner removes them."""
    for index, split in enumerate(session.project.forced):
        if problem := forced_split_problem(lesson.trace, split):
            with row(vertical_alignment="center"):
                display.show_notes([problem])
                remove = click("remove_forced", places=[index])
                st.button(lesson.t("force.remove"), f"drop-forced-{index}", on_click=remove)
