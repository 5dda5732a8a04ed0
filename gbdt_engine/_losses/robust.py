"""Regression losses that an outlier cannot drag far. With d = y − F, a tree fits d's sign or a clipped d."""

from copy import copy
from typing import Self

import numpy as np

from gbdt_engine._arrays import Floats
from gbdt_engine._losses.loss import Standing
from gbdt_engine._losses.squared_error import SquaredError
from gbdt_engine._tree import Leaves


class _Robust(SquaredError):
    reported_factor = 1.0
    takes_newton_step = False
    gradient_is_gap = False

    @property
    def level(self) -> float:
        """Returns the quantile of a group's rows that is taken as its constant."""
        return 0.5

    def best_constant(self, observed: Floats) -> Floats:
        return np.asarray(np.quantile(observed, self.level, axis=0))

    def gaps(self, observed: Floats, predictions: Floats) -> Floats:
        """Returns y − p with float noise set to 0, since its sign would count as a whole miss."""
        gaps = observed - predictions
        return np.where(np.abs(gaps) <= self.noise, 0.0, gaps)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        return leaves.each(lambda rows: quantile(now.gaps[rows, k], self.level))


class AbsoluteError(_Robust):
    """The loss is |d|."""

    name = "absolute_error"

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        return np.asarray(np.abs(self.gaps(observed, scores))[..., 0])

    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        return np.asarray(np.sign(self.gaps(observed, scores)))


class Quantile(_Robust):
    """A prediction that is too low costs alpha a unit, and one that is too high 1 − alpha."""

    name = "quantile"

    @property
    def level(self) -> float:
        return self.alpha

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        return np.abs(self.negative_gradient(observed, scores, scores) * self.gaps(observed, scores))[..., 0]

    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        gaps = self.gaps(observed, scores)
        return np.asarray(self.alpha * (gaps > 0) + (self.alpha - 1) * (gaps < 0))


class Huber(_Robust):
    """The loss is ½d² up to δ, and a straight line beyond."""

    name = "huber"
    delta: Floats | float = np.inf

    def at(self, observed: Floats, scores: Floats) -> Self:
        """δ is the `alpha` quantile of the training rows' |d|."""
        now, sizes = copy(self), np.abs(self.gaps(observed, scores))[..., self.training, :]
        now.delta = np.quantile(sizes, self.alpha, axis=-2, keepdims=True)
        return now

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        size = np.abs(self.gaps(observed, scores))
        within = np.minimum(size, self.delta)
        return np.asarray((within * (size - within / 2))[..., 0])

    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        return self.gaps(observed, scores).clip(-self.delta, self.delta)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        """Takes one step from the median towards the least loss (Friedman, 2001)."""
        medians, delta = super().leaf_values(leaves, now, k), np.ravel(self.delta)[0]
        clipped = (now.gaps[:, k] - medians[leaves.of_row]).clip(-delta, delta)
        return medians + leaves.sums(clipped) / np.maximum(leaves.sums(np.ones_like(clipped)), 1)


def quantile(values: Floats, level: float) -> float:
    """Returns what `np.quantile` does, without its overhead: the sorted value at place level × (n − 1)."""
    ordered = np.sort(values)
    below, share = divmod(level * (len(values) - 1), 1)
    low, high = ordered[int(below)], ordered[min(int(below) + 1, len(values) - 1)]
    return float(low + share * (high - low))
