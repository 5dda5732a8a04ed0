"""Stops a reader's jobs and frees their memory when their tab has gone.

Streamlit drops a session only when a later one ends. Its one sign of a lost connection is to release caches.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gbdt_app.hosts.streamlit.connection import Connection
from gbdt_app.hosts.streamlit.server import garbage
from gbdt_app.session import memory

_GRACE_SECONDS = 3.0  # a connection that comes back within this time loses nothing


class _Watched(NamedTuple):
    connection: Connection
    id: str


def _on_disconnect(watched: _Watched) -> None:
    watched.connection.disconnections += 1
    count = watched.connection.disconnections
    with suppress(RuntimeError):  # only a lost connection releases the cache on the server's event loop
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, _stop_jobs, watched, count)


def _stop_jobs(watched: _Watched, count: int) -> None:
    """Also schedules the session's end. A tab cannot restore undo or uploads, so a small session is kept."""
    if not _is_still_away(watched, count):
        return
    watched.connection.jobs.stop()
    nbytes = watched.connection.session.models.nbytes + watched.connection.session.tables.nbytes
    can_go = watched.connection.is_stored and nbytes > memory.HEAVY_BYTES
    delay = 0 if can_go else st.get_option("server.disconnectedSessionTTL") - 2 * _GRACE_SECONDS
    asyncio.get_running_loop().call_later(delay, _close_session, watched, count)


def _close_session(watched: _Watched, count: int) -> None:
    if _is_still_away(watched, count):
        Runtime.instance().close_session(watched.id)
        garbage.sweep_soon()


def _is_still_away(watched: _Watched, count: int) -> bool:
    return watched.connection.disconnections == count and not Runtime.instance().is_active_session(watched.id)


@st.cache_resource(scope="session", on_release=_on_disconnect, show_spinner=False)
def watch(_connection: Connection) -> _Watched:
    context = get_script_run_ctx()
    return _Watched(_connection, context.session_id if context else "")
