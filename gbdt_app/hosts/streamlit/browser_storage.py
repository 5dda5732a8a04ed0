"""Carries the messages between a session and the browser's storage."""

import time
from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit.connection import connection
from gbdt_app.hosts.streamlit.controls import redrawing
from gbdt_app.render import web_files
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange

_TIMEOUT_SECONDS = 20


def _component(key: str, data: dict[str, Any], **callbacks: Any) -> Any:
    component = st.components.v2.component("storage", js=web_files.storage_script())
    return component(key=f"storage-{key}", data=data, **callbacks)


def receive(session: Session, page: str) -> int | None:
    """Runs before anything that shows a table. Returns the number of the message that this run answers."""
    state = _component("mail", {"greeting": exchange.greeting(session)}, on_message_change=redrawing())
    message = state.get("message") or {}
    with connection().lock:  # a run that Streamlit has interrupted may still be in this block
        exchange.receive(session, message, page)
    if exchange.is_waiting(session, message):
        # The browser's answer interrupts this run, and until then the page stays as it was.
        holder, deadline = st.empty(), time.monotonic() + _TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.2)
            holder.empty()  # Streamlit can interrupt a run only when it draws something
    # Answering while an action is pending would make the tab send its edits again at once.
    return None if session.pending else message.get("number")


def send(session: Session, answers: int | None, page: str) -> None:
    """The blobs are an element of their own, which Streamlit sends again only when it changes."""
    blobs, index = exchange.snapshot(session, answers, page)
    _component("blobs", {"blobs": blobs})
    _component("index", {"index": index})
