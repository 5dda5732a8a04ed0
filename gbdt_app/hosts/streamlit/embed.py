"""The stage alone, for a course page, with the controls that the lecturer ticked."""

from html import escape

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.pages import walkthrough
from gbdt_app.locales import Translator
from gbdt_app.session.controls import THREE_SLIDERS
from gbdt_app.session.stage import training_refusal
from gbdt_app.session.state import Session

# Links contain these names, so none may be renamed or removed.
_LABELS = {
    "example": "embed.control.example",
    **{name: f"setting.{name}" for name in ("method", *THREE_SLIDERS)},
    **{name: f"controls.{name}" for name in ("arithmetic", "language")},
    "splits": "embed.control.splits",
}


def labels(session: Session) -> dict[str, str]:
    return {name: session.t(key) for name, key in _LABELS.items()}


def snippet(link: str, t: Translator) -> str:
    look = 'style="width:100%;height:720px;border:0" allow="fullscreen" loading="lazy"'
    return f'<iframe src="{escape(link)}" title="{escape(t("app_name"))}" {look}></iframe>'


def show(session: Session) -> None:
    with st.container(key="embed"):
        if not session.change.shown and (refusal := training_refusal(session)):
            display.show_notes([refusal])  # there is no Data page to send the reader to
        else:
            walkthrough.page()
