"""A table as a value. Its cells are as they were typed, and its values are a reading of them."""

import hashlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from gbdt_app.tables.cells import Cell, blank_spellings
from gbdt_app.tables.column import Column
from gbdt_app.tables.columns import Typed, type_columns
from gbdt_app.tables.notation.spelling import PLAIN, Spelling
from gbdt_app.tables.notation.times import has_two_readings, read_time
from gbdt_app.tables.values import (
    ValueArray,
    are_equal,
    array_of,
    cells_of,
    filled,
    is_blank,
    values_of,
)
from gbdt_engine._inspect import ArrayColumn, Kind, kind_of


class Table:
    """A table is immutable. Two are equal when their values are, however those were spelt."""

    def __init__(
        self, values: Mapping[str, ValueArray], columns: Sequence[Column] = (), spelling: Spelling = PLAIN
    ) -> None:
        """`columns` holds the cells as typed, for as many of the columns as are known."""
        self.values, self.known, self.given_spelling = values, {each.name: each for each in columns}, spelling

    @classmethod
    def read(cls, columns: Sequence[Column], spelling: Spelling = PLAIN) -> "Table":
        typed = type_columns(columns, spelling)
        table = cls({name: each.values for name, each in typed.columns.items()}, columns, spelling)
        vars(table).update(columns=tuple(columns), spelling=spelling, typed=typed)
        return table

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[Any]]) -> "Table":
        """Takes clean Python values: numbers, text, datetimes or timedeltas, with None for a blank."""
        return cls({name: _inferred_array(values) for name, values in columns.items()})

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.values)

    def kind(self, name: str) -> Kind:
        return kind_of(self.values[name])

    @property
    def cell_count(self) -> int:
        return len(self) * len(self.values)

    def distinct(self, name: str) -> list[Any]:
        """Returns a column's different values in the table's order, without the blank."""
        return list(dict.fromkeys(filled(self.values[name]).tolist()))

    @cached_property
    def distinct_counts(self) -> dict[str, int]:
        return {
            name: len(self.distinct(name)) if column.dtype == object else len(np.unique(filled(column)))
            for name, column in self.values.items()
        }

    def for_engine(self, names: Iterable[str] | None = None) -> dict[str, ArrayColumn]:
        return {
            name: ArrayColumn(name, self.values[name]) for name in (self.names if names is None else names)
        }

    @cached_property
    def spelling(self) -> Spelling:
        """Returns the given spelling, except that a word which is one of the categories is no blank."""
        words: set[Cell] = {
            word for name in self.names if self.kind(name) == "category" for word in self.distinct(name)
        }
        blanks = (word for word in self.given_spelling.blanks if words.isdisjoint(blank_spellings([word])))
        return replace(self.given_spelling, blanks=tuple(blanks))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Returns the cells. A column's kind is set wherever a guess would not give the table's values."""
        guessed = [
            self.known.get(name) or Column(name, tuple(cells_of(self.values[name]))) for name in self.names
        ]
        read = type_columns(guessed, self.spelling).columns
        return tuple(
            each if are_equal(read[each.name].values, self.values[each.name]) else self._with_kind_set(each)
            for each in guessed
        )

    def _with_kind_set(self, column: Column) -> Column:
        kind = self.kind(column.name)
        times = zip(column.cells, values_of(self.values[column.name]), strict=True) if kind == "time" else ()
        in_minutes = next(
            (read_time(cell) != time for cell, time in times if time and has_two_readings(cell)), None
        )
        return replace(column, kind=kind, match_case=column.match_case is not False, in_minutes=in_minutes)

    @cached_property
    def typed(self) -> Typed:
        return type_columns(self.columns, self.spelling)

    @cached_property
    def value_bytes(self) -> int:
        """Estimates the values' memory. Text counts only without typed columns, which count their own."""
        texts = (self.values[name] for name in self.names if self.kind(name) == "category" and not self.known)
        text_bytes = sum(sum(map(sys.getsizeof, each)) for each in texts)
        return sum(column.nbytes for column in self.values.values()) + text_bytes

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr([(name, self.kind(name)) for name in self.names]).encode())
        for name in self.names:
            column = self.values[name]
            if self.kind(name) == "category":
                digest.update(repr(column.tolist()).encode())
            else:
                digest.update(is_blank(column).tobytes() + filled(column).tobytes())
        return digest.hexdigest()

    def warm_up(self) -> None:
        """Fills the caches that need a pass over every cell, so that showing the table is quick."""
        for column in self.columns:
            _ = column.nbytes, column.respelt(self.typed.columns[column.name])
        _ = self.fingerprint, self.value_bytes

    def __len__(self) -> int:
        return len(next(iter(self.values.values()), ()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self is other or self.fingerprint == other.fingerprint)

    def __hash__(self) -> int:
        return hash(self.fingerprint)


def _inferred_array(given: Iterable[Any]) -> ValueArray:
    cells = list(given)
    values = [cell if cell == cell else None for cell in cells]  # NaN is not equal to itself
    first = next((cell for cell in (*values, *cells) if cell is not None), "")
    if isinstance(first, timedelta):
        return array_of([None if value is None else value.total_seconds() for value in values], "time")
    has_text = any(isinstance(value, str) for value in (first, *values))
    return array_of(values, "category" if has_text else "date" if isinstance(first, datetime) else "number")
