"""Reads the numbers, dates and times of new rows on the scale of the column that the model learnt from.

A file of new rows is often too short to show its own conventions, or is written by another hand.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from gbdt_app.tables.cells import Cell, as_text, excerpt
from gbdt_app.tables.column import Column, unit_in
from gbdt_app.tables.notation.dates import THIS_ERA
from gbdt_app.tables.notation.numbers import unit_of
from gbdt_app.tables.notation.times import counts_minutes, has_two_readings
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, filled
from gbdt_engine._inspect import Note


def column_like(like: Table, name: str, cells: Sequence[Cell]) -> Column:
    """Gives the new cells the kind, unit, century and way of writing times that the table's column has."""
    kind = like.kind(name)
    if kind == "date":
        known = filled(like.values[name])
        era = max(200, min(known.max().item().year, 9900)) if len(known) else THIS_ERA
        return Column(name, tuple(cells), kind, era=era)
    if kind == "time":
        return Column(name, tuple(cells), kind, in_minutes=_counts_minutes(_column(like, name), cells))
    dropped = (note.details["unit"] for note in like.typed.columns[name].notes if note.code == "unit_dropped")
    return Column(name, tuple(cells), kind, unit=next(dropped, None))


def _column(like: Table, name: str) -> Column:
    return like.columns[like.names.index(name)]


def _counts_minutes(own: Column, new: Sequence[Cell]) -> bool:
    """Where the table has no time such as 7:30, the size of its times settles the new ones."""
    if own.in_minutes is not None:
        return own.in_minutes
    distinct = set(own.cells)
    return counts_minutes(distinct if any(map(has_two_readings, distinct)) else {*distinct, *new})


def on_the_tables_scale(like: Table, new: Column, values: ValueArray) -> tuple[ValueArray, list[Note]]:
    """Mends percentages that only one of the two files marks with %, and warns of any other unit."""
    own = Counter(_signs(_column(like, new.name).cells).values()).most_common(1)
    sign, signs = own[0][0] if own else "", _signs(new.cells)
    notes, unit = [], new.unit or sign.replace("%", "")
    odd = (
        cell
        for cell in signs
        if unit and (unit_in(cell) or signs[cell]).casefold() not in ("", unit.casefold())
    )
    if (cell := next(odd, None)) is not None:
        notes.append(_warning("other_unit", new, new.cells.index(cell), unit=unit))

    is_unlike = np.array([(signs.get(cell) == "%") != (sign == "%") for cell in new.cells])
    is_unlike &= np.nan_to_num(values) != 0
    if is_unlike.any():
        # 45 among percentages may mean 45% or already be a fraction, and 45% among plain numbers likewise.
        scaled = np.array(
            [float(f"{value:.15g}") for value in (values / 100 if sign == "%" else values * 100)]
        )
        size = _size(like.values[new.name])
        if abs(_size(scaled[is_unlike]) - size) < abs(_size(values[is_unlike]) - size):
            values = np.where(is_unlike, scaled, values)
        row = int(is_unlike.argmax())
        notes.append(_warning("percent_like_table", new, row, value=as_text(float(values[row]))))
    return values, notes


def _signs(cells: Sequence[Cell]) -> Mapping[Cell, str]:
    """Returns each different cell's percent or currency sign, or "" where it has none."""
    return {
        cell: unit_of(cell) if isinstance(cell, str) else "" for cell in dict.fromkeys(cells) if cell != ""
    }


def _size(values: ValueArray) -> float:
    """Returns the order of magnitude of the values: log₁₀ of the median size of those that are not 0."""
    sizes = np.abs(values[np.nan_to_num(values) != 0])
    return float(np.log10(np.median(sizes))) if len(sizes) else 0.0


def _warning(code: str, column: Column, row: int, **details: str) -> Note:
    return Note(
        code, warning=True, column=column.name, row=row + 1, text=excerpt(column.cells[row]), **details
    )
