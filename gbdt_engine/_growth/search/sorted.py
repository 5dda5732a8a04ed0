"""Scores a node's questions from its rows in sorted order. It serves any table and any criterion.

Each number column is sorted once, into a *line* of row indices. A node keeps its own rows of every line,
so one cumulative sum gives Σr on the yes side of every threshold. A column with blanks has two lines:
blanks last (they answer no) and blanks first (they answer yes). Categories are summed one by one.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Integers, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._growth.criteria import NOT_ALLOWED, Criterion
from gbdt_engine._growth.search.fast import SPARE_SUMS, Targets, balances_of, classic_gains, counted_gains
from gbdt_engine._growth.search.group import Candidate, Group, halfway, tie_order
from gbdt_engine._tree import Question

_SMALL_NODE_CELLS = 2048
_BLOCK_CELLS = 32768
_COUNTING = np.arange(1.0, _SMALL_NODE_CELLS + 1)


class _Line(NamedTuple):
    column: int
    blanks_first: bool
    has_repeats: bool  # some neighbours have no threshold between them
    cells: Floats  # by row; a blank is −inf to sort first, NaN to sort last
    order: Indices


class SortedTable:
    def __init__(self, dataset: Dataset, fewest: int) -> None:
        self.fewest = fewest
        self.lines = _sorted_lines(dataset)
        self.line_count = len(self.lines)
        self.line_columns = np.array([line.column for line in self.lines])
        self._all_rows = np.concatenate([line.order for line in self.lines])
        # Large nodes work in these, since fresh memory for every node costs as much as the search itself.
        # A node has a stretch of one chain, and its children share the same stretch of the other.
        self.chains = np.empty((2, len(self._all_rows)), dtype=np.intp)
        self.gains = np.empty(len(self._all_rows))
        # Lines that need a check for repeats come first, so that slices can pick them.
        self.blanks_first_count = sum(line.blanks_first for line in self.lines)
        self.repeating_cells = np.array([line.cells for line in self.lines if line.has_repeats])
        self.repeating_count = len(self.repeating_cells)
        self.line_starts = np.arange(self.repeating_count)[:, None] * dataset.values.shape[1]

        self.categories: list[Question] = []
        codes = []
        for column, feature in enumerate(dataset.features):
            if feature.kind == "category":
                codes.append(dataset.values[column].astype(np.intp) + len(self.categories))
                self.categories += [Question(column, "equals", k) for k in range(len(feature.categories))]
        self.category_columns = np.array([question.column for question in self.categories], np.intp)
        self.category_codes = np.ascontiguousarray(np.transpose(codes))

    def root(self, criterion: Criterion) -> "SortedGroup":
        chain, rows = self._all_rows, criterion.rows
        drawn = chain if np.count_nonzero(rows) == len(rows) else chain.compress(rows[chain])
        return SortedGroup(self, Targets(criterion), drawn)


class SortedGroup(Group):
    """Holds a node's rows in each line's order. Its arrays of gains are in the targets' `gain_unit`."""

    def __init__(
        self, table: SortedTable, targets: Targets, chain: Indices, stretch: tuple[int, int] | None = (0, 0)
    ) -> None:
        self._table = table
        self._targets = targets
        self._chain = chain  # the node's lines, end to end
        self._stretch = stretch  # its children's chain and their place in it; None below a small node
        self.size = len(chain) // table.line_count

    @property
    def _lines(self) -> Indices:
        return self._chain.reshape(-1, self.size)

    @property
    def _gains_by_line(self) -> Floats:
        return self._cut_gains.reshape(-1, self.size)

    def rows(self) -> Indices:
        return self._chain[: self.size]

    def divide(self, yes_rows: Mask, no_rows: Mask) -> tuple["SortedGroup", "SortedGroup"]:
        table, targets, chain = self._table, self._targets, self._chain
        if self._stretch is None or len(chain) <= _BLOCK_CELLS:
            says_yes = yes_rows[chain]  # listing the places first is faster than indexing with a mask
            yes, no = chain[says_yes.nonzero()[0]], chain[(~says_yes).nonzero()[0]]
            return SortedGroup(table, targets, yes, None), SortedGroup(table, targets, no, None)
        (side, first), lines = self._stretch, self._lines
        middle = first + table.line_count * int(np.count_nonzero(yes_rows[lines[0]]))
        yes, no = table.chains[side, first:middle], table.chains[side, middle : first + len(chain)]
        for block in _blocks(lines):
            cells = lines[block].ravel()
            says_yes = yes_rows.take(cells)
            for wanted, child in ((says_yes, yes), (~says_yes, no)):  # mode="raise" would buffer the result
                cells.take(wanted.nonzero()[0], out=child.reshape(len(lines), -1)[block].ravel(), mode="wrap")
        yes_group = SortedGroup(table, targets, yes, (1 - side, first))
        return yes_group, SortedGroup(table, targets, no, (1 - side, middle))

    def scan(self, columns: Mask | None = None) -> float:
        table, targets, count = self._table, self._targets, self.size
        has_covers = targets.criterion.covers is not None
        assert has_covers or columns is None, "only a forest draws columns, and its rows have covers"
        if has_covers or len(self._chain) > _SMALL_NODE_CELLS or table.line_count > SPARE_SUMS:
            gains = self._covered_cut_gains(columns) if has_covers else self._cut_gains_by_blocks()
        else:
            # Here the calls cost more than the arithmetic, and flat arrays are the cheapest. The sums may run
            # on from line to line: a whole line adds n × mean to Σr and n to k, which cancels out.
            counts, balances = _chained_cut_sizes(table.line_count, count, table.fewest)
            sums = np.add.accumulate(targets.units[self._chain])
            gains = classic_gains(sums.astype(float), counts, sums.item(count - 1) / count, balances)
        self._cut_gains = gains  # for the cut after each place in the chain
        if table.repeating_count:
            self._forbid_cuts_between_repeats()
        best_gain: float = gains.item(cut := gains.argmax())
        if has_covers or best_gain <= targets.tolerance:  # else such cuts score 0, and cannot win
            self._forbid_small_sides()
            best_gain = gains.item(cut := gains.argmax())
        self._best_cut = cut
        if table.categories:
            self._category_gains = gains = self._score_categories()
            if columns is not None:
                gains[~columns[table.category_columns]] = NOT_ALLOWED
            best_gain = max(best_gain, gains.item(gains.argmax()))
        self._best_gain = best_gain
        return best_gain * targets.gain_unit

    def _forbid_small_sides(self) -> None:
        gains, fewest = self._gains_by_line, self._table.fewest
        gains[:, : fewest - 1] = gains[:, -fewest:] = NOT_ALLOWED

    def _forbid_cuts_between_repeats(self) -> None:
        table, gains = self._table, self._cut_gains
        cells = table.repeating_cells.take(self._lines[: table.repeating_count] + table.line_starts)
        flat = cells.ravel()
        np.putmask(gains[: flat.size - 1], ~(flat[:-1] < flat[1:]), NOT_ALLOWED)
        for line in range(table.blanks_first_count):
            if cells.item(line, 0) != -np.inf:  # no blank here, so this line only copies its twin
                self._gains_by_line[line] = NOT_ALLOWED

    def _room_for_gains(self) -> Floats:
        size, stretch = len(self._chain), self._stretch
        return np.empty(size) if stretch is None else self._table.gains[stretch[1] : stretch[1] + size]

    def _cut_gains_by_blocks(self) -> Floats:
        lines, count, room = self._lines, self.size, self._room_for_gains()
        gains = room.reshape(lines.shape)
        counts, balances = np.arange(1.0, count + 1), balances_of(count, self._table.fewest)[1:]
        for block in _blocks(lines):
            gains[block] = sums = np.add.accumulate(self._targets.units.take(lines[block]), 1)
            classic_gains(gains[block], counts, sums.item(-1) / count, balances)
        return room

    def _covered_cut_gains(self, columns: Mask | None) -> Floats:
        lines, room, targets = self._lines, self._room_for_gains(), self._targets
        gains = room.reshape(lines.shape)
        if columns is not None:
            room.fill(NOT_ALLOWED)
            wanted = columns[self._table.line_columns].nonzero()[0]
            lines = lines.take(wanted, 0)
        for part in _blocks(lines):
            cells, block = lines[part], part if columns is None else wanted[part]
            sums = np.add.accumulate(targets.units.take(cells, -1), -1)
            if targets.counts is not None:
                gains[block] = counted_gains(sums, np.add.accumulate(targets.counts.take(cells), 1), targets)
                continue
            assert targets.criterion.covers is not None
            ordered = targets.criterion.covers.take(cells)
            # Summed from its own end: subtracting from the total would turn a tiny cover into noise.
            no_cover = np.ones(ordered.shape)  # the last cut has no such side, and is never allowed
            np.add.accumulate(ordered[:, :0:-1], 1, None, no_cover[:, -2::-1])
            gains[block] = self._covered_gains(sums, sums[..., :1, -1:], ordered.cumsum(axis=1), no_cover)
        return room

    def _score_categories(self) -> Floats:
        table, rows, count = self._table, self.rows(), self.size
        codes = table.category_codes.take(rows, axis=0).ravel()
        columns, size = table.category_codes.shape[1], len(table.categories)
        self._category_counts = counts = np.bincount(codes, minlength=size)
        units = self._targets.units.take(rows, -1)
        sums, total = np.zeros((*units.shape[:-1], size), np.int64), np.add.reduce(units, -1, keepdims=True)
        for own_sums, own_units in zip(sums.reshape(-1, size), units.reshape(-1, count), strict=True):
            np.add.at(own_sums, codes, own_units.repeat(columns))
        balances = balances_of(count, table.fewest).take(counts)
        if (covers := self._targets.criterion.covers) is not None:
            own = covers.take(rows)
            yes_cover = np.asarray(np.bincount(codes, own.repeat(columns), size), float)
            gains = self._covered_gains(sums, total, yes_cover, np.maximum(own.sum() - yes_cover, 0))
        else:
            gains = classic_gains(sums.astype(float), counts.astype(float), total.item() / count, balances)
        np.putmask(gains, balances == 0, NOT_ALLOWED)
        return gains

    def _covered_gains(
        self, yes_sums: Integers, total: Integers, yes_cover: Floats, no_cover: Floats
    ) -> Floats:
        criterion, cover = self._targets.criterion, yes_cover.item(0) + no_cover.item(0)
        gains = criterion.score(yes_sums.astype(np.float64), yes_cover)
        gains += criterion.score((total - yes_sums).astype(np.float64), no_cover)
        gains -= criterion.score(total.astype(np.float64), np.array(cover))
        if criterion.least_cover:
            np.putmask(gains, np.minimum(yes_cover, no_cover) < criterion.least_cover, NOT_ALLOWED)
        return gains

    def best(self) -> tuple[Question, float, bool]:
        gains, cut, floor = self._cut_gains, self._best_cut, self._best_gain - self._targets.tolerance
        codes = (self._category_gains >= floor).nonzero()[0][:3].tolist() if self._table.categories else []
        if not codes:  # most often one cut stands alone, which a look at the runner-up shows
            gains[cut] = NOT_ALLOWED
            runner_up, gains[cut] = gains.item(gains.argmax()), self._best_gain
            if runner_up < floor:
                return self._cut_question(int(cut)), self._best_gain * self._targets.gain_unit, False
        cuts = (gains >= floor).nonzero()[0]
        if len(cuts) > 2:  # only the leftmost column's first cuts can win; "is blank?" may precede one
            lines, firsts = np.unique(cuts // self.size, return_index=True)
            columns = self._table.line_columns[lines]
            firsts = firsts[columns == columns.min()]
            cuts = cuts.take(np.append(firsts, firsts + 1), mode="clip")
        tied = [*map(self._cut_candidate, cuts.tolist()), *self._category_candidates(codes)]
        return *min(tied, key=tie_order), len(tied) > 1

    def _cut_candidate(self, cut: int) -> Candidate:
        return Candidate(self._cut_question(cut), self._cut_gains.item(cut) * self._targets.gain_unit)

    def _cut_question(self, cut: int) -> Question:
        chain, count = self._chain, self.size
        index, place = divmod(cut, count)
        column, blanks_first, has_repeats, cells, _ = self._table.lines[index]
        low, high = cells.item(chain.item(cut)), cells.item(chain.item(cut + 1))
        if low == -math.inf:
            return Question(column, "is_blank")
        saw_blank = has_repeats and math.isnan(cells.item(chain.item(cut - place + count - 1)))
        blank_is_yes = blanks_first or (not saw_blank and 2 * (place + 1) > count)
        return Question(column, "at_most", halfway(low, high), blank_is_yes)

    def _category_candidates(self, codes: list[int]) -> list[Candidate]:
        """Where a column has two values left, "= second?" only mirrors "= first?" and is dropped."""
        found: list[Candidate] = []
        previous_column, previous_count = -1, 0
        for code in codes:
            question, count = self._table.categories[code], self._category_counts.item(code)
            if question.column != previous_column or count + previous_count < self.size:
                found.append(Candidate(question, self._category_gains.item(code) * self._targets.gain_unit))
            previous_column, previous_count = question.column, count
        return found


def _blocks(lines: Indices) -> list[slice]:
    """Takes a few lines at a time, so that a large node's working arrays stay in the processor's cache."""
    step = max(1, _BLOCK_CELLS // lines.shape[1])
    return [slice(first, first + step) for first in range(0, len(lines), step)]


@lru_cache(maxsize=256)
def _chained_cut_sizes(line_count: int, count: int, fewest: int) -> tuple[Floats, Floats]:
    """Returns the number of rows before each cut in a small node's chain, and the cut's balance."""
    return _COUNTING[: line_count * count], np.tile(balances_of(count, fewest)[1:], line_count)


def _sorted_lines(dataset: Dataset) -> list[_Line]:
    def line(column: int, cells: Floats, blanks_first: bool = False) -> _Line:
        order = np.argsort(cells)
        ordered = cells[order]
        has_repeats = blanks_first or not np.all(ordered[:-1] < ordered[1:])
        if has_repeats:  # only the stable sort orders equal cells in the same way on every machine
            order = np.argsort(cells, kind="stable")
        return _Line(column, blanks_first, has_repeats, cells, order)

    lines = []
    for column, (feature, cells) in enumerate(zip(dataset.features, dataset.values, strict=True)):
        if feature.kind != "category":
            lines.append(line(column, cells))
            if (blank := np.isnan(cells)).any():
                lines.append(line(column, np.where(blank, -np.inf, cells), blanks_first=True))
    # A table of categories alone still needs one line, to list each node's rows.
    lines = lines or [line(-1, np.zeros(dataset.values.shape[1]))]
    return sorted(lines, key=lambda line: (not line.blanks_first, not line.has_repeats))
