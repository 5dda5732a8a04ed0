"""A table as a value. Its cells are as they were typed, and its frame is a reading of them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from gbdt_app.tables.cells import Cell, blank_spellings
from gbdt_app.tables.column import Column
from gbdt_app.tables.columns import Typed, type_columns
from gbdt_app.tables.spelling import PLAIN, Spelling
from gbdt_app.tables.times import has_two_readings, read_time
from gbdt_app.tables.values import DTYPES, cells_of, kind_of, series_of, values_of
from gbdt_engine._inspect import Kind


class Table:
    """Never changed once it exists. Tables are equal when their values are, however those were spelt."""

    def __init__(
        self, frame: pd.DataFrame, columns: Sequence[Column] = (), spelling: Spelling = PLAIN
    ) -> None:
        """`frame` has unique text names, a default index and `DTYPES`. `columns` may lack some or all."""
        self.frame, self.known, self.given_spelling = frame, {each.name: each for each in columns}, spelling

    @classmethod
    def read(cls, columns: Sequence[Column], spelling: Spelling = PLAIN) -> "Table":
        typed = type_columns(columns, spelling)
        table = cls(
            pd.DataFrame({name: each.values for name, each in typed.columns.items()}), columns, spelling
        )
        vars(table).update(columns=tuple(columns), spelling=spelling, typed=typed)
        return table

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[Any]]) -> "Table":
        """A table from clean Python values: numbers, text, datetimes or timedeltas, with None for a blank."""
        given = {name: pd.Series(list(values)) for name, values in columns.items()}
        typed = {name: each.astype(DTYPES[kind_of(each)]) for name, each in given.items()}
        return cls(
            pd.DataFrame({name: series_of(values_of(each), kind_of(each)) for name, each in typed.items()})
        )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def kind(self, name: str) -> Kind:
        return kind_of(self.frame[name])

    @cached_property
    def spelling(self) -> Spelling:
        """A word that the table has as a category does not mean blank."""
        words: set[Cell] = {
            word for name in self.names if self.kind(name) == "category" for word in self.frame[name].dropna()
        }
        blanks = (word for word in self.given_spelling.blanks if words.isdisjoint(blank_spellings([word])))
        return replace(self.given_spelling, blanks=tuple(blanks))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Where a guess from the cells would not give the frame's values, the column is told what it is."""
        guessed = [
            self.known.get(name) or Column(name, tuple(cells_of(self.frame[name]))) for name in self.names
        ]
        read = type_columns(guessed, self.spelling).columns
        return tuple(
            each if read[each.name].values.equals(self.frame[each.name]) else self._told(each)
            for each in guessed
        )

    def _told(self, column: Column) -> Column:
        kind = self.kind(column.name)
        times = zip(column.cells, values_of(self.frame[column.name]), strict=True) if kind == "time" else ()
        in_minutes = next(
            (read_time(cell) != time for cell, time in times if time and has_two_readings(cell)), None
        )
        return replace(column, kind=kind, match_case=column.match_case is not False, in_minutes=in_minutes)

    @cached_property
    def typed(self) -> Typed:
        return type_columns(self.columns, self.spelling)

    @cached_property
    def frame_bytes(self) -> int:
        """A column's text is counted with the column, if it has one."""
        return int(self.frame.memory_usage(deep=not self.known).sum())

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr([(name, self.kind(name)) for name in self.names]).encode())
        for name in self.names:
            column = self.frame[name]
            if self.kind(name) == "category":
                digest.update(repr(column.tolist()).encode())
            else:
                digest.update(column.isna().to_numpy().tobytes() + column.dropna().to_numpy().tobytes())
        return digest.hexdigest()

    def warm_up(self) -> None:
        """Works out now, and keeps, what showing it will ask of every cell."""
        for column in self.columns:
            _ = column.nbytes, column.respelt(self.typed.columns[column.name])
        _ = self.fingerprint, self.frame_bytes

    def __len__(self) -> int:
        return len(self.frame)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self is other or self.fingerprint == other.fingerprint)

    def __hash__(self) -> int:
        return hash(self.fingerprint)
