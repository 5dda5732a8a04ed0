"""What a workbook holds: which rounds, which rows, and whether a spreadsheet can take them."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from gbdt_app.exports.workbook.formulas import clean_digits
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.project import Project
from gbdt_engine import InputError
from gbdt_engine._inspect import Floats, label_text

MAX_ROW_STEPS = 30_000  # rows × trees; each takes about nine formulas
USUAL_ROW_STEPS = 6_000  # the limit when the reader names no rounds
MAX_TABLE_CELLS = 200_000

_LONGEST_TEXT = 32_767
_SMALLEST_NUMBER, _LARGEST_NUMBER = 1e-307, 1e307


def brief_rounds(lesson: Lesson) -> list[int]:
    """Returns the rounds that get a sheet of their own when the reader names none."""
    return lesson.outline.default_rounds(
        lambda rounds: len(rounds) * lesson.data.observed.size <= USUAL_ROW_STEPS
    )


class Plan:
    """The rounds and values that go into a workbook. Its rows are the model's, and then the new row."""

    def __init__(self, project: Project, lesson: Lesson, rounds: Sequence[int] | None) -> None:
        self.lesson = lesson
        self.trace = trace = lesson.trace
        self.data, self.has_held_out = trace.data, bool(trace.held_out.any())
        self.row_count, self.output_count = trace.data.observed.shape
        self.picked = brief_rounds(lesson) if rounds is None else sorted(set(rounds))
        self._check_size()
        needed = range(1, self.picked[-1] + 1)
        self.skipped = sorted(set(needed) - set(self.picked))
        self.unreached = list(range(needed.stop, len(trace.rounds) + 1))
        budget = USUAL_ROW_STEPS if rounds is None else MAX_ROW_STEPS
        self.carried_live = bool(self.skipped) and len(needed) * self.data.observed.size <= budget
        self.written = list(needed) if self.carried_live else self.picked
        most_rounds = min(len(trace.rounds), self.affordable_rounds)
        self.could_hold_more = rounds is None and len(self.written) < most_rounds

        self.new_cells = project.new_cells()
        new_values = project.new_values(trace.data)
        self.values: Floats = np.hstack([trace.data.values, new_values])
        self._check_values()
        self._new_scores = list(islice(trace.ensemble.staged_scores(new_values), needed.stop))
        self.clean_digits = clean_digits(trace)

    def scores(self, rounds_done: int) -> Floats:
        return np.vstack([self.trace.scores[rounds_done], self._new_scores[rounds_done]])

    @property
    def affordable_rounds(self) -> int:
        return MAX_ROW_STEPS // self.data.observed.size

    def _check_size(self) -> None:
        most_rows = min(MAX_ROW_STEPS // self.output_count, MAX_TABLE_CELLS // (len(self.data.features) + 1))
        if self.row_count > most_rows:
            raise InputError("workbook_too_many_rows", rows=self.row_count, limit=most_rows)
        if len(self.picked) > self.affordable_rounds:
            raise InputError("workbook_too_many_rounds", rows=self.row_count, limit=self.affordable_rounds)

    def _check_values(self) -> None:
        columns = [(self.data.target, self.data.classes, self.data.observed)]
        for feature, cells in zip(self.data.features, self.values, strict=True):
            columns.append((feature.name, feature.categories, cells))
        for name, labels, numbers in columns:
            sizes = np.abs(numbers[numbers != 0])
            is_long = any(len(label_text(label)) > _LONGEST_TEXT for label in labels)
            if is_long or ((sizes < _SMALLEST_NUMBER) | (sizes > _LARGEST_NUMBER)).any():
                raise InputError("workbook_unfit_value", column=name, longest=_LONGEST_TEXT)
