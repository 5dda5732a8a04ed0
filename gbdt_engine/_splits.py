"""Scoring every question that a node could ask. The engine's speed lives here alone.

Each number column is sorted once, into a *line* of row indices. A node keeps its own rows of every line,
so one cumulative sum gives Σr on the yes side of every threshold. A column with blanks has two lines:
blanks last (they answer no) and blanks first (they answer yes). Categories are summed by `bincount`.
"""

from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._losses import safe_ratio
from gbdt_engine._settings import Settings
from gbdt_engine._tree import Question

NOT_ALLOWED = -np.inf
_NO_GAINS = np.empty(0)
_EXACT = Context(prec=40)


class Scan(NamedTuple):
    """The gain of every question at one node."""

    best_gain: float
    lines: Indices  # lines × rows
    cut_gains: Floats  # for the cut after each place in `lines`
    category_gains: Floats
    category_counts: Indices


class Candidate(NamedTuple):
    question: Question
    gain: float


class _Line(NamedTuple):
    column: int
    blanks_first: bool
    has_repeats: bool  # some neighbours have no threshold between them
    cells: Floats  # by row; a blank is −inf to sort first, NaN to sort last
    order: Indices


def similarity(residual_sum: Floats, cover: Floats, reg_lambda: float) -> Floats:
    """(Σr)² / (Σh + λ). With h = 1 and λ = 0 it is the classic (Σr)²/n."""
    return safe_ratio(residual_sum**2, cover + reg_lambda)


def halfway(low: float, high: float) -> float:
    """In decimal arithmetic, so that 0.1 and 0.2 give 0.15."""
    middle = float(_EXACT.divide(_EXACT.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    return middle + 0.0 if middle < high else low


class Splitter:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._values = dataset.values
        self._settings = settings
        self._weighs_curvature = settings.method == "xgboost"
        row_count = dataset.values.shape[1]
        self._counts = np.arange(1.0, row_count + 1)
        self._inverses = np.concatenate([[0.0], 1 / self._counts])

        self._lines = _sorted_lines(dataset)
        self._all_rows = np.array([line.order for line in self._lines])
        # Lines that need a check for repeats come first, so that slices can pick them.
        self._blanks_first_count = sum(line.blanks_first for line in self._lines)
        self._repeating_cells = np.array([line.cells for line in self._lines if line.has_repeats])
        self._line_starts = np.arange(len(self._repeating_cells))[:, None] * row_count

        self._categories: list[Question] = []
        codes = []
        for column, feature in enumerate(dataset.features):
            if feature.kind == "category":
                codes.append(dataset.values[column].astype(np.intp) + len(self._categories))
                self._categories += [Question(column, "equals", k) for k in range(len(feature.categories))]
        self._category_codes = np.ascontiguousarray(np.transpose(codes))

    def lines_of(self, rows: Mask) -> Indices:
        return self._all_rows if rows.all() else self._keep(self._all_rows, rows.take(self._all_rows))

    def divide(self, lines: Indices, question: Question) -> tuple[Indices, Indices]:
        says_yes = question.answers(self._values).take(lines)
        return self._keep(lines, says_yes), self._keep(lines, ~says_yes)

    @staticmethod
    def _keep(lines: Indices, wanted: Mask) -> Indices:
        return lines.compress(wanted.ravel()).reshape(len(lines), -1)

    def scan(self, lines: Indices, residuals: Floats, curvatures: Floats) -> Scan:
        cut_gains = self._cut_gains(lines, residuals, curvatures)
        best = cut_gains.item(cut_gains.argmax())
        if not self._categories:
            return Scan(best, lines, cut_gains, _NO_GAINS, lines)
        category_gains, counts = self._category_gains(lines[0], residuals, curvatures)
        best = max(best, category_gains.item(category_gains.argmax()))
        return Scan(best, lines, cut_gains, category_gains, counts)

    def _cut_gains(self, lines: Indices, residuals: Floats, curvatures: Floats) -> Floats:
        count = lines.shape[1]
        gains = residuals.take(lines)
        np.add.accumulate(gains, axis=1, out=gains)
        total = gains.item(count - 1)
        if self._weighs_curvature:
            ordered = curvatures.take(lines)
            # Summed from its own end: subtracting from the total would turn a tiny cover into noise.
            no_cover = np.zeros_like(ordered)
            no_cover[:, :-1] = ordered[:, :0:-1].cumsum(axis=1)[:, ::-1]
            gains = self._xgboost_gains(gains, total, ordered.cumsum(axis=1), no_cover)
        else:
            # The drop in squared error, rearranged: (Σr − k × mean)² × (1/k + 1/(n − k)) for k yes rows.
            gains -= self._counts[:count] * (total / count)
            gains *= gains
            gains *= self._inverses[1 : count + 1] + self._inverses[count - 1 :: -1]

        fewest = self._settings.min_samples_leaf
        gains[:, max(count - fewest, 0) :] = NOT_ALLOWED
        if fewest > 1:
            gains[:, : fewest - 1] = NOT_ALLOWED
        if repeating := len(self._repeating_cells):
            cells = self._repeating_cells.take(lines[:repeating] + self._line_starts)
            flat = cells.ravel()
            np.putmask(gains.ravel()[: flat.size - 1], ~(flat[:-1] < flat[1:]), NOT_ALLOWED)
            for line in range(self._blanks_first_count):
                if cells.item(line, 0) != -np.inf:  # no blank here, so this line only copies its twin
                    gains[line] = NOT_ALLOWED
        return gains

    def _category_gains(self, rows: Indices, residuals: Floats, curvatures: Floats) -> tuple[Floats, Indices]:
        codes = self._category_codes.take(rows, axis=0).ravel()
        count, columns, size = len(rows), self._category_codes.shape[1], len(self._categories)
        own_residuals = residuals.take(rows)
        total = float(np.add.reduce(own_residuals))
        counts = np.bincount(codes, minlength=size)
        sums = np.asarray(np.bincount(codes, own_residuals.repeat(columns), size), dtype=np.float64)
        others = count - counts
        if self._weighs_curvature:
            own = curvatures.take(rows)
            covers = np.asarray(np.bincount(codes, own.repeat(columns), size), dtype=np.float64)
            gains = self._xgboost_gains(sums, total, covers, np.maximum(own.sum() - covers, 0))
        else:
            gains = sums - counts * (total / count)
            gains *= gains
            gains *= self._inverses.take(counts) + self._inverses.take(others)
        np.putmask(gains, np.minimum(counts, others) < self._settings.min_samples_leaf, NOT_ALLOWED)
        return gains, counts

    def _xgboost_gains(self, yes_sum: Floats, total: float, yes_cover: Floats, no_cover: Floats) -> Floats:
        reg_lambda = self._settings.reg_lambda
        parent = similarity(np.array(total), np.array(yes_cover.item(0) + no_cover.item(0)), reg_lambda)
        gains = similarity(yes_sum, yes_cover, reg_lambda) + similarity(total - yes_sum, no_cover, reg_lambda)
        gains -= parent
        # A sum such as 0.09 + 0.21 may fall a hair short of the 0.3 that it is on paper.
        least_cover = self._settings.min_child_weight * (1 - 1e-12)
        np.putmask(gains, np.minimum(yes_cover, no_cover) < least_cover, NOT_ALLOWED)
        return gains

    def best(self, scan: Scan, tolerance: float) -> tuple[Candidate, bool]:
        """The winning question, and whether another one tied with it."""
        floor = scan.best_gain - tolerance
        cuts = (scan.cut_gains >= floor).ravel().nonzero()[0]
        categories = (scan.category_gains >= floor).nonzero()[0][:3].tolist() if self._categories else []
        tied = self._category_candidates(scan, categories) if categories else []
        is_tie = len(tied) + len(cuts) > 1
        if len(cuts) > 1:  # only the leftmost column's first cuts can win; "is blank?" may precede one
            lines, firsts = np.unique(cuts // scan.lines.shape[1], return_index=True)
            columns = np.array([self._lines[line].column for line in lines.tolist()])
            firsts = firsts[columns == columns.min()]
            cuts = cuts.take(np.append(firsts, firsts + 1), mode="clip")
        tied += [self._cut_candidate(scan, cut) for cut in cuts.tolist()]
        return (min(tied, key=tie_order) if is_tie else tied[0]), is_tie

    def candidates(
        self, scan: Scan, *, floor: float = NOT_ALLOWED, most: int | None = None
    ) -> list[Candidate]:
        """The allowed questions above a gain, in tie order. With `most`, the best so many of each sort."""
        cuts = _leading(scan.cut_gains.ravel(), floor, most)
        found = [self._cut_candidate(scan, cut) for cut in cuts]
        found += self._category_candidates(scan, _leading(scan.category_gains, floor, most))
        return sorted(found, key=tie_order)

    def column_candidates(self, scan: Scan, column: int) -> list[Candidate]:
        """Every allowed question about one column, in tie order."""
        own_lines = np.array([line.column == column for line in self._lines])
        own_categories = np.array([question.column == column for question in self._categories])
        return self.candidates(
            scan._replace(
                cut_gains=np.where(own_lines[:, None], scan.cut_gains, NOT_ALLOWED),
                category_gains=np.where(own_categories, scan.category_gains, NOT_ALLOWED),
            )
        )

    def _cut_candidate(self, scan: Scan, cut: int) -> Candidate:
        count = scan.lines.shape[1]
        index, place = divmod(cut, count)
        column, blanks_first, _, cells, _ = self._lines[index]
        low, high = cells.item(scan.lines.item(cut)), cells.item(scan.lines.item(cut + 1))
        gain = scan.cut_gains.item(cut)
        if low == -np.inf:
            return Candidate(Question(column, "is_blank"), gain)
        last = cells.item(scan.lines.item(index, count - 1))
        saw_no_blank = last == last
        blank_is_yes = blanks_first or (saw_no_blank and 2 * (place + 1) > count)
        return Candidate(Question(column, "at_most", halfway(low, high), blank_is_yes), gain)

    def _category_candidates(self, scan: Scan, codes: list[int]) -> list[Candidate]:
        """Where a column has two values left, "= second?" only mirrors "= first?" and is dropped."""
        found: list[Candidate] = []
        previous_column, previous_count = -1, 0
        for code in codes:
            question, count = self._categories[code], scan.category_counts.item(code)
            if question.column != previous_column or count + previous_count < scan.lines.shape[1]:
                found.append(Candidate(question, scan.category_gains.item(code)))
            previous_column, previous_count = question.column, count
        return found


def tie_order(candidate: Candidate) -> tuple[int, bool, float, bool]:
    """Leftmost column; smallest threshold or first category; blanks on the no side first."""
    question = candidate.question
    return question.column, question.test == "is_blank", question.value, question.blank_is_yes


def _leading(gains: Floats, floor: float, most: int | None) -> list[int]:
    places = np.flatnonzero(gains > floor)
    if most is not None and len(places) > most:
        places = np.sort(places[np.argsort(-gains[places], kind="stable")[:most]])
    return [int(place) for place in places]


def _sorted_lines(dataset: Dataset) -> list[_Line]:
    def line(column: int, cells: Floats, blanks_first: bool = False) -> _Line:
        order = np.argsort(cells, kind="stable")
        ordered = cells[order]
        return _Line(
            column, blanks_first, blanks_first or not np.all(ordered[:-1] < ordered[1:]), cells, order
        )

    lines = []
    for column, (feature, cells) in enumerate(zip(dataset.features, dataset.values, strict=True)):
        if feature.kind != "category":
            lines.append(line(column, cells))
            if (blank := np.isnan(cells)).any():
                lines.append(line(column, np.where(blank, -np.inf, cells), blanks_first=True))
    # A table of categories alone still needs one line, to list each node's rows.
    lines = lines or [line(-1, np.zeros(dataset.values.shape[1]))]
    return sorted(lines, key=lambda line: (not line.blanks_first, not line.has_repeats))
