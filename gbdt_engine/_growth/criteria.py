"""A criterion holds what one tree is to fit, and says how good a split is."""

import math
from typing import Literal

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask, safe_ratio
from gbdt_engine._tree import Split

TIE_TOLERANCE = 1e-12  # × the tree's Σr², so that the rule has no units
NOT_ALLOWED = -math.inf  # the gain of a question that may not be asked

StopReason = Literal[
    "leaf_cap", "depth", "too_few_rows", "equal_residuals", "no_question", "no_gain", "pruned"
]


class Criterion:
    """Least squares: a group scores (Σr)²/n, and a split gains the drop in squared error.

    In general a row has a *pull* and a *cover*, here r and 1, and a group scores (Σpull)² / (Σcover + λ).
    Where a row pulls in several ways at once, the pulls have a first axis for those.
    """

    covers: Floats | None = None  # None when every row covers 1, which the fast searches exploit
    reg_lambda = 0.0
    least_cover = 0.0  # the least cover that a child may have

    def __init__(self, residuals: Floats, rows: Mask) -> None:
        self.residuals = residuals
        self.rows = rows
        self.pulls = pulls = residuals * rows
        self.squared_pulls = float(np.add.reduce(pulls * pulls))
        self.tolerance = TIE_TOLERANCE * self.squared_pulls
        self.sure_gain = self.tolerance  # a greater gain meets no objection

    def score(self, pull: Floats, cover: Floats) -> Floats:
        return safe_ratio(self.summed(pull**2), cover + self.reg_lambda if self.reg_lambda else cover)

    def summed(self, squares: Floats) -> Floats:
        """Sums over the classes' axis, in a criterion whose pulls have one."""
        return squares

    def score_of(self, rows: Indices) -> float:
        cover = len(rows) if self.covers is None else self.covers[rows].sum()
        return float(self.score(np.array(self.pulls[..., rows].sum(axis=-1)), np.array(cover)))

    def gain(self, rows: Indices, says_yes: Mask) -> float:
        """Returns both children's scores minus the parent's."""
        return self.score_of(rows[says_yes]) + self.score_of(rows[~says_yes]) - self.score_of(rows)

    def objection(self, gain: float, residuals: Floats) -> StopReason | None:
        """Returns why a leaf with this best gain cannot split, if so. A gain of 0 may split, for XOR."""
        if not np.count_nonzero(residuals != residuals[0]):
            return "equal_residuals"
        return "no_question" if gain == NOT_ALLOWED else None

    def pruned(self, splits: list[Split]) -> list[Split]:
        """Returns a grown tree's splits, with any that are undone marked so."""
        return splits


class Weighted(Criterion):
    """Least squares in which a row of weight w counts as w rows."""

    def __init__(self, residuals: Floats, weights: Floats) -> None:
        super().__init__(residuals * weights, weights > 0)
        self.residuals, self.covers, self.weights = residuals, weights, weights
        self.sure_gain = self.tolerance = TIE_TOLERANCE * float(self.pulls @ residuals)

    @property
    def counts_rows(self) -> bool:
        """Tells whether the weights could be bootstrap counts: whole, and of no more rows than there are."""
        weights = self.weights
        return bool(
            1 < weights.sum() <= len(weights) and np.array_equal(weights.round().clip(self.rows), weights)
        )


class Gini(Weighted):
    """A split gains the drop in weight × Gini impurity: least squares, summed over the classes' 0/1 columns.

    Its `residuals` are the places of the rows' classes.
    """

    def __init__(self, observed: Floats, weights: Floats, rows: Mask) -> None:
        self.columns = observed.T if observed.shape[1] > 1 else np.vstack([1 - observed.T, observed.T])
        self.residuals = np.arange(len(self.columns), dtype=np.float64) @ self.columns
        self.rows, self.covers, self.weights = rows, weights, weights
        # Two classes' columns mirror each other, so one of them is scored twice.
        self.pulls = (self.columns if len(self.columns) > 2 else self.columns[1]) * weights
        self.squared_pulls = float(weights @ weights)
        self.sure_gain = self.tolerance = TIE_TOLERANCE * float(weights.sum())

    def summed(self, squares: Floats) -> Floats:
        return np.asarray(squares.sum(axis=0) if self.pulls.ndim > 1 else 2 * squares)


class LeastError(Gini):
    """A split gains the drop in misclassified weight, as in many textbooks. It needs the plain search."""

    def __init__(self, observed: Floats, weights: Floats, rows: Mask) -> None:
        super().__init__(observed, weights, rows)
        self.pulls = self.columns * weights

    def score(self, pull: Floats, cover: Floats) -> Floats:
        return np.asarray(pull.max(axis=0))
