"""Scores a node's questions from a histogram of distinct values, for repetitive tables of unweighted rows.

Every distinct value has a *slot*: column by column, the blank first and then the values in order. The yes
side of any question is a stretch of slots, so one cumulative sum gives them all. Only the smaller child is
tallied; the larger is its parent minus that. Nothing is binned, so the winner is the plain search's.
"""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from gbdt_engine._arrays import Indices, Integers, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._growth.criteria import NOT_ALLOWED, Criterion
from gbdt_engine._growth.search.fast import SMALL_NODE, Targets, balances_of, classic_gains, small_balances_of
from gbdt_engine._growth.search.group import Group, halfway
from gbdt_engine._tree import Question, Test

# A question's column and test, and the slots that answer yes: after the first number, up to the second.
_Stretch = tuple[int, Test, int, int]


class TalliedTable:
    def __init__(self, dataset: Dataset, fewest: int) -> None:
        self.fewest = fewest
        self.slot_values = [np.nan]  # slot 0 stays empty, for the first stretch to start from
        self.blank_slots: list[int] = []
        self.stretches: list[_Stretch] = []  # in tie order
        self._slots = np.empty(dataset.values.shape[::-1], dtype=np.intp)  # rows × columns
        for column, (feature, cells) in enumerate(zip(dataset.features, dataset.values, strict=True)):
            blank, is_blank = len(self.slot_values), np.isnan(cells)
            values = np.unique(cells[~is_blank])
            has_blanks = bool(is_blank.any())
            self._slots[:, column] = np.where(is_blank, blank, blank + 1 + values.searchsorted(cells))
            self.blank_slots.append(blank)
            self.slot_values += [np.nan, *values.tolist()]
            own = range(blank + 1, len(self.slot_values))
            if feature.kind == "category":
                self.stretches += [(column, "equals", slot - 1, slot) for slot in own]
                continue
            starts = [blank, blank - 1] if has_blanks else [blank]  # blanks answer no, then yes
            self.stretches += [(column, "at_most", start, slot) for slot in own for start in starts]
            if has_blanks:
                self.stretches.append((column, "is_blank", blank - 1, blank))

        # A tally has two halves, row counts and then Σr, so that one numpy call serves both.
        self.half = len(self.slot_values)
        _, _, before, last = zip(*self.stretches, strict=True)
        whole_first_column = 0, int(self._slots[:, 0].max())
        ends = np.column_stack([[before, last], whole_first_column])
        self._before, self._last = np.hstack([ends[:, :-1], ends + self.half])
        self._all_counts = np.bincount(self._slots.ravel(), minlength=2 * self.half)

    def root(self, criterion: Criterion) -> "TalliedGroup":
        rows, targets = criterion.rows, Targets(criterion)
        listed = rows.nonzero()[0]
        drawn = None if len(listed) == len(rows) else rows
        return TalliedGroup((self, targets, drawn), rows, len(listed), *self.tally(listed, targets))

    def tally(self, rows: Indices, targets: Targets) -> tuple[Integers, Integers]:
        """Returns running row counts by slot, and one array of the yes sides' counts, their Σr and all Σr."""
        if len(rows) == len(self._slots):
            slots, units, tally = self._slots.ravel(), targets.units, self._all_counts.astype(np.int64)
        else:
            slots, units = self._slots.take(rows, 0).ravel(), targets.units[rows]
            tally = np.asarray(np.bincount(slots, None, 2 * self.half), np.int64)
        np.add.at(tally[self.half :], slots, units.repeat(len(self.blank_slots)))
        np.add.accumulate(tally, 0, None, tally)  # Σr may wrap around, which leaves its differences exact
        return tally[: self.half], tally[self._last] - tally[self._before]


# What all the nodes of one tree share. The mask holds the drawn rows, unless all are drawn.
_Fit = tuple[TalliedTable, Targets, Mask | None]


class TalliedGroup(Group):
    """Holds a node's rows as a tally by slot. Its array of gains is in the targets' `gain_unit`."""

    def __init__(self, fit: _Fit, rows: Mask, size: int, rows_up_to: Integers, yes_sides: Integers) -> None:
        self._fit = fit
        self._rows = rows
        self.size = size
        self._rows_up_to = rows_up_to  # by slot; each earlier column counts every row once
        self._yes_sides = yes_sides

    def rows(self) -> Indices:
        return self._rows.nonzero()[0]

    def divide(self, yes_rows: Mask, no_rows: Mask) -> tuple["TalliedGroup", "TalliedGroup"]:
        table, targets, drawn = fit = self._fit
        smaller, larger = (yes_rows, no_rows) if drawn is None else (yes_rows & drawn, no_rows & drawn)
        listed = smaller.nonzero()[0]
        if no_is_smaller := 2 * len(listed) > self.size:
            smaller, larger, listed = larger, smaller, larger.nonzero()[0]
        rows_up_to, yes_sides = table.tally(listed, targets)
        tallied = TalliedGroup(fit, smaller, len(listed), rows_up_to, yes_sides)
        rows_up_to, yes_sides = self._rows_up_to - rows_up_to, self._yes_sides - yes_sides
        rest = TalliedGroup(fit, larger, self.size - len(listed), rows_up_to, yes_sides)
        return (rest, tallied) if no_is_smaller else (tallied, rest)

    def scan(self, columns: Mask | None = None) -> float:
        assert columns is None, "only a forest draws columns, and its rows have covers"
        table, targets, _ = self._fit
        questions = len(table.stretches)
        by_count = (small_balances_of if self.size <= SMALL_NODE else balances_of)(self.size, table.fewest)
        sides, balances = self._yes_sides.astype(float), by_count[self._yes_sides[:questions]]
        gains = classic_gains(sides[questions:-1], sides[:questions], sides.item(-1) / self.size, balances)
        best_gain: float = gains.item(gains.argmax())
        if best_gain <= targets.tolerance:
            # A question that is not allowed scores 0, which matters only when 0 could win.
            np.putmask(gains, balances == 0, NOT_ALLOWED)
            best_gain = gains.item(gains.argmax())
        self._gains, self._best_gain = gains, best_gain
        return best_gain * targets.gain_unit

    def best(self) -> tuple[Question, float, bool]:
        table, targets, _ = self._fit
        stretches, rows_up_to = table.stretches, self._rows_up_to.data
        winner = None
        for place in (self._gains >= self._best_gain - targets.tolerance).nonzero()[0].tolist():
            last = stretches[place][3]
            if rows_up_to[last] == rows_up_to[last - 1]:
                continue  # no row here has this value
            if question := self._question(stretches[place], rows_up_to):
                if winner:
                    return *winner, True
                winner = question, self._gains.item(place) * targets.gain_unit
        assert winner, "the best stretch, or one with the same rows, is a question"
        return *winner, False

    def _question(self, stretch: _Stretch, rows_up_to: Sequence[int]) -> Question | None:
        """Returns None where, among this node's rows, the stretch only repeats or mirrors another."""
        column, test, before, last = stretch
        if test == "is_blank":
            return Question(column, test)
        table, earlier = self._fit[0], column * self.size
        so_far = rows_up_to[last] - earlier  # rows with a blank, this value or an earlier one
        if test == "equals":
            is_last = so_far == self.size
            if is_last and rows_up_to[bisect_right(rows_up_to, earlier)] == rows_up_to[before]:
                return None  # the second of two values
            return Question(column, test, int(table.slot_values[last]))
        blank = table.blank_slots[column]
        saw_blank, takes_blanks = rows_up_to[blank] > earlier, before < blank
        if so_far == self.size or (takes_blanks and not saw_blank):
            return None
        following = bisect_right(rows_up_to, rows_up_to[last], last)
        threshold = halfway(table.slot_values[last], table.slot_values[following])
        return Question(column, test, threshold, takes_blanks if saw_blank else 2 * so_far > self.size)
