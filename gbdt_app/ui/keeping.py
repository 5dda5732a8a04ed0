"""The visitor's tables live in their own tab, so that they outlast a refresh and a server that forgets.

`assets/keeper.js` is the other half. Its one message carries edits, and once what the tab had kept.
"""

import json
import time
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project.examples import EXAMPLES
from gbdt_app.project.examples.patterns import Recipe
from gbdt_app.project.storage.kept import MAX_KEPT_CHARS, pack_table, unpack
from gbdt_app.project.storage.writing import choices_of
from gbdt_app.tables.cells import excerpt
from gbdt_app.ui import address, borrowing, edits
from gbdt_app.ui.controls import guarded
from gbdt_app.ui.state import MOST_TABLES, Visitor
from gbdt_app.ui.work import Work
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

Json = dict[str, Any]
PATIENCE_SECONDS = 20
_SCRIPT = (Path(__file__).with_name("assets") / "keeper.js").read_text("utf-8")


def _keeper(key: str, data: Json, **callbacks: Any) -> Any:
    return st.components.v2.component("keeper", js=_SCRIPT)(key=f"keeper-{key}", data=data, **callbacks)


def receive(current: Visitor, page: str) -> int | None:
    """Runs before anything that shows a table. Gives the number of the message that this run answers."""
    expects = current.awaits_tab
    greeting = {"greeting": {"visit": current.visit, "expects": expects}}
    message = _keeper("mail", greeting, on_message_change=guarded(lambda: None)).get("message") or {}
    with current.lock:  # a run that was interrupted may still be here
        if "kept" in message and (message["visit"] != current.visit or expects):
            _restore(current, message, page)
        if message.get("visit") == current.visit:
            current.held_columns, current.can_tab_keep = message["have"], message["canKeep"]
            edits.apply_all(current, message["edits"])
    if current.awaits_tab or message.get("visit", current.visit) != current.visit:
        # The answer interrupts this run, and until then the page stays as it was.
        holder, deadline = st.empty(), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.2)
            holder.empty()
    return None if current.chore else message.get("number")  # or the tab would send its edits again at once


def _restore(current: Visitor, message: Json, page: str) -> None:
    works, index, lost = _works_in(message["kept"])
    borrowing.take_back(current)
    arrived, query = current.work, dict(parse_qsl(message["search"].removeprefix("?")))
    last = next((work for work in works if work.id == index.get("current")), None)
    # The address says which table to show, unless the tab was open all along.
    is_same = message["wasOpen"] or current.awaits_tab or address.project_query(current) == index.get("query")
    if last is None or not is_same:
        last = next((work for work in works if not work.origin and work.project == arrived.project), None)
    if current.awaits_tab and last is None and not lost:
        current.notices.append(Note("not_in_this_tab", warning=True))
    if lost:
        current.notices.append(Note("tables_lost", warning=True, names=lost))
    current.visit, current.awaits_tab = message["visit"], False
    current.applied_edit = index["applied"] if type(index.get("applied")) is int else 0
    current.sittings.restore(index.get("sittings"))
    current.shelf = [*works, *([] if last else [arrived])]
    if last:
        last.keep_bookmark(
            query | {"step": query.get("step", "story")} if message["wasOpen"] else arrived.bookmark
        )
    current.work = last or arrived
    if last and is_same:
        current.set_aside = next((work for work in works if work.id == index.get("setAside")), None)
        current.has_chosen = not current.set_aside and (current.has_chosen or bool(index.get("hasChosen")))
    current.drop_twins()
    if message["wasOpen"]:
        current.t = Translator(query["lang"]) if query.get("lang") in LANGUAGES else current.t
        address.open_view(current, page, query)


def _works_in(kept: Any) -> tuple[list[Work], Json, list[str]]:
    """The tables that can be restored, their index, and the names of those that cannot."""
    works, lost = [], []
    try:
        index, tables = json.loads(kept["index"]), json.loads(kept["tables"])
        for entry in index["works"][: MOST_TABLES + len(EXAMPLES) + 2]:
            name, packed = excerpt(str(entry["name"])), tables.get(entry["id"])
            try:
                work = Work(unpack(entry["choices"], packed), str(entry["name"]), str(entry["origin"]))
            except InputError:
                lost.append(name)
                continue
            work.id, work.is_target_open = str(entry["id"]), bool(entry["isTargetOpen"])
            work.packed = (work.project.table, packed)
            work.recipe = Recipe(*entry["recipe"]) if entry.get("recipe") else None
            work.keep_bookmark(entry["bookmark"])
            works.append(work)
    except (TypeError, ValueError, KeyError, AttributeError, RecursionError):
        return works, {}, lost if kept is None else [*lost, "…"]
    return works, index, lost


def _packed_tables(current: Visitor) -> dict[str, str]:
    """As many as fit, the smallest first."""
    packed = {}
    for work in (work for work in current.shelf if work.origin not in EXAMPLES):
        if work.packed is None or work.packed[0] is not work.project.table:
            work.packed = (work.project.table, pack_table(work.project.table))
        if work.packed[1]:
            packed[work.id] = work.packed[1]
    while sum(map(len, packed.values())) > MAX_KEPT_CHARS:
        del packed[max(packed, key=lambda id: len(packed[id]))]
    return packed


def at_risk(current: Visitor) -> list[Work]:
    """Tables that a refresh would lose."""
    safe = set(_packed_tables(current)) if current.can_tab_keep else set()
    if address.project_query(current):
        safe.add(current.work.id)
    return [work for work in current.shelf if not work.origin and work.id not in safe]


def send(current: Visitor, answers: int | None) -> None:
    """The tables are an element of their own, which Streamlit sends again only when it changes."""
    tables = json.dumps(_packed_tables(current))
    stamp = zlib.crc32(tables.encode())
    entries = [
        {
            **{"id": work.id, "name": work.name, "origin": work.origin, "isTargetOpen": work.is_target_open},
            "bookmark": work.bookmark,
            "recipe": work.recipe,
            "choices": choices_of(work.project) | ({"table": work.origin} if work.origin in EXAMPLES else {}),
        }
        for work in current.shelf
    ]
    query, applied = address.project_query(current), current.applied_edit
    index = json.dumps(
        {"works": entries, "current": current.work.id, "query": query, "applied": applied}
        | {"sittings": current.sittings.for_tab()}
        | {"hasChosen": current.has_chosen, "setAside": current.set_aside and current.set_aside.id}
    )
    _keeper("tables", {"tables": {"text": tables, "stamp": stamp}})
    progress = {"visit": current.visit, "applied": applied, "answers": answers}
    _keeper("index", {"index": {"text": index, "stamp": stamp, **progress}})
