"""When a visitor's tab goes, their work stops and their memory is freed.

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

_BLIP_SECONDS = 3.0


class _Watched(NamedTuple):
    connection: Connection
    id: str


def _on_disconnect(watched: _Watched) -> None:
    watched.connection.disconnections += 1
    with suppress(RuntimeError):  # only a lost connection is told on the server's loop
        asyncio.get_running_loop().call_later(
            _BLIP_SECONDS, _is_away, watched, watched.connection.disconnections
        )


def _is_away(watched: _Watched, count: int) -> None:
    """A tab can bring back its tables, but not its undo or uploads. So a light visitor is waited for."""
    if not _is_still_away(watched, count):
        return
    watched.connection.jobs.stop()
    nbytes = watched.connection.session.models.nbytes + watched.connection.session.tables.nbytes
    can_go = watched.connection.is_stored and nbytes > memory.HEAVY_BYTES
    patience = 0 if can_go else st.get_option("server.disconnectedSessionTTL") - 2 * _BLIP_SECONDS
    asyncio.get_running_loop().call_later(patience, _is_gone, watched, count)


def _is_gone(watched: _Watched, count: int) -> None:
    if _is_still_away(watched, count):
        Runtime.instance().close_session(watched.id)
        garbage.sweep_soon()


def _is_still_away(watched: _Watched, count: int) -> bool:
    return watched.connection.disconnections == count and not Runtime.instance().is_active_session(watched.id)


@st.cache_resource(scope="session", on_release=_on_disconnect, show_spinner=False)
def watch(_connection: Connection) -> _Watched:
    context = get_script_run_ctx()
    return _Watched(_connection, context.session_id if context else "")
