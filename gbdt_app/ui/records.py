"""A visitor's work as records for the browser to keep, and those records as work again.

A record never changes: its key ends in a hash of what it holds. A tab adds the records of its new state, and
deletes only those of its own old state. So if two tabs change one table, both versions are there afterwards.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gbdt_app.project.examples import EXAMPLES
from gbdt_app.project.examples.patterns import Recipe
from gbdt_app.project.storage.kept import MAX_KEPT_CHARS, Blob, pack_table, unpack
from gbdt_app.project.storage.schema import VERSION
from gbdt_app.project.storage.writing import choices_of
from gbdt_app.ui.state import MOST_TABLES, Visitor
from gbdt_app.ui.work import Work

Json = dict[str, Any]
HIDE_RESULTS = "view-hide-results"
_MOST_TABLES_READ = 3 * MOST_TABLES + len(EXAMPLES)  # several tabs may each have filled their own list


class Record(NamedTuple):
    key: str  # kind/subject/hash
    value: Json
    blob: Blob | None

    @classmethod
    def of(cls, kind: str, subject: str, value: Json, blob: Blob | None = None) -> "Record":
        digest = Blob.of(json.dumps([value, blob and blob.hash])).hash
        return cls(f"{kind}/{subject}/{digest}", value, blob)


def packed_tables(current: Visitor) -> dict[Work, Blob]:
    """As many as fit. The earlier ones come first, so that a new table never pushes out one that was safe."""
    packed, room = {}, MAX_KEPT_CHARS
    for work in (work for work in current.shelf if work.origin not in EXAMPLES):
        if work.packed is None or work.packed[0] is not work.project.table:
            text = pack_table(work.project.table)
            work.packed = (work.project.table, Blob.of(text) if text else None)
        if (blob := work.packed[1]) and len(blob.text) <= room:
            packed[work], room = blob, room - len(blob.text)
    return packed


def table_records(current: Visitor) -> dict[Work, Record]:
    """A table that is too large has a record with no cells, so that its loss can be told by name."""
    packed, records = packed_tables(current), {}
    for work in current.shelf:
        value = {
            "version": VERSION,
            "name": work.name if work.origin not in EXAMPLES else "",
            "origin": work.origin,
            "firstTable": work.first_table,
            "formerKey": work.former_key,
            "isTargetOpen": work.is_target_open,
            "recipe": work.recipe,
            "choices": choices_of(work.project) | ({"table": work.origin} if work.origin in EXAMPLES else {}),
        }
        records[work] = Record.of("table", work.id, value, packed.get(work))
    return records


def other_records(current: Visitor) -> Iterator[Record]:
    """Where two tabs differ on one of these, the newer record holds, but pins and scores are merged."""
    yield Record.of("last", "", {"id": (current.set_aside or current.work).id})
    for work in current.shelf:
        yield Record.of("place", work.id, work.bookmark)
    for lineage, place, blob in current.pinned.blobs():
        yield Record.of("pin", lineage, {"place": place}, blob)
    for key, sitting in current.sittings.begun().items():
        yield Record.of("practice", key, sitting)
    if HIDE_RESULTS in current.choices:
        yield Record.of("hide", "", {"isOn": current.choices[HIDE_RESULTS]})


@dataclass
class Restored:
    works: dict[str, Work] = field(default_factory=dict)  # by their records' keys, the oldest first
    last_id: str = ""
    lost: list[str] = field(default_factory=list)  # the names of tables that were too large to keep
    unreadable: list[str] = field(default_factory=list)  # keys


def restore(current: Visitor, records: Sequence[Json]) -> Restored:
    """Gives the visitor their pins, scores and Hide results. `records` has the oldest first."""
    found, places, hides = Restored(), {}, None
    tables = [record["key"] for record in records if record["key"].startswith("table/")]
    found.unreadable = tables[:-_MOST_TABLES_READ]
    for record in sorted(records, key=_pin_place):
        if (key := record["key"]) in found.unreadable:
            continue
        try:
            (kind, subject, _), value = key.split("/", 2), record["value"]
            if kind == "table":
                _restore_table(found, key, subject, value, record.get("blob"))
            elif kind == "place":
                places[subject] = dict(value)
            elif kind == "pin":
                current.pinned.restore(subject, record["blob"])
            elif kind == "practice":
                current.sittings.restore(subject, value)
            elif kind == "last":
                found.last_id = value["id"]
            elif kind == "hide":
                hides = bool(value["isOn"])
        # The record is left in the browser, so neither damage nor a fault of ours loses it.
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            found.unreadable.append(key)
    for work in found.works.values():
        work.keep_bookmark(places.get(work.id, {}))
    if hides is not None:
        current.choices.setdefault(HIDE_RESULTS, hides)
    return found


def _pin_place(record: Mapping[str, Any]) -> str:
    """Pins come back in the order in which they were made. Other records keep their order."""
    return str(record["value"]) if record["key"].startswith("pin/") else ""


def _restore_table(found: Restored, key: str, id: str, value: Json, cells: str | None) -> None:
    if value["version"] > VERSION:
        raise ValueError("a later release wrote this record")
    if cells is None and value["origin"] not in EXAMPLES:
        found.lost.append(str(value["name"]))
        return
    work = Work(unpack(value["choices"], cells), str(value["name"]), str(value["origin"]), id=id)
    work.first_table, work.is_target_open = str(value["firstTable"]), bool(value["isTargetOpen"])
    work.former_key = str(value["formerKey"])
    work.recipe = Recipe(*value["recipe"]) if value["recipe"] else None
    work.packed = (work.project.table, Blob.of(cells) if cells else None)
    found.works[key] = work
