"""Defines what a loss provides. Observations y, scores F and predictions p are all rows × outputs."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, Self

from gbdt_engine._arrays import Floats, Mask, safe_ratio
from gbdt_engine._tree import Leaves


class Standing(NamedTuple):
    """Holds every row's score, prediction and derivatives between two rounds."""

    observed: Floats
    scores: Floats
    predictions: Floats
    residuals: Floats  # the negative gradient
    hessians: Floats
    gaps: Floats  # y − p, which for the default losses is the negative gradient too
    loss: "Loss"  # as it stands in this round
    weights: Floats | None = None  # by row, where the method carries them on


class Loss(ABC):
    name: ClassVar[str]
    reported_factor: ClassVar[float] = 1.0  # the loss that people quote ÷ the one that is differentiated
    hessian_factor: ClassVar[float] = 1.0  # × h bounds the hessian when all the outputs move at once
    has_bounded_residuals: ClassVar[bool] = False
    takes_newton_step: ClassVar[bool] = True
    gradient_is_gap: ClassVar[bool] = True

    def __init__(self, alpha: float = 0.9, training: Mask | slice = slice(None), noise: float = 0.0) -> None:
        """`noise` is the float error to expect in y − F."""
        self.alpha, self.training, self.noise = alpha, training, noise

    def at(self, observed: Floats, scores: Floats) -> Self:
        """Returns the loss for a round that starts at these scores. Only Huber's changes between rounds."""
        return self

    def gaps(self, observed: Floats, predictions: Floats) -> Floats:
        return observed - predictions

    @abstractmethod
    def row_losses(self, observed: Floats, scores: Floats) -> Floats:
        """Returns the loss L of each row."""

    @abstractmethod
    def best_constant(self, observed: Floats) -> Floats:
        """Returns the score with the least loss, if every row must have the same."""

    @abstractmethod
    def link(self, scores: Floats) -> Floats:
        """Turns scores into predictions."""

    @abstractmethod
    def score_of(self, prediction: float) -> float:
        """Turns a prediction into a score, as the inverse of `link`."""

    @abstractmethod
    def negative_gradient(self, observed: Floats, scores: Floats, predictions: Floats) -> Floats:
        """Returns r = −dL/dF."""

    @abstractmethod
    def hessians(self, predictions: Floats, residuals: Floats) -> Floats:
        """Returns h = d²L/dF²."""

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        """Returns each leaf's change to output k, by node. The default is a Newton step: γ = Σr / Σh."""
        return safe_ratio(leaves.sums(now.residuals[:, k]), leaves.sums(now.hessians[:, k]))
