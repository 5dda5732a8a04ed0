"""Decides which table the reader sees when a page opens and the browser sends what it had stored."""

from collections.abc import Mapping
from secrets import token_hex
from typing import Any
from urllib.parse import parse_qsl

from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project.examples import example, opening_example
from gbdt_app.session import address
from gbdt_app.session.actions.playground import leave_default_pattern
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.state import Arrival, Session
from gbdt_app.session.storage import records
from gbdt_engine._inspect import Note

Json = dict[str, Any]


def tab_state(session: Session, open_key: str) -> Json:
    """Returns the state that belongs to one tab alone. It outlasts a refresh, but not the tab."""
    return {
        "open": open_key,
        "hasChosen": session.tables.has_chosen,
        "setAside": session.tables.set_aside and session.tables.set_aside.id,
        "beforeChallenge": session.tables.before_challenge and session.tables.before_challenge.id,
    }


def restore_session(session: Session, message: Json, page: str) -> None:
    """Merges the stored tables in. `wasOpen` means that the tab stayed open but its session was lost."""
    stored, was_open = message["kept"], message["wasOpen"]
    found, tab = records.restore(session, stored["records"]), stored["tab"] or {}
    arrival = session.arrival or Arrival({}, session.table, session.project)
    tables = [*found.tables.values()]
    own = found.tables.get(tab.get("open", "")) or _renamed(session, tables, tab.get("open"))
    # A site has been playing its lesson since before the session began, and must not jump to another table.
    is_playing = session.host.site_lesson is not None and "p" not in arrival.query
    if not (was_open or session.browser.is_awaited) and (
        is_playing or _has_begun(session, arrival, message["edits"])
    ):
        session.tables.listed = [*tables, *session.tables.listed]
    else:
        leave_default_pattern(session)
        chosen = own if was_open else _asked_for(arrival, own, tables, found.last_id)
        patterns = [table for table in session.tables.listed if table.origin == "pattern"]
        session.tables.listed = [*patterns, *tables, *([] if chosen else [arrival.table])]
        session.tables.current = chosen or arrival.table
        if chosen and chosen is own:
            by_id = {table.id: table for table in tables}
            session.tables.set_aside = by_id.get(tab["setAside"])
            session.tables.before_challenge = by_id.get(tab["beforeChallenge"])
            session.tables.has_chosen = not session.tables.set_aside and (
                session.tables.has_chosen or tab["hasChosen"]
            )
        if was_open:
            _take_view(session, page, dict(parse_qsl(message["search"][1:])))
        elif chosen and address.names_a_table(arrival.query):
            chosen.set_bookmark(arrival.table.bookmark)
        if session.project != arrival.project:
            session.go(session.table.place)
        if session.browser.is_awaited and not chosen and not found.lost and not found.unreadable:
            session.notices.append(Note("not_in_this_browser", warning=True))
    _tell_versions_apart(session, {table: key for key, table in found.tables.items()})
    session.tables.drop_duplicates(session.t)
    if found.lost:
        session.notices.append(Note("tables_lost", warning=True, names=found.lost))
    if count := sum(key.startswith("table/") for key in found.unreadable):
        session.notices.append(Note("tables_unreadable", warning=True, count=count))
    if stored["wasForgotten"]:
        session.notices.append(Note("forgotten"))
    session.browser.unreadable = found.unreadable


def _id_in(key: str) -> str:
    return key.split("/")[1] if key else ""


def _renamed(session: Session, tables: list[OpenTable], key: str | None) -> OpenTable | None:
    """Returns this tab's version of a table, if another tab gave it a new id to list it beside its own."""
    own = next((table for table in tables if table.former_key == key), None)
    if own and (other := next((table for table in tables if table.id == _id_in(own.former_key)), None)):
        session.notices.append(Note("two_versions", name=own.name, other=other.name))
    return own


def _has_begun(session: Session, arrival: Arrival, edits: list[Json]) -> bool:
    """The page works before the browser's tables arrive, and what was done meanwhile must stay in sight."""
    is_edited = any(edit["table"] == session.table.id for edit in edits)
    is_elsewhere = (session.tables.set_aside or session.table) is not arrival.table
    return is_edited or is_elsewhere or arrival.table.project != arrival.project


def _asked_for(
    arrival: Arrival, own: OpenTable | None, tables: list[OpenTable], last_id: str
) -> OpenTable | None:
    """Returns the stored table that the address means. `own` is the one this tab had before a refresh."""
    candidates = [table for table in (own, *reversed(tables)) if table]
    if "table" in arrival.query:
        if own and _id_in(own.former_key) == arrival.query["table"]:
            return own
        return next((table for table in candidates if table.id == arrival.query["table"]), None)
    if address.names_a_table(arrival.query):
        return next((table for table in candidates if table.project == arrival.project), None)
    last = own or next((table for table in candidates if table.id == last_id), None)
    # The untouched opening example is no work to go back to, and it should follow the language.
    if last and all(last.project != example(opening_example(language)) for language in LANGUAGES):
        return last
    same_example = next((table for table in candidates if table.origin == arrival.table.origin), None)
    return same_example if same_example and same_example.project != arrival.project else None


def _take_view(session: Session, page: str, query: Mapping[str, str]) -> None:
    session.table.set_bookmark({"step": "story", **query})
    if query.get("lang") in LANGUAGES:
        session.t = Translator(query["lang"])
    address.open_view(session, page, query)


def _tell_versions_apart(session: Session, keys: Mapping[OpenTable, str]) -> None:
    """Makes ids and names unique. Two tabs that changed one table have left two records with its id."""
    ids: set[str] = set()
    for table in dict.fromkeys([session.table, *reversed(session.tables.listed)]):
        if table.id in ids:
            name, table.id, table.former_key = table.name, token_hex(4), keys.get(table, "")
            if not table.origin:
                session.tables.rename(table, name, session.t)
                session.notices.append(Note("two_versions", name=name, other=table.name))
        ids.add(table.id)
    for table in reversed(session.tables.listed):
        if not table.origin and table is not session.table:
            session.tables.rename(table, table.name, session.t)
