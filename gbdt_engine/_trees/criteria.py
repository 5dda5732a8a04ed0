"""What makes a split good. A criterion holds what one tree is to fit."""

import math
from typing import Literal

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask, safe_ratio
from gbdt_engine._trees.tree import Split

TIE_TOLERANCE = 1e-12  # × the tree's Σr², so that the rule has no units
NOT_ALLOWED = -math.inf  # the gain of a question that may not be asked

StopReason = Literal[
    "leaf_cap", "depth", "too_few_rows", "equal_residuals", "no_question", "no_gain", "pruned"
]


class Criterion:
    """Least squares: a group scores (Σr)²/n, and a split gains the drop in squared error.

    In general a row has a *pull* and a *cover*, here r and 1, and a group scores (Σpull)² / (Σcover + λ).
    """

    covers: Floats | None = None  # None when every row covers 1, which the fast searches exploit
    reg_lambda = 0.0
    least_cover = 0.0  # of a child

    def __init__(self, residuals: Floats, rows: Mask) -> None:
        self.residuals = residuals
        self.rows = rows
        self.pulls = pulls = residuals * rows
        self.squared_pulls = float(np.add.reduce(pulls * pulls))
        self.tolerance = TIE_TOLERANCE * self.squared_pulls
        self.sure_gain = self.tolerance  # a greater gain meets no objection

    def score(self, pull: Floats, cover: Floats) -> Floats:
        return safe_ratio(pull**2, cover + self.reg_lambda)

    def sums(self, rows: Indices) -> tuple[float, float, float]:
        """A group's pull, its cover and its score."""
        pull = self.pulls[rows].sum()
        cover = len(rows) if self.covers is None else self.covers[rows].sum()
        return float(pull), float(cover), float(self.score(np.array(pull), np.array(cover)))

    def gain(self, rows: Indices, says_yes: Mask) -> float:
        """Both children's scores minus the parent's."""
        return self.sums(rows[says_yes])[2] + self.sums(rows[~says_yes])[2] - self.sums(rows)[2]

    def objection(self, gain: float, residuals: Floats) -> StopReason | None:
        """Why a leaf with this best gain must stay a leaf. A gain of 0 is no reason, which XOR needs."""
        if not np.count_nonzero(residuals != residuals[0]):
            return "equal_residuals"
        return "no_question" if gain == NOT_ALLOWED else None

    def pruned(self, splits: list[Split]) -> list[Split]:
        """A grown tree's splits, with any that are undone marked so."""
        return splits


class Weighted(Criterion):
    """Least squares in which a row of weight w counts as w rows."""

    def __init__(self, residuals: Floats, weights: Floats) -> None:
        super().__init__(residuals * weights, weights > 0)
        self.residuals, self.covers = residuals, weights
        self.sure_gain = self.tolerance = TIE_TOLERANCE * float(self.pulls @ residuals)
