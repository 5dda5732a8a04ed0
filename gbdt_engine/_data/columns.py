"""A column as a caller hands it over. The app's are numpy arrays, and `frames.py` has those of pandas."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._errors import InputError

Kind = Literal["number", "category", "date", "time"]
_NUMBER = re.compile(r"\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)\s*", re.ASCII | re.IGNORECASE)


class InputColumn(ABC):
    name: Hashable

    @property
    @abstractmethod
    def kind(self) -> Kind: ...

    @property
    @abstractmethod
    def factorized(self) -> tuple[Indices, list[Any]]:
        """Returns each row's place in a list of the different cells, and that list in the table's order.

        Every sort of blank is None in the list.
        """

    @abstractmethod
    def numbers(self, kind: Kind) -> Floats:
        """Reads the cells as numbers, dates or times, with NaN for a blank. Refuses any other cell."""

    @abstractmethod
    def take(self, rows: Indices) -> "InputColumn": ...

    @abstractmethod
    def cell(self, row: int) -> Any: ...

    @property
    def distinct(self) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(self.factorized[1]))

    @property
    def is_blank(self) -> Mask:
        places, cells = self.factorized
        return np.array([cell is None for cell in cells], dtype=np.bool_)[places]

    def refuse_first(self, code: str, is_faulty: Mask) -> None:
        if is_faulty.any():
            row = int(np.argmax(is_faulty))
            raise InputError(code, column=self.name, row=row + 1, value=str(self.cell(row)))


@dataclass(eq=False)
class ArrayColumn(InputColumn):
    """Holds floats, datetime64, timedelta64, or objects that are text or None."""

    name: Hashable
    array: NDArray[Any]

    @property
    def kind(self) -> Kind:
        return kind_of(self.array)

    @cached_property
    def factorized(self) -> tuple[Indices, list[Any]]:
        cells = self.array.astype(object)
        if self.kind != "category":
            cells[np.isnan(self.array)] = None
        listed = cells.tolist()
        places = {cell: place for place, cell in enumerate(dict.fromkeys(listed))}
        distinct = [None if isinstance(cell, str) and not cell.strip() else cell for cell in places]
        return np.fromiter(map(places.__getitem__, listed), np.intp, len(listed)), distinct

    def numbers(self, kind: Kind) -> Floats:
        if self.kind in ("date", "time"):
            since = self.array - np.datetime64(0, "s") if self.kind == "date" else self.array
            return np.asarray(since / np.timedelta64(1, "s"))
        numbers = self.array
        if self.kind == "category":  # the reader has asked for a regression on it
            places, cells = self.factorized
            distinct = [float(cell) if _NUMBER.fullmatch(cell or "") else np.nan for cell in cells]
            numbers = np.array(distinct)[places]
            self.refuse_first("not_a_number", np.isnan(numbers) & ~self.is_blank)
        self.refuse_first("not_finite", np.isinf(numbers))
        return numbers

    def take(self, rows: Indices) -> "ArrayColumn":
        return ArrayColumn(self.name, self.array[rows])

    def cell(self, row: int) -> Any:
        return self.array[row]


def kind_of(array: NDArray[Any]) -> Kind:
    kinds: dict[str, Kind] = {"O": "category", "M": "date", "m": "time"}
    return kinds.get(array.dtype.kind, "number")
