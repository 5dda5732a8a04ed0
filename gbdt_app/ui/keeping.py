"""The visitor's work is kept in their browser, so that it outlasts the tab and a server that forgets.

`assets/keeper.js` is the other half. Its one message carries edits, and once what the browser had kept.
"""

import time
from pathlib import Path
from typing import Any

import streamlit as st

from gbdt_app.ui import address, edits, records, returning
from gbdt_app.ui.controls import guarded
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work

Json = dict[str, Any]
PATIENCE_SECONDS = 20
_STORE, _KEEPER = (
    (Path(__file__).with_name("assets") / name).read_text("utf-8") for name in ("store.js", "keeper.js")
)
_SCRIPT = _KEEPER.replace('import { Store } from "./store.js";', _STORE)  # a component is one module


def _keeper(key: str, data: Json, **callbacks: Any) -> Any:
    return st.components.v2.component("keeper", js=_SCRIPT)(key=f"keeper-{key}", data=data, **callbacks)


def receive(current: Visitor, page: str) -> int | None:
    """Runs before anything that shows a table. Gives the number of the message that this run answers."""
    expects = current.awaits_tab
    greeting = {"visit": current.visit, "expects": expects, "forget": current.browser.is_forgetting}
    mail = _keeper("mail", {"greeting": greeting}, on_message_change=guarded(lambda: None))
    message = mail.get("message") or {}
    with current.lock:  # a run that was interrupted may still be here
        if "kept" in message and message["visit"] != current.visit:
            returning.welcome_back(current, message, page)
            current.visit, current.awaits_tab = message["visit"], False
            current.applied_edit = message["applied"]
        if message.get("visit") == current.visit:
            current.held_columns = message["have"]
            current.browser.can_keep, current.browser.blobs = message["canKeep"], message["blobs"]
            edits.apply_all(current, message["edits"])
    if current.awaits_tab or message.get("visit", current.visit) != current.visit:
        # The answer interrupts this run, and until then the page stays as it was.
        holder, deadline = st.empty(), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.2)
            holder.empty()
    return None if current.chore else message.get("number")  # or the tab would send its edits again at once


def at_risk(current: Visitor) -> list[Work]:
    """Tables that a refresh, or closing the tab, would lose."""
    safe = set(records.packed_tables(current) if current.browser.can_keep else ())
    if address.carried(current):
        safe.add(current.work)
    return [work for work in current.shelf if not work.origin and work not in safe]


def send(current: Visitor, answers: int | None, page: str) -> None:
    """The blobs are an element of their own, which Streamlit sends again only when it changes."""
    tables = records.table_records(current)
    kept = [*tables.values(), *records.other_records(current)]
    blobs = (record.blob for record in kept if record.blob and record.blob.hash not in current.browser.blobs)
    _keeper("blobs", {"blobs": {blob.hash: blob.text for blob in blobs}})
    has_scores = any(record.key.startswith(("pin/", "practice/")) for record in kept)
    index = {
        **{"visit": current.visit, "applied": current.applied_edit, "answers": answers},
        "records": [[key, value, blob and blob.hash] for key, value, blob in kept],
        "unreadable": current.browser.unreadable,
        "tab": returning.tab_state(current, tables[current.work].key),
        "onStage": current.work.id if page in address.WITH_STAGE else None,
        "hasWork": has_scores or any(not work.origin for work in current.shelf),
        "isAtRisk": bool(at_risk(current)) or (has_scores and not current.browser.can_keep),
    }
    _keeper("index", {"index": index})
