"""Finds a node's best question by trying every one. The fast searches must agree with this."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._growth.criteria import NOT_ALLOWED, Criterion
from gbdt_engine._growth.search.group import Candidate, Group, halfway
from gbdt_engine._settings import Settings
from gbdt_engine._tree import Question


class Options(NamedTuple):
    """One column's allowed questions, in the order that breaks ties."""

    gains: Floats
    lows: Floats  # a category, or the value below a threshold, or NaN for "is blank?"
    highs: Floats  # the value above a threshold
    blank_is_yes: Mask


class PlainGroup(Group):
    """A method that tries only some of the questions subclasses this, and overrides `options`."""

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        round_number: int,
        criterion: Criterion,
        rows: Mask,
        columns: Mask | None = None,
    ) -> None:
        self.data, self.settings, self.round_number = data, settings, round_number
        self._criterion, self._columns = criterion, columns
        self._rows = np.flatnonzero(rows & criterion.rows)
        self.size = len(self._rows)
        self._by_column: dict[int, Options] = {}

    def rows(self) -> Indices:
        return self._rows

    def divide(self, yes_rows: Mask, no_rows: Mask) -> tuple[Self, Self]:
        child = partial(type(self), self.data, self.settings, self.round_number, self._criterion)
        return child(yes_rows), child(no_rows)

    def scan(self, columns: Mask | None = None) -> float:
        self._columns = columns
        return max(float(options.gains.max(initial=NOT_ALLOWED)) for options in self._options.values())

    def best(self) -> tuple[Question, float, bool]:
        floor, (winner, *others) = self.scan(self._columns) - self._criterion.tolerance, self.ranked(2)
        return *winner, any(other.gain >= floor for other in others)

    def ranked(self, most: int) -> list[Candidate]:
        """Returns up to `most` questions, best first. Those that tie come in the order that breaks ties."""
        waiting = {column: options.gains.copy() for column, options in self._options.items()}
        found: list[Candidate] = []
        while (
            len(found) < most
            and (top := max(g.max(initial=NOT_ALLOWED) for g in waiting.values())) > NOT_ALLOWED
        ):
            for column, gains in waiting.items():
                tied = np.flatnonzero(gains >= top - self._criterion.tolerance)
                found += [self._candidate(column, place) for place in tied[: most - len(found)]]
                gains[tied] = NOT_ALLOWED
        return found

    def candidates(self, column: int, most: int | None = None) -> Iterator[Candidate]:
        """Yields a column's questions in order. Past `most`, it yields each run's best, to keep the peak."""
        options, places = self._tried(column), []
        lines = [np.arange(len(options.gains))]
        if np.isnan(self.data.values[column, self._rows]).any():  # each way for blanks is a line of its own
            ways = np.where(np.isnan(options.lows), 2, options.blank_is_yes)
            lines = [np.flatnonzero(ways == way) for way in np.unique(ways)]
        run = -(-len(options.gains) // most) if most and len(options.gains) else 1
        for line in lines:
            runs = np.append(options.gains[line], [NOT_ALLOWED] * (-len(line) % run)).reshape(-1, run)
            places += line[runs.argmax(axis=1) + run * np.arange(len(runs))].tolist()
        return (self._candidate(column, place) for place in sorted(places))

    def _candidate(self, column: int, place: int) -> Candidate:
        gain, low, high, blank_is_yes = [part.item(place) for part in self._tried(column)]
        if self.data.features[column].kind == "category":
            return Candidate(Question(column, "equals", int(low)), gain)
        if math.isnan(low):
            return Candidate(Question(column, "is_blank"), gain)
        return Candidate(Question(column, "at_most", halfway(low, high), bool(blank_is_yes)), gain)

    @property
    def _options(self) -> dict[int, Options]:
        columns = range(len(self.data.features))
        return {each: self._tried(each) for each in columns if self._columns is None or self._columns[each]}

    def _tried(self, column: int) -> Options:
        if column not in self._by_column:
            self._by_column[column] = self.options(column)
        return self._by_column[column]

    @cached_property
    def _amounts(self) -> NDArray[np.longdouble]:
        # A row brings a count, a cover and its pulls. Long floats keep a sum's noise below a tie's width.
        criterion, ones = self._criterion, np.ones(self.size)
        covers = ones if criterion.covers is None else criterion.covers[self._rows]
        return np.column_stack([ones, covers, criterion.pulls[..., self._rows].T]).astype(np.longdouble)

    def options(self, column: int) -> Options:
        """Scores every question on one column. An override must answer alike in the fit and the replay."""
        amounts, parent_score = self._amounts, self._criterion.score_of(self._rows)

        # Add the rows up for the blanks, for each distinct value, and for all the values below and above it.
        criterion, cells = self._criterion, self.data.values[column, self._rows]
        is_blank = np.isnan(cells)
        order = np.argsort(cells)[: self.size - is_blank.sum()]  # blanks sort last
        values, firsts = np.unique(cells[order], return_index=True)
        blanks, own = amounts[is_blank].sum(axis=0), np.add.reduceat(amounts.take(order, axis=0), firsts)
        below, above = np.zeros_like(own), np.zeros_like(own)
        below[1:], above[:-1] = own[:-1].cumsum(axis=0), own[:0:-1].cumsum(axis=0)[::-1]

        # Each question puts some of those sums on its yes side and the rest on its no side.
        if self.data.features[column].kind == "category":
            asked = slice(1 if len(values) == 2 else None)  # of two values, the second only mirrors the first
            yes, no, lows, highs = own[asked], (below + above)[asked], values[asked], values[asked]
            blank_is_yes = np.zeros(len(lows), dtype=np.bool_)
        elif not is_blank.any():
            yes, no, lows, highs = below[1:], above[:-1], values[:-1], values[1:]
            blank_is_yes = yes[:, 0] > no[:, 0]  # a blank in a new row follows the larger child
        else:  # each threshold with blanks on the no side and then on the yes side; last, "is blank?"
            blank_is_yes = np.arange(2 * len(values[1:]) + 1) % 2 == 1
            moved = np.outer(blank_is_yes[:-1], blanks)
            yes = np.vstack([below[1:].repeat(2, axis=0) + moved, blanks])
            no = np.vstack([above[:-1].repeat(2, axis=0) + (blanks - moved), own.sum(axis=0)])
            lows, highs = (np.append(ends.repeat(2), np.nan) for ends in (values[:-1], values[1:]))

        pulls = slice(2, None) if criterion.pulls.ndim > 1 else 2
        (yes_count, yes_cover, yes_pull), (no_count, no_cover, no_pull) = (
            (sums[0], sums[1], sums[pulls]) for sums in (yes.T.astype(float), no.T.astype(float))
        )
        gains = criterion.score(yes_pull, yes_cover) + criterion.score(no_pull, no_cover) - parent_score
        allowed = np.minimum(yes_count, no_count) >= self.settings.min_samples_leaf
        allowed &= np.minimum(yes_cover, no_cover) >= criterion.least_cover
        return Options(gains[allowed], lows[allowed], highs[allowed], blank_is_yes[allowed])
