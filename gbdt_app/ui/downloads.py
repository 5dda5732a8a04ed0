"""Download buttons. A file is made only when its button is clicked."""

from collections.abc import Callable

import streamlit as st

from gbdt_app.exports import FORMATS, ExportOptions, check_export, export
from gbdt_app.ui import display
from gbdt_app.ui.state import visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace


def file_button(key: str, label: str, make: Callable[[], bytes], file_name: str, media_type: str) -> None:
    """`make` runs on another thread, where it cannot read the visitor's state."""
    st.download_button(
        label, make, file_name, media_type, f"download-{key}", on_click="ignore", icon=":material/download:"
    )


def download(
    name: str, key: str, label: str, trace: Trace | None = None, options: ExportOptions | None = None
) -> None:
    project, t, options = visitor().project, visitor().t, options or ExportOptions()
    try:  # once the button is clicked there is no way left to show a refusal
        if trace is not None:
            check_export(name, project, trace, options)
    except InputError as error:
        display.show(display.told([error]))
        return
    file_name, media_type = FORMATS[name]
    file_name = file_name.replace("handout", "worksheet") if options.worksheet else file_name
    file_button(key, label, lambda: export(name, project, trace, t, options), file_name, media_type)
