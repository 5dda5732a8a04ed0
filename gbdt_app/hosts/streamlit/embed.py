"""The stage alone, for a course page, with the controls that the lecturer ticked."""

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.pages import walkthrough
from gbdt_app.session.stage import training_refusal
from gbdt_app.session.state import Session


def show(session: Session) -> None:
    with st.container(key="embed"):
        if not session.change.shown and (refusal := training_refusal(session)):
            display.show_notes([refusal])  # there is no Data page to send the reader to
        else:
            walkthrough.page()
