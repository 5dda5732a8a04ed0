"""Changes to a table that has been read: the editor's output, and a column's kind."""

import datetime as dt
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from gbdt_app.tables.cells import Cell, blank_spellings, clean
from gbdt_app.tables.columns import type_columns
from gbdt_app.tables.export import date_text
from gbdt_app.tables.layout import unique_names
from gbdt_app.tables.options import BLANKS
from gbdt_app.tables.size import check_size
from gbdt_app.tables.table import Kind, Table
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_ONLY_EMPTY = blank_spellings(())


def tidy(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> Table:
    """The editor's output as a table. Empty rows stay; a column missing from `kinds` is guessed."""
    check_size(*frame.shape)
    names, _ = unique_names([clean(str(label)).strip() for label in frame.columns])
    columns = {name: _cells(frame.iloc[:, position]) for position, name in enumerate(names)}
    told = {
        name: kinds[str(label)] for name, label in zip(names, frame.columns, strict=True) if label in kinds
    }
    return Table(pd.DataFrame(type_columns(columns, told, _ONLY_EMPTY).columns))


def convert_column(table: Table, name: str, kind: Kind) -> tuple[Table, tuple[Note, ...]]:
    """Cells that cannot be read as `kind` become blank, and the notes name them."""
    if name not in table.names:
        raise InputError("no_column_to_convert", name=name)
    if table.kind(name) == kind:
        return table, ()
    blanks = _ONLY_EMPTY if kind == "category" else blank_spellings(BLANKS)
    typed = type_columns({name: _cells(table.frame[name])}, {name: kind}, blanks)
    frame = table.frame.copy()
    frame[name] = typed.columns[name]
    return Table(frame), typed.notes


def _cells(column: "pd.Series[Any]") -> list[Cell]:
    return [
        "" if blank else _cell(value)
        for value, blank in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else ""
    return date_text(value) if isinstance(value, dt.datetime) else clean(str(value)).strip()
