"""Turns a caller's DataFrame into the engine's columns. A fault is refused, or mended with a warning."""

import re
import warnings
from collections.abc import Container, Hashable
from contextlib import suppress
from datetime import time, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gbdt_engine._arrays import Floats, Indices
from gbdt_engine._data.columns import InputColumn, Kind
from gbdt_engine._data.dataset import Dataset, prepare
from gbdt_engine._errors import InputError, describe
from gbdt_engine._settings import Settings

_MEANS_BLANK = {"?", "-", "--", ".", "na", "n/a", "#n/a", "nan", "null", "none"}
_MOSTLY = 0.9


_INFERRED: dict[Kind, tuple[str, ...]] = {
    "number": ("integer", "floating", "mixed-integer-float", "decimal"),
    "date": ("datetime64", "datetime", "date", "period"),
    "time": ("timedelta64", "timedelta", "time"),
}


class SeriesColumn(InputColumn):
    def __init__(self, series: "pd.Series[Any]") -> None:
        self.name, self._series = series.name, series

    @cached_property
    def kind(self) -> Kind:
        inferred = pd.api.types.infer_dtype(self._series, skipna=True)
        return next((kind for kind, names in _INFERRED.items() if inferred in names), "category")

    @cached_property
    def factorized(self) -> tuple[Indices, list[Any]]:
        try:
            places, distinct = self._series.array.factorize(use_na_sentinel=False)
        except TypeError:
            raise InputError("not_plain_values", column=self.name) from None
        return places, _cells(distinct)

    def numbers(self, kind: Kind) -> Floats:
        return {"number": self._as_numbers, "date": self._since_1970, "time": self._as_seconds}[kind]()

    def take(self, rows: Indices) -> "SeriesColumn":
        return SeriesColumn(self._series.iloc[rows])

    def cell(self, row: int) -> Any:
        return self._series.iloc[row]

    def _as_numbers(self) -> Floats:
        column = self._series
        if not pd.api.types.is_numeric_dtype(column):
            cells = pd.Series(_cells(column), dtype=object)
            column = pd.to_numeric(cells, errors="coerce")
            self.refuse_first("not_a_number", (column.isna() & cells.notna()).to_numpy())
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        self.refuse_first("not_finite", np.isinf(numbers))
        return numbers

    def _since_1970(self) -> Floats:
        column = self._series
        cells = pd.Series(
            [cell.start_time if isinstance(cell, pd.Period) else cell for cell in _cells(column)],
            dtype=object,
        )
        # pandas 2 reads any other column in nanoseconds, which reach only from 1677 to 2262.
        is_read = pd.api.types.is_datetime64_dtype(column)
        dates = column if is_read else pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
        self.refuse_first("not_a_date", dates.isna().to_numpy() & cells.notna().to_numpy())
        naive = dates.dt.tz_localize(None).to_numpy(dtype="datetime64[us]")
        return np.asarray((naive - np.datetime64(0, "us")) / np.timedelta64(1, "s"))

    def _as_seconds(self) -> Floats:
        seconds = np.array([*map(_seconds_in, _cells(self._series))], dtype=np.float64)
        self.refuse_first("not_a_time", np.isnan(seconds) & ~self.is_blank)
        return seconds


def _cells(column: "pd.Series[Any] | pd.api.extensions.ExtensionArray") -> list[Any]:
    """Returns the column as Python values, with None for every sort of blank."""
    return [
        None if blank or (isinstance(cell, str) and not cell.strip()) else cell
        for cell, blank in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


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


def prepare_frame(frame: pd.DataFrame, target: Any, settings: Settings) -> Dataset:
    columns = columns_of(frame)
    return prepare(columns, _target_among(list(columns), target), settings)


def columns_of(frame: pd.DataFrame) -> dict[Hashable, SeriesColumn]:
    """Under a MultiIndex, a column's name is its tuple."""
    if not isinstance(frame, pd.DataFrame):
        got = type(frame)
        if hasattr(frame, "to_pandas"):
            library = got.__module__.partition(".")[0]
            raise InputError("not_a_frame", got=f"{library}.{got.__name__}", write="frame.to_pandas()")
        raise InputError("not_a_frame", got=got.__name__)
    if not frame.columns.is_unique:
        raise InputError("repeated_column", column=frame.columns[frame.columns.duplicated()][0])
    return {name: SeriesColumn(column) for name, column in frame.items()}


def _target_among(names: list[Hashable], target: Any) -> Hashable:
    """Finds the target. The first level of a MultiIndex is enough, where it has one column under it."""
    if not pd.api.types.is_hashable(target):
        write = "fit(X.assign(target=y), 'target')"
        raise InputError("target_is_not_a_column_name", got=type(target).__name__, write=write)
    found = [name for name in names if name == target] or [
        name for name in names if isinstance(name, tuple) and name[:1] == (target,)
    ]
    if len(found) != 1:
        raise InputError("unknown_column", column=target, columns=names)
    return found[0]


def with_gaps_read(frame: pd.DataFrame, among: Container[Hashable] | None = None) -> pd.DataFrame:
    """Mends columns that one "?" made pandas read as text. `among` names those known to be numbers."""
    mended, columns = frame, columns_of(frame)
    for place, (name, column) in enumerate(frame.items()):
        if column.dtype.kind != "O" or column.dtype == "category" or not (among is None or name in among):
            continue
        cells = [cell for cell in columns[name].distinct if cell is not None]
        texts = pd.Series([cell for cell in cells if isinstance(cell, str)], dtype=object)
        words = texts[pd.to_numeric(texts, errors="coerce").isna()].tolist()
        if not words or (among is None and len(words) == len(cells)):  # all numbers, or all words
            continue
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        if among is None and numbers.count() <= column.isin(words).sum():
            continue
        others = [word for word in words if word.strip().casefold() not in _MEANS_BLANK]
        if not others:
            _warn("read_as_numbers_with_blanks", column=name, blank=words)
            mended = mended.copy(deep=False)  # isetitem swaps the column and writes into no array
            mended.isetitem(place, numbers.to_numpy(dtype=float))
        elif among is None and (len(others) == 1 or numbers.count() >= _MOSTLY * column.count()):
            _warn("numbers_read_as_categories", column=name, because_of=others[0])
    return mended


def _warn(code: str, **details: Any) -> None:
    warnings.warn(describe(code, details), stacklevel=4)
