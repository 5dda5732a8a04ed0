"""A JSON document as a project. Nothing in it is trusted; `place` names the part being read."""

import re
import sys
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, NoReturn, get_args

import pandas as pd

from gbdt_app.project import Cell, Project
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS
from gbdt_app.tables.cells import excerpt
from gbdt_app.tables.size import check_size
from gbdt_app.tables.table import DTYPES, KINDS, Table
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import ForcedSplit, Test

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?", re.ASCII)
_PATH = re.compile(r"[yn]*")


def project_from(document: Any) -> Project:
    optional: dict[str, Any] = {"left_out": [], "settings": {}, "forced_splits": [], "new_row": {}}
    parts = _members(document, "", ("table", "target"), optional)
    table, target = _table(parts["table"]), _text(parts["target"], "target")
    if target not in table.names:
        raise InputError("project_unknown_target", column=excerpt(target))
    forced = _list(parts["forced_splits"], "forced_splits")
    return Project(
        table,
        target,
        _settings(parts["settings"]),
        tuple(_text(name, "left_out") for name in _list(parts["left_out"], "left_out")),
        tuple(_forced_split(split, f"forced_splits[{at}].") for at, split in enumerate(forced)),
        _new_row(parts["new_row"]),
    )


def gallery_example(name: str) -> Project:
    if name not in EXAMPLES:
        raise InputError("project_unknown_example", name=_quotable(name))
    return example(name)


def _table(written: Any) -> Table:
    if isinstance(written, str):
        return gallery_example(written).table
    columns: dict[str, pd.Series[Any]] = {}
    for at, column in enumerate(_list(written, "table")):
        place = f"table[{at}]."
        parts = _members(column, place, ("name", "kind", "values"), {})
        name, values = _text(parts["name"], place + "name"), _list(parts["values"], place + "values")
        check_size(len(values), len(written))
        if name in columns:
            raise InputError("project_repeated_column", column=excerpt(name))
        if len(values) != len(next(iter(columns.values()), values)):
            raise InputError("project_ragged_column", column=excerpt(name))
        kind = _one_of(parts["kind"], KINDS, place + "kind")
        read, place = _CELL_READERS[kind], place + "values"
        cells = [None if value is None else read(value, place) for value in values]
        columns[name] = pd.Series(cells, dtype=DTYPES[kind])
    return Table(pd.DataFrame(columns))


def _settings(written: Any) -> Settings:
    values = _members(written, "settings.", (), DEFAULT_SETTINGS)
    if not isinstance(values["positive_class"], bool):
        _cell(values["positive_class"], "settings.positive_class")  # the one that Settings does not check
    try:
        return Settings(**values)
    except InputError as error:
        _refuse(f"settings.{error.details.get('name', 'n_iter_no_change')}")


def _forced_split(written: Any, place: str) -> ForcedSplit:
    optional = {"class": None, "value": None, "blank_is_yes": False}
    parts = _members(written, place, ("round", "path", "column", "test"), optional)
    if type(parts["round"]) is not int or parts["round"] < 1:
        _refuse(place + "round")
    if not _PATH.fullmatch(_text(parts["path"], place + "path")):
        _refuse(place + "path")
    if not isinstance(parts["blank_is_yes"], bool):
        _refuse(place + "blank_is_yes")
    return ForcedSplit(
        parts["round"],
        None if parts["class"] is None else _text(parts["class"], place + "class"),
        parts["path"],
        _text(parts["column"], place + "column"),
        _one_of(parts["test"], get_args(Test), place + "test"),
        _cell(parts["value"], place + "value"),
        parts["blank_is_yes"],
    )


def _new_row(written: Any) -> tuple[tuple[str, Cell], ...]:
    if not isinstance(written, dict):
        _refuse("new_row")
    return tuple((_text(name, "new_row"), _cell(cell, "new_row")) for name, cell in written.items())


def _members(written: Any, place: str, required: Collection[str], optional: dict[str, Any]) -> dict[str, Any]:
    """An unknown key is refused: a misspelt setting would otherwise give other numbers in silence."""
    if not isinstance(written, dict):
        _refuse(place.removesuffix("."))
    unknown = [key for key in written if key not in required and key not in optional]
    if faulty := unknown + [key for key in required if key not in written]:
        _refuse(place + _quotable(faulty[0]))
    return optional | written


def _list(written: Any, place: str) -> list[Any]:
    return written if isinstance(written, list) else _refuse(place)


def _one_of(written: Any, choices: tuple[str, ...], place: str) -> Any:
    return written if written in choices else _refuse(place)


def _cell(written: Any, place: str) -> Cell:
    if written is None:
        return None
    return _text(written, place) if isinstance(written, str) else _number(written, place)


def _text(written: Any, place: str) -> str:
    return written if isinstance(written, str) and not _SURROGATE.search(written) else _refuse(place)


def _number(written: Any, place: str) -> float:
    is_finite = type(written) in (int, float) and abs(written) <= sys.float_info.max
    return float(written) if is_finite else _refuse(place)


def _date(written: Any, place: str) -> datetime:
    if not (isinstance(written, str) and _DATE.fullmatch(written)):
        _refuse(place)
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        _refuse(place)


_CELL_READERS: dict[str, Callable[[Any, str], Any]] = {"number": _number, "category": _text, "date": _date}


def _quotable(text: str) -> str:
    return excerpt(_SURROGATE.sub("\ufffd", text))


def _refuse(place: str) -> NoReturn:
    raise InputError("project_bad_part", place=place) if place else InputError("project_damaged")
