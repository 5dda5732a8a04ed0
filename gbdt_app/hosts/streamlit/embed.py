"""The stage alone, for a course page, with the controls that the lecturer ticked."""

from html import escape

import streamlit as st

from gbdt_app.hosts.streamlit import display, sidebar, stage
from gbdt_app.hosts.streamlit.controls import row
from gbdt_app.locales import Translator
from gbdt_app.session.state import Session
from gbdt_engine import InputError

USUAL_CONTROLS = ("learning_rate", "max_leaf_nodes", "n_estimators")
# Links contain these names, so none may be renamed or removed.
_LABELS = {
    "example": "embed.control.example",
    **{name: f"setting.{name}" for name in ("method", *USUAL_CONTROLS)},
    **{name: f"sidebar.{name}" for name in ("arithmetic", "language")},
    "splits": "embed.control.splits",
}


def labels(session: Session) -> dict[str, str]:
    return {name: session.t(key) for name, key in _LABELS.items()}


def snippet(link: str, t: Translator) -> str:
    look = 'style="width:100%;height:720px;border:0" allow="fullscreen" loading="lazy"'
    return f'<iframe src="{escape(link)}" title="{escape(t("app_name"))}" {look}></iframe>'


def show(session: Session, controls: tuple[str, ...]) -> None:
    if widgets := [name for name in _LABELS if name in controls and name != "splits"]:
        with row("embed-controls", wrap=False):
            for name in widgets:
                sidebar.control(session, name)
    try:
        session.project.checked_dataset()
    except InputError as error:  # there is no Data page to send the reader to
        display.show_notes([error])
        return
    if (lesson := display.lesson_or_reason()) is not None:
        with st.container(key="embed-with-splits" if "splits" in controls else "embed"):
            stage.show(lesson, "stage")
