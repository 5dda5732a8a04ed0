"""A table as a value: typed columns that never change once the table exists."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal

import pandas as pd

Kind = Literal["number", "category", "date"]
KINDS: tuple[Kind, ...] = ("number", "category", "date")
DTYPES: dict[Kind, str] = {"number": "float64", "category": "str", "date": "datetime64[s]"}


class Table:
    """`frame` has unique text names, a default index and only the dtypes above. Never change it."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[Any]]) -> "Table":
        """A table from clean Python values: numbers, text or datetimes, with None for a blank."""
        frame = pd.DataFrame({name: pd.Series(list(values)) for name, values in columns.items()})
        return cls(frame.astype({name: DTYPES[_kind_of(frame[name])] for name in columns}))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def kind(self, name: str) -> Kind:
        return _kind_of(self.frame[name])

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

    def __len__(self) -> int:
        return len(self.frame)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self is other or self.fingerprint == other.fingerprint)

    def __hash__(self) -> int:
        return hash(self.fingerprint)


def _kind_of(column: "pd.Series[Any]") -> Kind:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(column) else "category"
