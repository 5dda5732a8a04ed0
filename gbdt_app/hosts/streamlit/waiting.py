"""Runs a small job at once, and a slow one in the background with a progress bar and a Cancel button."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from gbdt_app.hosts.streamlit.connection import connection, current_session
from gbdt_app.hosts.streamlit.controls import redrawing, row
from gbdt_app.hosts.streamlit.server.background import BackgroundJob
from gbdt_app.lesson.blocks import Text
from gbdt_app.project import costs
from gbdt_app.render.markup import blocks_html
from gbdt_app.session.actions import drop_pending, finish_pending
from gbdt_app.session.host import Job
from gbdt_app.session.state import Session
from gbdt_engine._inspect import Note

Value = TypeVar("Value")

QUIET_SECONDS = 0.8  # the page stays as it was for this long, so that a short wait makes no flicker
_POLL_SECONDS = 0.3
NOT_FINISHED = Note("not_finished", warning=True)


def result(
    name: str, inputs: Hashable, job: Job[Value], draw_alternative: Callable[[], None] = lambda: None
) -> Value | None:
    """Returns the job's result, cached until `inputs` change. Until then, draws a bar or a Start button."""
    session = current_session()
    running = session.cache.get(name, inputs, partial(BackgroundJob, job.work))
    if job.is_instant:
        running.run_here()
    if running.is_done():
        return running.result()
    if running.is_cancelled or (job.seconds > costs.LONG and connection().linked == session.project):
        _ask(session, name, running, draw_alternative)
        return None
    is_new = not running.is_running
    connection().jobs.send(name, running)
    if running.is_done(within=QUIET_SECONDS if is_new else 0):
        return running.result()
    bar(name, running, job.label)
    return None


def _ask(
    session: Session, name: str, running: BackgroundJob[Any], draw_alternative: Callable[[], None]
) -> None:
    t, connection().is_asking = session.t, True
    cause = "waiting.stopped" if running.is_cancelled else "waiting.linked"

    def start() -> None:
        connection().linked, running.is_cancelled = None, False

    with st.container(key=f"asking-{name}", border=True):
        st.html(blocks_html([Text(t.explain(NOT_FINISHED) if running.has_failed else t(cause))]))
        with row():
            label = t("waiting.again" if running.is_cancelled else "waiting.start")
            st.button(label, f"start-{name}", on_click=redrawing(start), type="primary")
            draw_alternative()


@st.fragment(run_every=_POLL_SECONDS)
def bar(name: str, running: BackgroundJob[Any], label: str) -> None:
    """Draws a job's progress. It is a fragment, so the rest of the page can be used meanwhile."""
    session, share = current_session(), running.share
    if connection().is_page_drawn and (connection().is_page_stale or not running.is_running):
        st.rerun()
    t = session.t
    with row(f"waiting-{name}", "center", wrap=False):
        st.progress(share or 0.0, t("waiting.turn" if share is None else f"waiting.{label}"))
        st.button(t("waiting.cancel"), f"cancel-{name}", on_click=redrawing(running.cancel))


def watch_pending(session: Session) -> None:
    """Runs the pending action's job, and completes the action. It must run before a table is shown."""
    if (pending := session.pending) is None:
        return
    running = session.cache.get("pending", pending.finish, partial(BackgroundJob, pending.job.work))
    if running.is_cancelled or pending.project not in (None, session.project):
        if running.has_failed:
            session.messages.append(NOT_FINISHED)
        drop_pending(session)
    elif running.is_done():
        session.cache.drop("pending")  # first, because a bug in the job is raised by the next line
        finish_pending(session, running.result)
    else:
        connection().jobs.send("pending", running)
        bar("pending", running, pending.job.label)
        return
    session.cache.drop("pending")
    st.rerun()  # edits may have queued behind the action
