"""Hand-sized tables in the manner of a project's: its columns, and its kinds of values."""

import math
from collections import Counter
from string import ascii_uppercase
from typing import Any

import numpy as np

from gbdt_app.lesson.rows import ROWS_ON_SCREEN
from gbdt_app.project import Project
from gbdt_app.project.roles import why_identifier
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, array_of, filled, is_blank, ranks, values_of
from gbdt_engine._inspect import Dataset, Floats, Indices, Trace, kind_of

_ROWS = (7, 8, 9)
_MOST_COLUMNS = 4
_MOST_CLASSES = 3
_MOST_CATEGORIES = 3
_MOST_CODES = 12
_BLUR = 0.3  # how far a value may stray from its source row's, as a share of the column's rows


def is_hand_sized(data: Dataset) -> bool:
    is_small = data.table_rows <= ROWS_ON_SCREEN and len(data.features) <= _MOST_COLUMNS
    return is_small and len(data.classes) <= _MOST_CLASSES and not np.isnan(data.values).any()


class SimilarTables:
    """Each row is a blurred copy of a real one, so columns still say something about the target."""

    def __init__(self, project: Project, trace: Trace) -> None:
        data, gains = trace.data, trace.importances()
        table = {**project.table.values, project.target: project.target_column}
        self._values = {name: column[data.row_numbers - 1] for name, column in table.items()}
        names = [str(data.features[column].name) for column in np.argsort(-gains, kind="stable")]
        counts = Table(self._values).distinct_counts
        chosen = [name for name in names if counts[name] > 1][:_MOST_COLUMNS]
        blurred = [name for name in project.features if name in chosen]
        if not data.classes:
            blurred.append(project.target)
        self._columns = {name: _ColumnSampler(self._values[name]) for name in blurred}
        for name in blurred:
            if project.table.kind(name) == "category" and why_identifier(project.table, name):
                self._columns[name].hide_categories()
        self._target = project.target
        self._labels = values_of(self._values[self._target])
        self._kinds = {name: kind_of(self._values[name]) for name in (*blurred, self._target)}
        commonest = np.argsort(-np.bincount(data.class_of_row), kind="stable")[:_MOST_CLASSES]
        self._groups = [np.flatnonzero(data.class_of_row == k) for k in commonest] if data.classes else []

    def table(self, random: np.random.RandomState) -> Table:
        rows = self._source_rows(random, random.choice(_ROWS))
        cells = {name: column.near(rows, random) for name, column in self._columns.items()}
        cells.setdefault(self._target, [self._labels[row] for row in rows])
        return Table({name: array_of(cells[name], self._kinds[name]) for name in cells})

    def _source_rows(self, random: np.random.RandomState, count: int) -> Indices:
        """Draws the rows to copy, with at least two of each of the commonest classes."""
        if not self._groups:
            return random.randint(len(self._labels), size=count)
        classes = [*range(len(self._groups))] * 2
        classes += random.randint(len(self._groups), size=count - len(classes)).tolist()
        return random.permutation([random.choice(self._groups[k]) for k in classes])


class _ColumnSampler:
    """Draws values whose ranks in a column are near those of given rows."""

    def __init__(self, cells: ValueArray) -> None:
        is_used = ~is_blank(cells)
        if cells.dtype == object:
            commonest = dict(Counter(filled(cells).tolist()).most_common(_MOST_CATEGORIES))
            is_used = np.array([cell in commonest for cell in cells])
        known = cells[is_used]
        self._sorted = values_of(np.sort(known))
        self._ranks = np.full(len(cells), np.nan)
        self._ranks[is_used] = (ranks(known) - 0.5) / len(known)
        is_code = len(set(self._sorted)) <= min(_MOST_CODES, len(known) / 2)
        self._decimals = _decimals(known) if cells.dtype == float and not is_code else None

    def hide_categories(self) -> None:
        """A name or an e-mail address cannot be blurred, so a letter takes its place."""
        letters = dict(zip(dict.fromkeys(self._sorted), ascii_uppercase, strict=False))
        self._sorted = [letters[each] for each in self._sorted]

    def near(self, rows: Indices, random: np.random.RandomState) -> list[Any]:
        places = np.where(np.isnan(self._ranks[rows]), random.random(len(rows)), self._ranks[rows])
        places = 1 - np.abs(1 - (places + random.normal(0, _BLUR, len(rows))) % 2)  # folded back into 0 to 1
        if self._decimals is None:
            return [
                self._sorted[min(int(rank * len(self._sorted)), len(self._sorted) - 1)] for rank in places
            ]
        between = np.interp(places, np.linspace(0, 1, len(self._sorted)), self._sorted)
        return [round(value, self._decimals) + 0.0 for value in between.tolist()]


def _decimals(numbers: Floats) -> int:
    """Returns enough decimals for ten to a hundred steps across the bulk of a column."""
    spread = float(np.ptp(np.quantile(numbers, [0.1, 0.9])) or np.ptp(numbers) or 1)
    decimals = 1 - math.floor(math.log10(spread))
    return min(decimals, 0) if (numbers == numbers.round()).all() else decimals
