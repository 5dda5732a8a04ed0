"""Download buttons. A file is made only when its button is clicked."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gbdt_app.exports import EXPORTS, check_export, export
from gbdt_app.exports.job import Job
from gbdt_app.ui import display
from gbdt_app.ui.state import visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace


def file_button(key: str, label: str, make: Callable[[], bytes], file_name: str, media_type: str) -> None:
    """`make` runs on another thread, where it cannot read the visitor's state."""
    st.download_button(
        label, make, file_name, media_type, f"download-{key}", on_click="ignore", icon=":material/download:"
    )


def is_possible(name: str, job: Job) -> bool:
    """Says why not. Once a button is clicked there is no way left to show a refusal."""
    try:
        check_export(name, job)
    except InputError as error:
        display.show(display.told([error]))
        return False
    return True


def download(name: str, key: str, label: str, trace: Trace | None = None, **options: Any) -> None:
    job = Job(visitor().project, visitor().t, trace, **options)
    if is_possible(name, job):
        file_button(key, label, lambda: export(name, job), EXPORTS[name].file_name, EXPORTS[name].media_type)
