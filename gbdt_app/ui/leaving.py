"""When a visitor's tab goes, their work stops and their memory is freed.

Streamlit drops a session only when a later one ends. Its one sign of a lost connection is to release caches.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gbdt_app.ui import memory
from gbdt_app.ui.state import Visitor

_BLIP_SECONDS = 3.0


class _Stay(NamedTuple):
    current: Visitor
    session: str


def _left(stay: _Stay) -> None:
    stay.current.departures += 1
    with suppress(RuntimeError):  # only a lost connection is told on the server's loop
        asyncio.get_running_loop().call_later(_BLIP_SECONDS, _is_away, stay, stay.current.departures)


def _is_away(stay: _Stay, departure: int) -> None:
    """A tab can bring back its tables, but not its undo or uploads. So a light visitor is waited for."""
    if not _is_still_away(stay, departure):
        return
    stay.current.errands.stop()
    can_go = stay.current.is_safe_in_tab and stay.current.nbytes > memory.HEAVY_BYTES
    patience = 0 if can_go else st.get_option("server.disconnectedSessionTTL") - 2 * _BLIP_SECONDS
    asyncio.get_running_loop().call_later(patience, _is_gone, stay, departure)


def _is_gone(stay: _Stay, departure: int) -> None:
    if _is_still_away(stay, departure):
        Runtime.instance().close_session(stay.session)
        memory.sweep_soon()


def _is_still_away(stay: _Stay, departure: int) -> bool:
    return stay.current.departures == departure and not Runtime.instance().is_active_session(stay.session)


@st.cache_resource(scope="session", on_release=_left, show_spinner=False)
def watch(_current: Visitor) -> _Stay:
    context = get_script_run_ctx()
    return _Stay(_current, context.session_id if context else "")
