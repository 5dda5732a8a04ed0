"""XGBoost's variant (Chen and Guestrin, 2016): the same loop, with h and λ in the gain and the leaf."""

import numpy as np

from gbdt_engine._arrays import SMALLEST_DENOMINATOR, Floats, Mask, safe_ratio
from gbdt_engine._growth.criteria import Criterion, StopReason
from gbdt_engine._losses import Standing
from gbdt_engine._methods.boosting import Boosting
from gbdt_engine._settings import LossName, Settings
from gbdt_engine._tree import Leaves, Split, children_of


class XGBoost(Boosting):
    @classmethod
    def takes(cls, loss: LossName, is_default: bool) -> bool:
        return is_default

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        now = super().standing(observed, scores)
        return now._replace(hessians=self.loss.hessian_factor * now.hessians)

    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Criterion:
        return Similarity(now.residuals[:, k], now.hessians[:, k], np.asarray(rows, np.bool_), self.settings)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        """γ = Σr / (Σh + λ)"""
        covers = leaves.sums(now.hessians[:, k])
        return safe_ratio(leaves.sums(now.residuals[:, k]), covers + self.settings.reg_lambda)


class Similarity(Criterion):
    """A row covers its hessian h, so a group scores (Σr)² / (Σh + λ)."""

    def __init__(self, residuals: Floats, hessians: Floats, rows: Mask, settings: Settings) -> None:
        super().__init__(residuals, rows)
        self.covers = np.ascontiguousarray(hessians)
        self.reg_lambda = settings.reg_lambda
        # A sum such as 0.09 + 0.21 may fall a hair short of the 0.3 that it is on paper.
        self.least_cover = settings.min_child_weight * (1 - 1e-12)
        self._gamma = settings.gamma
        # The gains, and their float noise, grow as the cover shrinks.
        mean_cover = float((self.covers[rows].sum() + self.reg_lambda) / rows.sum())
        self.tolerance /= min(1.0, max(mean_cover, SMALLEST_DENOMINATOR))
        self.sure_gain = np.inf  # rows with equal residuals and unequal covers can show a gain

    def objection(self, gain: float, residuals: Floats) -> StopReason | None:
        return super().objection(gain, residuals) or ("no_gain" if gain <= self.tolerance else None)

    def pruned(self, splits: list[Split]) -> list[Split]:
        """Undoes, from the bottom up, each split that gains less than gamma and has none left below it."""
        marked, still_split = splits.copy(), set[int]()
        for number, split in reversed(list(enumerate(splits))):
            is_weak = split.gain < self._gamma - self.tolerance and not split.forced
            if is_weak and still_split.isdisjoint(children_of(number)):
                marked[number] = split._replace(pruned=True)
            else:
                still_split.add(split.node)
        return marked
