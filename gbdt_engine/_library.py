"""Trees that another library grew: its kinds of question, and its trees played over a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from gbdt_engine._arrays import Floats, Mask, safe_ratio
from gbdt_engine._dataset import Dataset
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._methods.boosting import Boosting
from gbdt_engine._settings import Settings
from gbdt_engine._trace import Trace
from gbdt_engine._trees.tree import Leaves, Question, Tree

_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


def _in_float32(cells: Floats) -> Floats:
    return cells.clip(-_LARGEST_FLOAT32, _LARGEST_FLOAT32).astype(np.float32).astype(np.float64)


class AtMostInFloat32(Question):
    def answers(self, values: Floats) -> Mask:
        cells = _in_float32(values[self.column])
        return ~(cells > self.value) if self.blank_is_yes else cells <= self.value


class BelowInFloat32(Question):
    @property
    def signs(self) -> tuple[str, str]:
        return "<", "≥"

    def answers(self, values: Floats) -> Mask:
        cells = _in_float32(values[self.column])
        return ~(cells >= self.value) if self.blank_is_yes else cells < self.value


class Among(Question):
    """Whether a cell is one of a set of categories."""

    _codes: tuple[int, ...]

    @classmethod
    def of(cls, column: int, codes: Iterable[int]) -> Self:
        """`value` only tells one set from another. It is part of figures' ids, so it must stay short."""
        ordered = tuple(sorted(codes))
        question = cls(column, "equals", abs(hash(ordered)))
        question._codes = ordered
        return question

    @property
    def codes(self) -> tuple[int, ...]:
        return self._codes

    def answers(self, values: Floats) -> Mask:
        return np.isin(values[self.column], self.codes)


@dataclass(frozen=True, eq=False)
class LibraryTree(Tree):
    stored: Floats  # by node: a leaf's value as the library has it
    is_shrunk: bool  # that value has the learning rate in it
    holds_start: bool  # and the start score
    counts: Floats | None  # by node: a leaf's training rows, if the library keeps them

    @property
    def leaf_counts(self) -> Floats | None:
        return self.counts


class LibraryMethod(Boosting):
    """It grows nothing. Its `leaf_values` are what the library's formula makes of the rows at hand."""

    def __init__(
        self,
        loss: Loss,
        settings: Settings,
        library: str,
        curvature: tuple[int, int],
        causes: tuple[str, ...],
    ) -> None:
        super().__init__(loss, settings)
        self.library, self.curvature, self.causes = library, curvature, causes

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        now, (top, bottom) = super().standing(observed, scores), self.curvature
        return now._replace(curvatures=top / bottom * now.curvatures)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        if not now.loss.takes_newton_step:
            return super().leaf_values(leaves, now, k)
        covers = leaves.sums(now.curvatures[:, k]) + self.settings.reg_lambda
        return safe_ratio(leaves.sums(now.residuals[:, k]), covers)


def replayed(
    data: Dataset, method: LibraryMethod, start: Floats, rounds: tuple[tuple[Tree, ...], ...]
) -> Trace:
    ensemble, held_out = Ensemble(method.scoring, start, rounds), np.zeros(len(data.observed), np.bool_)
    scores = list(ensemble.staged_scores(data.values))
    return Trace(data, method, (), held_out, ensemble, scores, [None] * len(scores), "n_estimators")
