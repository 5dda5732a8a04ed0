"""The Playground page: what does each tree add, and when does it stop helping?"""

import streamlit as st

from gbdt_app.hosts.streamlit import display, widgets
from gbdt_app.hosts.streamlit.connection import current_session
from gbdt_app.hosts.streamlit.controls import row, tabs
from gbdt_app.hosts.streamlit.pages.playground import challenges, compare, rivals, rounds
from gbdt_app.render import web_files
from gbdt_app.session.pages.playground import pattern_picker
from gbdt_engine import InputError

# Addresses contain these names, so none may be renamed or removed.
_VIEWS = {
    "surface": rounds.show,
    "methods": rivals.show,
    "compare": compare.show,
    "challenges": challenges.show,
}


def page() -> None:
    session = current_session()
    st.html(f"<style>{web_files.read('playground/page.css')}</style>")
    with row("playground-bar", vertical_alignment="center"):
        view = tabs("playground", list(_VIEWS), "playground.view")
        if view == "challenges":
            challenges.picker(session)
        else:
            widgets.draw(pattern_picker(session))
    try:
        _VIEWS[view](session)
    except InputError as error:  # such as a method that has no `playground.py`, or a fit that is too large
        display.show_notes([error])
