"""A page has just opened, and the browser has sent what it kept. Which table should the visitor see?"""

from collections.abc import Mapping
from secrets import token_hex
from typing import Any
from urllib.parse import parse_qsl

from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project.examples import example, opening_example
from gbdt_app.ui import address, borrowing, records
from gbdt_app.ui.state import Arrival, Visitor
from gbdt_app.ui.work import Work
from gbdt_engine._inspect import Note

Json = dict[str, Any]


def tab_state(current: Visitor, open_key: str) -> Json:
    """What belongs to one tab alone. It outlasts a refresh, but not the tab."""
    return {
        "open": open_key,
        "hasChosen": current.has_chosen,
        "setAside": current.set_aside and current.set_aside.id,
        "beforeChallenge": current.before_challenge and current.before_challenge.id,
    }


def welcome_back(current: Visitor, message: Json, page: str) -> None:
    """`wasOpen` says that the tab was open all along, and that it is the server that has forgotten."""
    kept, was_open = message["kept"], message["wasOpen"]
    found, tab = records.restore(current, kept["records"]), kept["tab"] or {}
    arrival = current.arrival or Arrival({}, current.work, current.project)
    works = [*found.works.values()]
    own = found.works.get(tab.get("open", "")) or _renamed(current, works, tab.get("open"))
    if not (was_open or current.awaits_tab) and _has_begun(current, arrival, message["edits"]):
        current.shelf = [*works, *current.shelf]
    else:
        borrowing.take_back(current)
        chosen = own if was_open else _asked_for(arrival, own, works, found.last_id)
        lent = [work for work in current.shelf if work.origin == "pattern"]
        current.shelf = [*lent, *works, *([] if chosen else [arrival.work])]
        current.work = chosen or arrival.work
        if chosen and chosen is own:
            by_id = {work.id: work for work in works}
            current.set_aside = by_id.get(tab["setAside"])
            current.before_challenge = by_id.get(tab["beforeChallenge"])
            current.has_chosen = not current.set_aside and (current.has_chosen or tab["hasChosen"])
        if was_open:
            _take_view(current, page, dict(parse_qsl(message["search"].removeprefix("?"))))
        elif chosen and address.names_a_table(arrival.query):
            chosen.keep_bookmark(arrival.work.bookmark)
        if current.project != arrival.project:
            current.go(current.work.place)
        if current.awaits_tab and not chosen and not found.lost and not found.unreadable:
            current.notices.append(Note("not_in_this_browser", warning=True))
    _tell_versions_apart(current, {work: key for key, work in found.works.items()})
    current.drop_twins()
    if found.lost:
        current.notices.append(Note("tables_lost", warning=True, names=found.lost))
    if count := sum(key.startswith("table/") for key in found.unreadable):
        current.notices.append(Note("tables_unreadable", warning=True, count=count))
    if kept["wasForgotten"]:
        current.notices.append(Note("forgotten"))
    current.browser.unreadable = found.unreadable


def _id_in(key: str) -> str:
    return key.split("/")[1] if key else ""


def _renamed(current: Visitor, works: list[Work], key: str | None) -> Work | None:
    """This tab's version of a table, if another tab has listed it beside its own."""
    own = next((work for work in works if work.former_key == key), None)
    if own and (other := next((work for work in works if work.id == _id_in(own.former_key)), None)):
        current.notices.append(Note("two_versions", name=own.name, other=other.name))
    return own


def _has_begun(current: Visitor, arrival: Arrival, edits: list[Json]) -> bool:
    """The page works before the browser's tables arrive, and what was done meanwhile must stay in sight."""
    is_edited = any(edit["table"] == current.work.id for edit in edits)
    is_elsewhere = (current.set_aside or current.work) is not arrival.work
    return is_edited or is_elsewhere or arrival.work.project != arrival.project


def _asked_for(arrival: Arrival, own: Work | None, works: list[Work], last_id: str) -> Work | None:
    """The kept table that the address means. `own` is the one that this tab had before a refresh."""
    candidates = [work for work in (own, *reversed(works)) if work]
    if "table" in arrival.query:
        if own and _id_in(own.former_key) == arrival.query["table"]:
            return own
        return next((work for work in candidates if work.id == arrival.query["table"]), None)
    if address.names_a_table(arrival.query):
        return next((work for work in candidates if work.project == arrival.project), None)
    last = own or next((work for work in candidates if work.id == last_id), None)
    # The untouched opening example is no work to go back to, and it should follow the language.
    if last and all(last.project != example(opening_example(language)) for language in LANGUAGES):
        return last
    twin = next((work for work in candidates if work.origin == arrival.work.origin), None)
    return twin if twin and twin.project != arrival.project else None


def _take_view(current: Visitor, page: str, query: Mapping[str, str]) -> None:
    current.work.keep_bookmark({"step": "story", **query})
    if query.get("lang") in LANGUAGES:
        current.t = Translator(query["lang"])
    address.open_view(current, page, query)


def _tell_versions_apart(current: Visitor, keys: Mapping[Work, str]) -> None:
    """Two tabs that changed one table have left two records with its id. Two files may also share a name."""
    ids: set[str] = set()
    for work in dict.fromkeys([current.work, *reversed(current.shelf)]):
        if work.id in ids:
            name, work.id, work.former_key = work.name, token_hex(4), keys.get(work, "")
            if not work.origin:
                current.rename(work, name)
                current.notices.append(Note("two_versions", name=name, other=work.name))
        ids.add(work.id)
    for work in reversed(current.shelf):
        if not work.origin and work is not current.work:
            current.rename(work, work.name)
