"""The formulas of each task. Scores, predictions and observations are all (rows, outputs)."""

import math
from abc import ABC, abstractmethod

import numpy as np

from gbdt_engine._arrays import Floats
from gbdt_engine._errors import InputError
from gbdt_engine._rounding import round_by_hand
from gbdt_engine._settings import Settings, Task

SMALLEST_DENOMINATOR = 1e-150


class Loss(ABC):
    """A task's formulas. The five figures that by-hand mode rounds are all rounded here."""

    leaf_factor = 1.0

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.reg_lambda = settings.reg_lambda if settings.method == "xgboost" else 0.0

    def start_score(self, observed: Floats) -> Floats:
        """F₀: the one score that is best for all rows, unless the settings name a start."""
        chosen = self.settings.base_prediction
        start = self.best_constant(observed) if chosen is None else self.score_of(chosen)
        return round_by_hand(start, self.settings.decimals)

    def predictions(self, scores: Floats) -> Floats:
        return round_by_hand(self.link(scores), self.settings.decimals)

    def residuals(self, observed: Floats, predictions: Floats) -> Floats:
        """r = y − p, the negative gradient of the loss."""
        return round_by_hand(observed - predictions, self.settings.decimals, observed)

    def newton_step(self, residual_sums: Floats, curvature_sums: Floats) -> Floats:
        """γ = Σr / Σh, or 0 where there is nothing to divide by."""
        return self.leaf_factor * safe_ratio(residual_sums, curvature_sums + self.reg_lambda)

    def leaf_outputs(self, residual_sums: Floats, curvature_sums: Floats) -> Floats:
        outputs = self.newton_step(residual_sums, curvature_sums)
        if (cap := self.settings.max_delta_step) is not None:
            outputs = outputs.clip(-cap, cap)
        return round_by_hand(outputs, self.settings.decimals)

    def updated_scores(self, scores: Floats, outputs: Floats) -> Floats:
        """F ← F + learning rate × γ"""
        return round_by_hand(scores + self.settings.learning_rate * outputs, self.settings.decimals, scores)

    @abstractmethod
    def best_constant(self, observed: Floats) -> Floats: ...

    @abstractmethod
    def score_of(self, prediction: float) -> Floats: ...

    @abstractmethod
    def link(self, scores: Floats) -> Floats:
        """Score → prediction."""

    @abstractmethod
    def curvatures(self, predictions: Floats) -> Floats:
        """h, the second derivative of the loss."""

    @abstractmethod
    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        """The loss shown to the reader, one figure a row. Never rounded."""


class BinaryLogLoss(Loss):
    def best_constant(self, observed: Floats) -> Floats:
        positives = observed.sum(axis=0)
        return np.asarray(np.log(positives / (len(observed) - positives)))

    def score_of(self, prediction: float) -> Floats:
        if not 0 < prediction < 1:
            raise InputError("start_not_a_probability", value=prediction)
        return np.array([math.log(prediction / (1 - prediction))])

    def link(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def curvatures(self, predictions: Floats) -> Floats:
        return predictions * (1 - predictions)

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        # −log p for a positive row and −log(1 − p) for a negative one, in a form that cannot overflow.
        against = ((1 - 2 * observed) * scores)[..., 0]
        return np.asarray(np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against))))


class MulticlassLogLoss(Loss):
    def __init__(self, settings: Settings, class_count: int) -> None:
        super().__init__(settings)
        self.class_count = class_count
        # All K trees move at once, so both methods shorten the step: Friedman by (K − 1)/K, XGBoost by 2h.
        is_classic = settings.method == "classic"
        self.leaf_factor = (class_count - 1) / class_count if is_classic else 1.0
        self.curvature_factor = 1.0 if is_classic else 2.0

    def best_constant(self, observed: Floats) -> Floats:
        return np.asarray(np.log(observed.mean(axis=0)))

    def score_of(self, prediction: float) -> Floats:
        return np.zeros(self.class_count)

    def link(self, scores: Floats) -> Floats:
        powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=-1, keepdims=True))

    def curvatures(self, predictions: Floats) -> Floats:
        return self.curvature_factor * predictions * (1 - predictions)

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        shifted = scores - scores.max(axis=-1, keepdims=True)
        return np.asarray(np.log(np.exp(shifted).sum(axis=-1)) - (observed * shifted).sum(axis=-1))


class SquaredError(Loss):
    """r and h are the derivatives of ½(y − F)²; the loss shown leaves out the ½."""

    def best_constant(self, observed: Floats) -> Floats:
        return np.asarray(observed.mean(axis=0))

    def score_of(self, prediction: float) -> Floats:
        return np.array([prediction])

    def link(self, scores: Floats) -> Floats:
        return scores

    def curvatures(self, predictions: Floats) -> Floats:
        return np.ones_like(predictions)

    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        return np.asarray(((observed - scores) ** 2)[..., 0])


def loss_for(task: Task, class_count: int, settings: Settings) -> Loss:
    if task == "multiclass":
        return MulticlassLogLoss(settings, class_count)
    return BinaryLogLoss(settings) if task == "binary" else SquaredError(settings)


def sigmoid(scores: Floats) -> Floats:
    # e^709 is the largest power that float64 holds.
    return np.asarray(1 / (1 + np.exp(np.minimum(-scores, 709.0))))


def safe_ratio(numerators: Floats, denominators: Floats) -> Floats:
    usable = denominators >= SMALLEST_DENOMINATOR
    return np.asarray(np.divide(numerators, denominators, out=np.zeros(numerators.shape), where=usable))
