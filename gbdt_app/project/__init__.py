"""A project is a table with every choice about its model. Pages edit it, and files and links carry it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import numpy as np

from gbdt_app import progress
from gbdt_app.project import limits
from gbdt_app.project.roles import identifier_columns
from gbdt_app.project.targets import affirmed_class
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, array_of, cells_of, filled, values_of
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import ArrayColumn, Dataset, Floats, ForcedSplit, Kind, Trace, begin, prepare, train

Cell = float | str | None  # a date is its ISO text, and a time its seconds


@dataclass(frozen=True)
class Project:
    table: Table
    target: str
    settings: Settings = field(default_factory=Settings)
    left_out: tuple[str, ...] = ()
    forced: tuple[ForcedSplit, ...] = ()
    new_row: tuple[tuple[str, Cell], ...] = ()  # by column name; a column not named takes a typical value

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(name for name in self.table.names if name != self.target and name not in self.left_out)

    @property
    def target_column(self) -> ValueArray:
        """Returns the target's values. Times become classes, under the names that the table shows."""
        column = self.table.values[self.target]
        if self.table.kind(self.target) != "time":
            return column
        return array_of([cell or None for cell in cells_of(column)], "category")

    def dataset(self) -> Dataset:
        """Raises InputError when the table cannot be trained on."""
        if self.target not in self.table.names:
            raise InputError("unknown_column", column=self.target, columns=self.table.names)
        limits.check_classes(self.target, target := self.target_column, self.settings)
        columns = self.table.for_engine(self.features) | {self.target: ArrayColumn(self.target, target)}
        return prepare(columns, self.target, self.settings)

    def checked_dataset(self) -> Dataset:
        """Raises every InputError that training would, at little of its cost."""
        data = self.dataset()
        limits.check_work(data, self.settings)
        begin(data, self.settings)
        return data

    def train(self) -> Trace:
        return fitted(self.checked_dataset(), self.settings, self.forced)

    def new_values(self, data: Dataset) -> Floats:
        """Returns the new row as a model of this table takes it."""
        row = {name: array_of([cell], self.table.kind(name)) for name, cell in self.new_cells().items()}
        return data.encode(Table(row).for_engine())

    def new_cells(self) -> dict[str, Cell]:
        """Returns the row to predict, with a cell for every feature."""
        given = dict(self.new_row)
        return {
            name: given[name] if name in given and _suits(given[name], kind) else self._typical(name)
            for name, kind in ((name, self.table.kind(name)) for name in self.features)
        }

    def _typical(self, name: str) -> Cell:
        """Returns the commonest category, or the median number, date or time, or None if most are blank."""
        column = filled(self.table.values[name])
        if 2 * len(column) < len(self.table) or not len(column):
            return None
        if self.table.kind(name) == "category":
            return str(Counter(column.tolist()).most_common(1)[0][0])
        place = (len(column) - 1) // 2
        [middle] = values_of(np.partition(column, place)[[place]])
        return str(middle.isoformat()) if self.table.kind(name) == "date" else float(middle)

    def with_settings(self, **changes: Any) -> "Project":
        return replace(self, settings=replace(self.settings, **changes))

    def with_target(self, target: str) -> "Project":
        """Choices that only made sense for the old target are reset, and an identifier is not learnt from."""
        left_out = [name for name in self.left_out if name != target]
        found = (note.details["column"] for note in identifier_columns(self.table, target, left_out))
        if self.target in found:
            left_out.append(self.target)
        return replace(self, target=target, left_out=tuple(left_out)).with_settings(
            task=None, positive_class=affirmed_class(self.table, target), base_prediction=None, loss=None
        )


def fitted(data: Dataset, settings: Settings, forced: tuple[ForcedSplit, ...] = ()) -> Trace:
    return train(data, settings, forced, lambda done: progress.report(done / settings.n_estimators))


def read_moment(text: str) -> datetime | None:
    """Parses an ISO date as tables hold them: to the second, with no time zone. Returns None otherwise."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?", text):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _suits(cell: Cell, kind: Kind) -> bool:
    if cell is None:
        return True
    if kind == "date":
        return isinstance(cell, str) and read_moment(cell) is not None
    return isinstance(cell, str) == (kind == "category")
