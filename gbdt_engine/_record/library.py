"""Replays another library's trees over a table, with that library's own kinds of question."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from gbdt_engine._arrays import Floats, Mask, safe_ratio
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._methods.boosting import Boosting
from gbdt_engine._record.trace import Trace
from gbdt_engine._settings import Settings
from gbdt_engine._tree import Leaves, Question, Tree

_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)
_ROUNDOFF_32, _ROUNDOFF_64 = 2.0**-24, 2.0**-53  # the largest relative error of one rounding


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
    """Asks whether a cell is one of a set of categories."""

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
    holds_start: bool  # that value has the start score in it
    counts: Floats | None  # by node: a leaf's training rows, if the library keeps them

    @property
    def leaf_counts(self) -> Floats | None:
        return self.counts


@dataclass(eq=False)
class LibraryMethod(Boosting):
    """This method grows nothing. Its `leaf_values` apply the library's formula to the rows at hand."""

    loss: Loss
    settings: Settings
    library: str
    hessian: tuple[int, int]  # the fraction by which the library multiplies h
    options: Mapping[str, float]  # the training options that can take a leaf away from that formula
    caveats: frozenset[str]  # what the model leaves unknown, by the names of the lesson's messages
    in_float32: frozenset[str]  # which of "targets", "scores" and "gradients" training keeps in 32 bits

    def __post_init__(self) -> None:
        super().__init__(self.loss, self.settings)

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        now, (top, bottom) = super().standing(observed, scores), self.hessian
        return now._replace(hessians=top / bottom * now.hessians)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        if not now.loss.takes_newton_step:
            return super().leaf_values(leaves, now, k)
        covers = leaves.sums(now.hessians[:, k]) + self.settings.reg_lambda
        return safe_ratio(leaves.sums(now.residuals[:, k]), covers)

    def as_trained(self, observed: Floats, scores: list[Floats]) -> Standing:
        """Returns the standing at the last of these scores, with y and F rounded as the library does.

        Rounding errors in F add up over the rounds. A bound on them would grow large enough to hide real
        differences, so the additions are repeated in 32 bits instead.
        """
        now = scores[-1]
        if "scores" in self.in_float32:
            now = scores[0].astype(np.float32)
            for before, after in pairwise(scores):
                now += (after - before).astype(np.float32)
        return self.standing(
            _in_float32(observed) if "targets" in self.in_float32 else observed, now.astype(np.float64)
        )

    def rounding_errors(self, now: Standing, done: int, k: int) -> tuple[Floats, Floats]:
        """Returns each row's bounds on the rounding errors that `as_trained` leaves in y − p or r, and h."""
        in_scores, in_gradients = (
            _ROUNDOFF_32 if name in self.in_float32 else _ROUNDOFF_64 for name in ("scores", "gradients")
        )
        sizes = np.abs((now.residuals if now.loss.takes_newton_step else now.gaps)[:, k])
        hessians, largest = now.hessians[:, k], float(np.abs(now.scores).max())
        # In 64 bits, each round rounds F once in the library and once here. Taking the start out of a
        # stored value does too, and dividing by the learning rate enlarges that error.
        in_p = hessians * _ROUNDOFF_64 * largest * 2 * (done + 1 + 1 / self.settings.learning_rate)
        in_h = 3 * in_gradients * hessians  # from 1 − p and two products
        if now.loss.has_bounded_residuals:
            # A probability takes an exponential, a sum over the classes and a division. Its score may be
            # off by two units in the last place, since the library's logarithm of the start is not numpy's.
            steps = now.scores.shape[1] + 3
            in_p += in_scores * (steps * now.predictions[:, k] + 4 * (1 + largest) * hessians)
            in_h += 2 * in_p
        # The libraries get one child's sums by subtraction, which brings in the error of the whole table's.
        return (
            in_p + 2 * in_gradients * sizes + _ROUNDOFF_64 * sizes.sum(),
            in_h + _ROUNDOFF_64 * hessians.sum(),
        )


def replayed(
    data: Dataset, method: LibraryMethod, start: Floats, rounds: tuple[tuple[Tree, ...], ...]
) -> Trace:
    ensemble, held_out = Ensemble(method.scoring, start, rounds), np.zeros(len(data.observed), np.bool_)
    scores = list(ensemble.staged_scores(data.values))
    return Trace(data, method, (), held_out, ensemble, scores, [None] * len(scores), "n_estimators")
