"""Squared error is ½(y − F)², whose Newton step is the leaf's mean residual."""

import numpy as np

from gbdt_engine._arrays import Floats
from gbdt_engine._losses.loss import Loss


class SquaredError(Loss):
    name = "squared_error"
    reported_factor = 2.0

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        return np.asarray(((observed - scores) ** 2).sum(axis=-1) / 2)

    def best_constant(self, observed: Floats) -> Floats:
        return np.asarray(observed.mean(axis=0))

    def link(self, scores: Floats) -> Floats:
        return scores

    def score_of(self, prediction: float) -> float:
        return prediction

    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        return observed - scores

    def hessians(self, predictions: Floats, residuals: Floats) -> Floats:
        return np.ones_like(residuals)


class Brier(SquaredError):
    """Brier loss is squared error on probabilities. Unlike log loss, it is finite at 0 and 1."""

    name = "brier"
    has_bounded_residuals = True
