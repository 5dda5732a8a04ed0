"""Which rows are on show, and what they are called."""

from collections.abc import Sequence

import numpy as np

from gbdt_app.lesson.maths.missing import require
from gbdt_engine._inspect import Floats, Indices, Trace

ROWS_ON_SCREEN = 10
MOST_TOKENS = 30


class Rows:
    """A row is counted from 0 among those that have a target. Its `id` is its number in the table."""

    def __init__(self, trace: Trace, followed: int | None) -> None:
        self._data = trace.data
        self.count = len(trace.data.observed)
        self.are_tokens = self.count <= MOST_TOKENS  # on the stage; more rows become dots and bands
        self.followed = followed
        # The row whose arithmetic is written out.
        self.example = int(np.argmin(trace.held_out)) if followed is None else followed
        self.followed_values: Floats | None = None if followed is None else trace.data.values[:, [followed]]

    def id(self, row: int) -> str:
        return str(self._data.row_numbers[row])

    def find(self, id: str) -> int:
        """Raises NotInModel if no row with a target has that number."""
        found = np.flatnonzero(self._data.row_numbers == int(id))
        require(len(found))
        return int(found[0])

    def listed(self, rows: Sequence[int] | Indices, most: int = 8) -> list[str]:
        if len(rows) <= most + 1:
            return [f"#{self.id(row)}" for row in rows]
        return [*self.listed(rows[:most], most), "…"]

    def on_show(self, most: int = ROWS_ON_SCREEN, example: int | None = None) -> Indices:
        """Returns all the rows, or an even spread that includes the example."""
        if self.count <= most:
            return np.arange(self.count)
        rows = np.linspace(0, self.count - 1, most - 2).round().astype(np.intp)
        example = self.example if example is None else example
        rows[np.abs(rows - example).argmin()] = example
        return rows
