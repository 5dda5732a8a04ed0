"""Converts a column's values between a numpy array and plain Python values.

The plain values are floats, text, datetimes, a time as its seconds, and None for a blank.
"""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbdt_app.tables.cells import Cell
from gbdt_app.tables.notation.times import time_text
from gbdt_engine._inspect import Floats, Kind, Mask, kind_of

ValueArray = NDArray[Any]  # its dtype is one of `DTYPES`
KINDS: tuple[Kind, ...] = ("number", "category", "date", "time")
DTYPES: dict[Kind, Any] = dict(
    zip(KINDS, ("float64", "object", "datetime64[s]", "timedelta64[us]"), strict=True)
)


def array_of(values: Sequence[Any], kind: Kind) -> ValueArray:
    array = np.array(values, dtype="float64" if kind == "time" else DTYPES[kind])
    return (array * 1e6).round().astype(DTYPES[kind]) if kind == "time" else array


def values_of(column: ValueArray) -> list[Any]:
    plain = column / np.timedelta64(1, "s") if kind_of(column) == "time" else column
    return list(np.where(is_blank(column), np.array(None), plain.astype(object)).tolist())


def is_blank(column: ValueArray) -> Mask:
    return np.asarray(
        np.equal(column, np.array(None)) if column.dtype == object else np.isnan(column), np.bool_
    )


def filled(column: ValueArray) -> ValueArray:
    return column[~is_blank(column)]


def are_equal(first: ValueArray, second: ValueArray) -> bool:
    return first.dtype == second.dtype and np.array_equal(first, second, equal_nan=first.dtype != object)


def ranks(column: ValueArray) -> Floats:
    """Ranks a column without blanks from 1. Equal values share the mean of their ranks."""
    _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[places])


def cells_of(column: ValueArray) -> list[Cell]:
    """Returns the values in their plainest spelling, which reads back the same."""
    kind, values = kind_of(column), values_of(column)
    in_full = kind == "time" and any(value % 60 for value in values if value)
    write: Any = {"date": _date_text, "time": lambda value: time_text(value, in_full)}.get(kind)
    return ["" if value is None else write(value) if write else value for value in values]


def _date_text(date: dt.datetime) -> str:
    return date.isoformat(" ", "seconds").removesuffix(" 00:00:00")
