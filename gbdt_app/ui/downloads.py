"""Download buttons. A file is made only when its button is clicked."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from gbdt_app.exports import EXPORTS, check_export, export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.project import costs
from gbdt_app.ui import display, waiting
from gbdt_app.ui.controls import guarded
from gbdt_app.ui.errands import Errand
from gbdt_app.ui.state import visitor
from gbdt_app.ui.waiting import Task
from gbdt_engine import InputError
from gbdt_engine._inspect import Note, Trace

_FILE = "file-"
_ICON = ":material/download:"
_SAVER = (Path(__file__).with_name("assets") / "save.js").read_text("utf-8")


def file_button(
    key: str, label: str, task: Task[bytes], inputs: Hashable, file_name: str, media_type: str
) -> None:
    """Streamlit's button can show neither progress nor a refusal, so a slow file is made first."""

    def button(make: Callable[[], bytes]) -> None:
        st.download_button(
            label, make, file_name, media_type, f"download-{key}", on_click="ignore", icon=_ICON
        )

    if task.is_instant:
        return button(task.work)
    current, name = visitor(), _FILE + key
    errand = current.remember(name, inputs, partial(Errand, task.work))
    if errand.is_done():
        try:
            content = errand.result()
        except InputError as error:
            return display.show(display.told([error]))
        button(lambda: content)
        saver = st.components.v2.component("save", js=_SAVER)
        saver(key=f"save-{key}", data={"button": f"download-{key}", "file": errand.id})
    elif errand.is_running:
        current.errands.send(name, errand)
        waiting.bar(name, errand, "file")
    else:
        st.button(label, f"make-{key}", on_click=guarded(current.errands.send, name, errand), icon=_ICON)
        if errand.has_failed:
            display.show(display.told([waiting.NOT_FINISHED]))
    return None


def download(name: str, key: str, label: str, trace: Trace | None = None, **options: Any) -> None:
    request, file = ExportRequest(visitor().project, visitor().t, trace, **options), EXPORTS[name]
    try:
        check_export(name, request)
    except InputError as error:
        display.show(display.told([error]))
    else:
        seconds = costs.LONG if file.is_slow else costs.of_cells(request.project.table.cell_count)
        seconds += costs.of_sending(trace, 1) if trace else 0
        inputs = (request.project, id(request.project.table), request.t, *options.items())
        file_button(
            key, label, Task(partial(export, name, request), seconds), inputs, file.file_name, file.media_type
        )


def tell_if_dropped() -> None:
    """Once the page is drawn: a file whose bar is no longer on it is about to be stopped."""
    errands = visitor().errands
    unwanted = [
        errand
        for name, errand in errands.sent.items()
        if name.startswith(_FILE) and name not in errands.wanted
    ]
    if any(errand.is_running for errand in unwanted):
        display.show(display.told([Note("file_dropped", warning=True)]))
