"""A typed column ↔ plain Python values: floats, text, datetimes, a time as its seconds, None for a blank."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.tables.cells import Cell
from gbdt_app.tables.times import time_text
from gbdt_engine._inspect import Kind

KINDS: tuple[Kind, ...] = ("number", "category", "date", "time")
DTYPES: dict[Kind, Any] = dict(
    zip(KINDS, ("float64", "object", "datetime64[s]", "timedelta64[us]"), strict=True)
)


def kind_of(column: "pd.Series[Any]") -> Kind:
    return KINDS[{"f": 0, "i": 0, "u": 0, "b": 0, "M": 2, "m": 3}.get(column.dtype.kind, 1)]


def series_of(values: Sequence[Any], kind: Kind) -> "pd.Series[Any]":
    array = np.array(values, dtype="float64" if kind == "time" else DTYPES[kind])
    return pd.Series(
        (array * 1e6).round().astype(DTYPES[kind]) if kind == "time" else array, dtype=DTYPES[kind]
    )


def values_of(column: "pd.Series[Any]") -> list[Any]:
    array = column.to_numpy()
    plain = array / np.timedelta64(1, "s") if kind_of(column) == "time" else array
    return list(np.where(column.isna(), np.array(None), plain.astype(object)).tolist())


def cells_of(column: "pd.Series[Any]") -> list[Cell]:
    """The values in their plainest spelling, which reads back the same."""
    kind, values = kind_of(column), values_of(column)
    in_full = kind == "time" and any(value % 60 for value in values if value)
    write: Any = {"date": _date_text, "time": lambda value: time_text(value, in_full)}.get(kind)
    return ["" if value is None else write(value) if write else value for value in values]


def _date_text(moment: dt.datetime) -> str:
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
