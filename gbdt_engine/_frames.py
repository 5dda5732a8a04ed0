"""What a caller hands over as a table: refused by name, or put right with a warning."""

import warnings
from collections.abc import Container, Hashable
from typing import Any

import pandas as pd

from gbdt_engine._errors import InputError, describe
from gbdt_engine._features import distinct_values

_MEANS_BLANK = {"?", "-", "--", ".", "na", "n/a", "#n/a", "nan", "null", "none"}
_MOSTLY = 0.9


def columns_of(frame: pd.DataFrame) -> "dict[Hashable, pd.Series[Any]]":
    """Under a MultiIndex, a column's name is its tuple."""
    if not isinstance(frame, pd.DataFrame):
        got = type(frame)
        if hasattr(frame, "to_pandas"):
            library = got.__module__.partition(".")[0]
            raise InputError("not_a_frame", got=f"{library}.{got.__name__}", write="frame.to_pandas()")
        raise InputError("not_a_frame", got=got.__name__)
    if not frame.columns.is_unique:
        raise InputError("repeated_column", column=frame.columns[frame.columns.duplicated()][0])
    return dict(frame.items())


def target_among(names: list[Hashable], target: Any) -> Hashable:
    """The first level of a MultiIndex is enough, where it has one column under it."""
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
    """One "?" makes pandas read a column of numbers as text. `among` names columns known to be numbers."""
    mended = frame
    for place, (name, column) in enumerate(columns_of(frame).items()):
        if column.dtype.kind != "O" or column.dtype == "category" or not (among is None or name in among):
            continue
        cells = [cell for cell in distinct_values(column) if cell is not None]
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
