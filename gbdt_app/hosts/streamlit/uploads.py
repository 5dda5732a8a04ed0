"""The file uploader."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gbdt_app.hosts.streamlit.connection import connection
from gbdt_app.hosts.streamlit.controls import redrawing


def uploader(name: str, label: str, send: Callable[..., object], **details: Any) -> None:
    """Draws an uploader that empties itself after each file, so that the same file can be sent again."""
    widgets = connection().widgets
    count = widgets.get(f"count-{name}", 0)
    key = f"{name}-{count}"

    def on_change() -> None:
        # A browser that is behind names the file again, after it was taken and deleted.
        if isinstance(file := st.session_state[key], UploadedFile):
            widgets[f"count-{name}"] = count + 1
            if context := get_script_run_ctx():  # otherwise Streamlit keeps the file until the session ends
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            send(name=file.name, content=file.getvalue())

    st.file_uploader(label, key=key, on_change=redrawing(on_change), **details)
