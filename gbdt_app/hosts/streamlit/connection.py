"""What the server keeps for one browser tab: its session, and the state of the page that is being drawn."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from threading import RLock
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from gbdt_app.hosts.streamlit.server import garbage
from gbdt_app.hosts.streamlit.server.background import BackgroundJobs
from gbdt_app.hosts.streamlit.server.priority_lock import compute_lock
from gbdt_app.project import Project
from gbdt_app.render import drawing
from gbdt_app.session import apply
from gbdt_app.session.address import PAGES
from gbdt_app.session.host import Host
from gbdt_app.session.state import Session


def home() -> str:
    """Returns the app's address as the browser has it."""
    here = urlsplit(st.context.url or "http://localhost:8501")
    parent, _, last = here.path.rstrip("/").rpartition("/")
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"/{base}" if base else parent if last in PAGES else here.path.rstrip("/")
    return f"{here.scheme}://{here.netloc}{root}"


HOST = Host(drawing.layout, home, compute_lock.hold, garbage.sweep_soon)


@dataclass(eq=False)
class Connection:
    session: Session = field(default_factory=lambda: Session(host=HOST))
    jobs: BackgroundJobs = field(default_factory=BackgroundJobs)
    widgets: dict[str, Any] = field(default_factory=dict)  # open panels, and the counters in widgets' keys
    lock: AbstractContextManager[object] = field(default_factory=RLock)
    linked: Project | None = None  # what a link opened, until its page has been shown
    is_asking: bool = False  # the page waits for a click before some costly work
    is_page_drawn: bool = False
    is_page_stale: bool = False  # a control was used since the whole page was last drawn
    is_stored: bool = False  # the browser has every table, so the session could be rebuilt
    disconnections: int = 0

    def begin_page(self) -> None:
        self.is_page_stale = self.is_page_drawn = self.is_asking = False
        self.jobs.wanted.clear()

    def end_page(self) -> None:
        """Stops the jobs that the page no longer shows, and lets go of what was for another table."""
        self.jobs.stop(self.jobs.wanted)
        self.is_page_drawn, self.linked = True, self.linked if self.is_asking else None
        self.session.drop_unused()


def is_connected() -> bool:
    return "connection" in st.session_state


def connection() -> Connection:
    if not is_connected():
        st.session_state["connection"] = Connection()
    found: Connection = st.session_state["connection"]
    return found


def current_session() -> Session:
    return connection().session


def act(do: str, **arguments: Any) -> None:
    """Sends an action to the session. Widgets' callbacks call it."""
    connection().is_page_stale = True
    apply(current_session(), {"do": do, **arguments})
