"""One column of a DataFrame as numbers."""

import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import time, timedelta
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pandas as pd

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._errors import InputError

Kind = Literal["number", "category", "date", "time"]
UNSEEN = -1.0  # the code of a category that the table never had
_INFERRED: dict[Kind, tuple[str, ...]] = {
    "number": ("integer", "floating", "mixed-integer-float", "decimal"),
    "date": ("datetime64", "datetime", "date", "period"),
    "time": ("timedelta64", "timedelta", "time"),
}


@dataclass(frozen=True, eq=False)
class Feature:
    """To the algorithm a date is its seconds since 1970, and a time or a duration is its seconds."""

    name: Hashable
    kind: Kind
    categories: tuple[Any, ...] = ()  # in the table's order, with None for a blank

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> "Feature":
        kind = kind_of(column)
        return cls(column.name, kind, distinct_values(column) if kind == "category" else ())

    def encode(self, column: "pd.Series[Any]") -> Floats:
        if self.kind == "category":
            return self._codes(column)
        return {"number": as_numbers, "date": _since_1970, "time": _as_seconds}[self.kind](column)

    def _codes(self, column: "pd.Series[Any]") -> Floats:
        codes = {category: code for code, category in enumerate(self.categories)}
        places, distinct = _distinct_cells(column)
        if unseen := [cell for cell in distinct if cell not in codes and cell is not None]:
            # The same file is often read once with 1 and once with "1". Two texts are never confused.
            others = {(isinstance(cell, str), _written(cell)): code for cell, code in reversed(codes.items())}
            for cell in unseen:
                codes[cell] = others.get((not isinstance(cell, str), _written(cell)), int(UNSEEN))
        return np.array([codes.get(cell, UNSEEN) for cell in distinct], dtype=np.float64)[places]


def kind_of(column: "pd.Series[Any]") -> Kind:
    inferred = pd.api.types.infer_dtype(column, skipna=True)
    return next((kind for kind, names in _INFERRED.items() if inferred in names), "category")


def distinct_values(column: "pd.Series[Any]") -> tuple[Any, ...]:
    return tuple(dict.fromkeys(_distinct_cells(column)[1]))


def is_blank(column: "pd.Series[Any]") -> Mask:
    places, distinct = _distinct_cells(column)
    return np.array([cell is None for cell in distinct], dtype=np.bool_)[places]


def _written(cell: Any) -> Hashable:
    text = str(cell).strip()
    with suppress(ArithmeticError):
        if (number := Decimal(text)).is_finite():
            return number
    return None if cell is None else text.casefold()


def _cells(column: "pd.Series[Any] | pd.api.extensions.ExtensionArray") -> list[Any]:
    """The column as Python values, with None for every sort of blank."""
    return [
        None if blank or (isinstance(cell, str) and not cell.strip()) else cell
        for cell, blank in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _distinct_cells(column: "pd.Series[Any]") -> tuple[Indices, list[Any]]:
    """Each row's place in a list of the column's cells, in the table's order and with None for a blank."""
    try:
        places, distinct = column.array.factorize(use_na_sentinel=False)
    except TypeError:
        raise InputError("not_plain_values", column=column.name) from None
    return places, _cells(distinct)


def as_numbers(column: "pd.Series[Any]") -> Floats:
    if not pd.api.types.is_numeric_dtype(column):
        cells = pd.Series(_cells(column), name=column.name, dtype=object)
        column = pd.to_numeric(cells, errors="coerce")
        refuse_first("not_a_number", cells, column.isna() & cells.notna())
    numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
    refuse_first("not_finite", column, np.isinf(numbers))
    return numbers


def _since_1970(column: "pd.Series[Any]") -> Floats:
    starts = [cell.start_time if isinstance(cell, pd.Period) else cell for cell in _cells(column)]
    cells = pd.Series(starts, name=column.name, dtype=object)
    # pandas 2 reads any other column in nanoseconds, which reach only from 1677 to 2262.
    is_read = pd.api.types.is_datetime64_dtype(column)
    moments = column if is_read else pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
    refuse_first("not_a_date", cells, moments.isna().to_numpy() & cells.notna())
    naive = moments.dt.tz_localize(None).to_numpy(dtype="datetime64[us]")
    return np.asarray((naive - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def _as_seconds(column: "pd.Series[Any]") -> Floats:
    cells = _cells(column)
    seconds = np.array([*map(_seconds_in, cells)], dtype=np.float64)
    refuse_first("not_a_time", column, np.isnan(seconds) & ~is_blank(column))
    return seconds


def _seconds_in(cell: Any) -> float:
    if isinstance(cell, time):
        cell = cell.replace(tzinfo=None).isoformat()
    if isinstance(cell, str) and re.fullmatch(r"\s*\d+:\d\d\s*", cell):
        cell = f"{cell.strip()}:00"
    # A bare number has no unit.
    if isinstance(cell, timedelta | np.timedelta64) or (isinstance(cell, str) and re.search("[:a-z]", cell)):
        with suppress(ValueError, OverflowError):
            return float(pd.Timedelta(cell).total_seconds())
    return np.nan


def refuse_first(code: str, column: "pd.Series[Any]", faulty: Any) -> None:
    if faulty.any():
        row = int(np.argmax(faulty))
        raise InputError(code, column=column.name, row=row + 1, value=str(column.iloc[row]))
