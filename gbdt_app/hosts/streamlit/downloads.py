"""Download buttons. A file is made only when its button is clicked."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.exports import EXPORTS, check_export, export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.hosts.streamlit import display, waiting
from gbdt_app.hosts.streamlit.connection import connection, current_session
from gbdt_app.hosts.streamlit.controls import redrawing
from gbdt_app.hosts.streamlit.server.background import BackgroundJob
from gbdt_app.project import costs
from gbdt_app.render import web_files
from gbdt_app.session.host import Job
from gbdt_engine import InputError
from gbdt_engine._inspect import Note, Trace

_FILE = "file-"
_ICON = ":material/download:"


def file_button(
    key: str, label: str, job: Job[bytes], inputs: Hashable, file_name: str, media_type: str
) -> None:
    """Streamlit's button can show neither progress nor a refusal, so a slow file is made first."""

    def button(make: Callable[[], bytes]) -> None:
        st.download_button(
            label, make, file_name, media_type, f"download-{key}", on_click="ignore", icon=_ICON
        )

    if job.is_instant:
        return button(job.work)
    session, name = current_session(), _FILE + key
    running = session.cache.get(name, inputs, partial(BackgroundJob, job.work))
    if running.is_done():
        try:
            content = running.result()
        except InputError as error:
            return display.show_notes([error])
        button(lambda: content)
        saver = st.components.v2.component("save", js=web_files.read("page/save.js"))
        saver(key=f"save-{key}", data={"button": f"download-{key}", "file": running.id})
    elif running.is_running:
        connection().jobs.send(name, running)
        waiting.bar(name, running, "file")
    else:
        start = redrawing(partial(connection().jobs.send, name, running))
        st.button(label, f"make-{key}", on_click=start, icon=_ICON)
        if running.has_failed:
            display.show_notes([waiting.NOT_FINISHED])
    return None


def download(name: str, key: str, label: str, trace: Trace | None = None, **options: Any) -> None:
    session, file = current_session(), EXPORTS[name]
    request = ExportRequest(session.project, session.t, trace, **options)
    try:
        check_export(name, request)
    except InputError as error:
        display.show_notes([error])
    else:
        seconds = costs.LONG if file.is_slow else costs.of_cells(request.project.table.cell_count)
        seconds += costs.of_sending(trace, 1) if trace else 0
        inputs = (request.project, id(request.project.table), request.t, *options.items())
        job = Job(partial(export, name, request), seconds)
        file_button(key, label, job, inputs, file.file_name, file.media_type)


def tell_if_dropped() -> None:
    """Warns that an unfinished file will be stopped, as its bar has gone. Call it after the page is drawn."""
    jobs = connection().jobs
    unwanted = {name: job for name, job in jobs.sent.items() if name not in jobs.wanted}
    if any(name.startswith(_FILE) and job.is_running for name, job in unwanted.items()):
        display.show_notes([Note("file_dropped", warning=True)])
