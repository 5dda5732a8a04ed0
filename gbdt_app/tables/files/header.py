"""Guesses which row starts a table, and whether that row names the columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

from gbdt_app.tables import limits
from gbdt_app.tables.cells import Cell, as_text, fold
from gbdt_app.tables.column import is_placeholder
from gbdt_app.tables.files.grid import Row
from gbdt_app.tables.notation.dates import read_date
from gbdt_app.tables.notation.numbers import parse_number
from gbdt_app.tables.notation.times import read_time

_SAMPLE_ROWS = 100
_MOST_TITLE_ROWS = 30


def is_value(cell: Cell) -> bool:
    """Tells whether a cell is a number, a date or a time, as opposed to a word."""
    if not isinstance(cell, str):
        return True
    return any(map(str.isdigit, cell)) and (
        parse_number(cell) is not None
        or bool(read_date(cell, "dmy") or read_date(cell, "mdy"))
        or (":" in cell and read_time(cell) is not None)
    )


class Profile:
    """Records what the body of a table looks like, against which its first rows are judged."""

    def __init__(self, rows: Sequence[Row], blanks: frozenset[Cell]) -> None:
        self._rows = rows
        self._blanks = blanks
        sample = rows[:_SAMPLE_ROWS]
        lower = sample[len(sample) // 2 :]  # clear of the titles
        self.width = Counter(row.width for row in reversed(lower)).most_common()[0][0]
        if len(lower) < 3:
            self.width = max(row.width for row in lower)
        self._filled = median_high(row.filled for row in lower)
        self._positions = [
            position
            for position in range(max(len(row.cells) for row in lower))
            if any(row.cell(position) != "" for row in lower)
        ][: limits.MAX_COLUMNS]
        self.typed = [position for position in self._positions if self._holds_values(lower, position)]

    def _holds_values(self, rows: Sequence[Row], position: int) -> bool:
        cells = [row.cell(position) for row in rows if self._has_content(row.cell(position))]
        return bool(cells) and 2 * sum(map(is_value, cells)) >= len(cells)

    def _has_content(self, cell: Cell) -> bool:
        return cell not in self._blanks and not is_placeholder(cell)

    def over_values(self, row: Row) -> tuple[list[Cell], list[Cell]]:
        """Returns a row's cells in the number, date and time columns: first the words, then the values."""
        cells = [cell for position in self.typed if self._has_content(cell := row.cell(position))]
        return [cell for cell in cells if not is_value(cell)], [cell for cell in cells if is_value(cell)]

    def recurring(self, row: Row) -> tuple[int, int]:
        """Returns how many of a row's cells in the text columns recur further down, and out of how many."""
        below = [other for other in self._rows[: 10 * _SAMPLE_ROWS] if other.line > row.line]
        if self.over_values(row)[0]:  # a copy of such a row is the header again, not data
            below = [other for other in below if other.cells != row.cells]
        positions = [at for at in self._positions if at not in self.typed and row.cell(at) != ""]
        keys = {at: fold(as_text(row.cell(at))) for at in positions}
        found = sum(any(fold(as_text(other.cell(at))) == keys[at] for other in below) for at in positions)
        return found, len(positions)

    def _is_all_words(self, row: Row) -> bool:
        words, values = self.over_values(row)
        return bool(words) and not values

    def _is_title(self, row: Row) -> bool:
        if row.filled == 1:
            # A lone name over the second of two columns follows an unnamed index.
            return self._filled > 2 or (self._filled == 2 and row.cell(self._positions[0]) != "")
        if row.width < self.width - 1:
            return True
        return row.filled * 2 <= self._filled and not self._is_all_words(row) and not self.over_values(row)[1]

    def first_row(self) -> int:
        """Returns the index of the header, or of the first data row if there is none."""
        top = self._rows[: min(_MOST_TITLE_ROWS, len(self._rows) - 1)]
        comments = next((index for index, row in enumerate(top) if not _is_comment(row)), 0)
        if (
            comments
            and self._is_all_words(names := top[comments])
            and not (self._is_title(names) or self.recurring(names)[0])
        ):
            return comments
        start = next((index for index, row in enumerate(top) if not self._is_title(row)), 0)
        for index, row in enumerate(top[start + 1 :], start + 1):
            above = top[start:index]
            fits_better = self._fit(row) > max(map(self._fit, above))
            if self.typed:
                set_apart = above[-1].line + 1 < row.line == self._rows[index + 1].line - 1
                is_new = all(other.cells != row.cells for other in above) and 2 * index < len(self._rows)
                named = self._is_all_words(row) and row.filled >= self._filled - 1
                if named and (fits_better or (set_apart and is_new)) and not self.recurring(row)[0]:
                    start = index
            elif fits_better and above[-1].filled < row.filled - 1 and not self.recurring(row)[0]:
                start = index
        # A lone number is a title, such as a year, only over a header.
        if start and not self.is_header(self._rows[start])[0]:
            while start and self._is_sparse_data(top[start - 1], self._rows[start]):
                start -= 1
        return start

    def _is_sparse_data(self, row: Row, below: Row) -> bool:
        words, values = self.over_values(row)
        fits = row.width == self.width and row.line + 1 == below.line
        return fits and not words and bool(values or self.recurring(row)[0])

    def _fit(self, row: Row) -> tuple[int, int]:
        return -abs(row.width - self.width), row.filled

    def is_header(self, row: Row) -> tuple[bool, bool]:
        """Returns whether the row names the columns, and whether that guess is beyond doubt."""
        words, values = self.over_values(row)
        recurring, texts = self.recurring(row)
        if values and not recurring and _are_numbered_names(values, row):
            below = next((other for other in self._rows if other.line > row.line), row)
            if below is row or not _are_numbered_names(self.over_values(below)[1], below):
                return True, False
        if not words and values:
            return False, True
        if not words:
            header = 2 * recurring < max(1, texts)
            return header, header and not recurring
        # One word among values, in a row like the others, is a typo.
        if len(words) == 1 and (len(values) > 1 or recurring == texts > 0):
            return False, False
        return True, not values

    def is_units(self, row: Row, sparse: bool) -> bool:
        words, values = self.over_values(row)
        bracketed = all(as_text(word)[0] in "([（" for word in words)
        dashes = sum(row.cell(position) in ("-", "–", "—") for position in self.typed)
        enough = len(words) + dashes > 1 or (
            len(words) == 1 and (bracketed or (row.filled == 1 and not sparse))
        )
        enough = enough or (dashes == row.filled and not sparse)
        has_digits = any(as_text(word)[0].isdigit() for word in words)
        return enough and not values and not has_digits and not self.recurring(row)[0]


def _is_comment(row: Row) -> bool:
    first = as_text(row.cells[0])
    return first.startswith("#") and first != "#"  # alone, it heads a column of row numbers


def _are_numbered_names(values: Sequence[Cell], row: Row) -> bool:
    """Recognises years, numbered questions beside named columns, and the 0, 1, 2 that pandas writes."""
    numbers = [int(text) for text in map(as_text, values) if text.isdecimal() and len(text) < 5]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if len(numbers) < len(values) or len(steps) != 1 or min(steps) <= 0:
        return False
    if 1900 <= numbers[0] <= 2100 and min(steps) <= 10:
        return True
    return len(numbers) > 2 and (len(numbers) < row.filled or (numbers[0] == 0 and steps == {1}))
