"""e^(−yF) for two classes, with y = ±1. It is the loss that AdaBoost lowers."""

import numpy as np

from gbdt_engine._arrays import Floats
from gbdt_engine._losses.log_loss import LogLoss

_LARGEST_POWER = 320.0  # its square still fits a float, and training stops as diverged before this


class Exponential(LogLoss):
    """The score is half the log-odds."""

    name = "exponential"
    has_bounded_residuals = False
    gradient_is_gap = False

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        return np.abs(self.negative_gradient(observed, scores, scores))[..., 0]

    def best_constant(self, observed: Floats) -> Floats:
        return super().best_constant(observed) / 2

    def link(self, scores: Floats) -> Floats:
        return super().link(2 * scores)

    def score_of(self, prediction: float) -> float:
        return super().score_of(prediction) / 2

    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        signs = 2 * observed - 1
        return np.asarray(signs * np.exp(np.minimum(-signs * scores, _LARGEST_POWER)))

    def curvatures(self, predictions: Floats, residuals: Floats) -> Floats:
        return np.abs(residuals)
