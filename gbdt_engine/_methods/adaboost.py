"""AdaBoost (Freund and Schapire, 1997), for K classes as SAMME (Zhu, Zou, Rosset and Hastie, 2009)."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._errors import InputError
from gbdt_engine._growth.criteria import TIE_TOLERANCE, Gini, LeastError
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._losses.exponential import Exponential, SoftmaxExponential
from gbdt_engine._methods.method import Draw, Method, Round
from gbdt_engine._settings import Settings, TaskName
from gbdt_engine._stopping import StopCause
from gbdt_engine._tree import Leaves, Tree

_NO_ERROR = 1e-50  # above this, e^(rate × α) fits a float at any rate


@dataclass(frozen=True, eq=False)
class VotingTree(Tree):
    votes: Indices  # by node: the place of the class that a leaf votes for
    error: float  # ε
    say: float  # α


class AdaBoost(Method):
    own_losses: ClassVar[dict[TaskName, type[Loss]]] = {
        "binary": Exponential,
        "multiclass": SoftmaxExponential,
    }

    least_cost = 3

    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[Round]:
        earlier_says = 0.0
        for rows, grow in draws:
            # 1. Grow a tree on the weighted rows. Each leaf votes for its heaviest class.
            criterion = self.criterion(now, 0, rows)
            splits, leaf_of_row = grow(0, criterion)
            weights, count = criterion.weights, len(criterion.columns)
            votes = _heaviest(Leaves(splits, leaf_of_row, weights), criterion.columns)

            # 2. The less weight it gets wrong, the more say it has.
            is_wrong = votes[leaf_of_row] != criterion.residuals
            error = float(self.scoring.rounded(weights[is_wrong].sum()))
            say, is_last_for = self._say(error, count, earlier_says)
            earlier_says += say

            # 3. Make its mistakes heavier, and count its votes.
            if is_last_for is None:
                power = self.settings.learning_rate * say
                weights = weights * np.where(is_wrong, math.exp(power), math.exp(-power))
                weights = self.scoring.rounded(weights / weights.sum())
            outputs = say * (np.eye(count)[votes] if now.scores.shape[1] > 1 else 2.0 * votes - 1) + 0.0
            scores = self.scoring.step(now.scores, outputs[leaf_of_row].reshape(now.scores.shape))
            now = self.standing(now.observed, scores)._replace(weights=weights)
            yield Round((VotingTree(splits, outputs, votes, error, say),), now, is_last_for)

    def _say(self, error: float, count: int, earlier_says: float) -> tuple[float, StopCause | None]:
        if error < _NO_ERROR:  # the formula would be infinite; this much outvotes all the others
            return float(self.scoring.rounded(np.array(earlier_says + 1))), "perfect"
        if error >= 1 - 1 / count - TIE_TOLERANCE:
            return 0.0, "chance"
        say = (math.log((1 - error) / error) + math.log(count - 1)) / 2
        return float(self.scoring.rounded(np.array(say))), None

    def start(self, observed: Floats) -> Floats:
        return np.zeros(observed.shape[1])

    def first_weights(self, training: Mask) -> Floats:
        count = int(training.sum())
        weights = self.scoring.rounded(training / count)
        if not weights.any():
            raise InputError("weights_round_to_zero", rows=count, decimals=self.settings.decimals)
        return weights

    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Gini:
        assert now.weights is not None
        kind = LeastError if self.settings.criterion == "error" else Gini
        return kind(now.observed, now.weights, rows > 0)

    @classmethod
    def has_fast_search(cls, settings: Settings) -> bool:
        return settings.criterion == "gini" and super().has_fast_search(settings)


def _heaviest(leaves: Leaves, class_columns: Floats) -> Indices:
    """Returns the class with the most weight in each leaf, by node. A tie goes to the first class."""
    weights = np.array([leaves.sums(column) for column in class_columns])
    return np.asarray((weights >= weights.max(axis=0) * (1 - TIE_TOLERANCE)).argmax(axis=0))
