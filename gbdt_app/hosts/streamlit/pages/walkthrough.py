"""The home page: the stage."""

import streamlit as st

from gbdt_app.hosts.streamlit import display, stage, widgets
from gbdt_app.hosts.streamlit.connection import current_session
from gbdt_app.session.pages.frame import broken_splits
from gbdt_app.session.stage import training_refusal


def page() -> None:
    """The stage keeps its picture during a slow fit, and after an edit of its own that stops training."""
    session, lesson = current_session(), None
    change = session.change
    with st.container(key="above-stage"):
        is_broken_here = change.shown and change.last_edit and training_refusal(session)
        if not is_broken_here and (lesson := display.lesson_or_reason()):
            widgets.draw(broken_splits(session, lesson.trace))
    if lesson or is_broken_here or (change.shown and not training_refusal(session)):
        stage.show(lesson, "stage")
