"""Trees, and how they combine. It predicts with no record of how they were grown."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gbdt_engine._arrays import Floats
from gbdt_engine._losses import Loss
from gbdt_engine._rounding import round_by_hand
from gbdt_engine._trees.tree import Tree, route


@dataclass(frozen=True)
class Scoring:
    """How trees' outputs add up to scores, and scores become predictions."""

    loss: Loss
    learning_rate: float
    decimals: int | None = None

    def kept(self, figures: Floats, made_from: Floats | float = 0.0) -> Floats:
        """What is carried on to the next formula: by hand, the rounded figures."""
        return figures if self.decimals is None else round_by_hand(figures, self.decimals, made_from)

    def step(self, scores: Floats, outputs: Floats) -> Floats:
        """F ← F + learning rate × γ"""
        return self.kept(scores + self.learning_rate * outputs, scores)

    def predictions(self, scores: Floats) -> Floats:
        return self.kept(self.loss.link(scores))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Rows come as `values`, columns × rows. Scores are rows × outputs."""

    scoring: Scoring
    start: Floats
    rounds: tuple[tuple[Tree, ...], ...]  # a tree for each output

    def round_outputs(self, round_number: int, values: Floats) -> Floats:
        """The γ that each row receives from one round's trees."""
        trees = self.rounds[round_number - 1]
        return np.column_stack([tree.outputs[route(tree.splits, values)] for tree in trees])

    def staged_scores(self, values: Floats) -> Iterator[Floats]:
        """At the start, then after each round."""
        scores = np.tile(self.start, (values.shape[1], 1))
        yield scores
        for number in range(1, len(self.rounds) + 1):
            scores = self.scoring.step(scores, self.round_outputs(number, values))
            yield scores

    def final_scores(self, values: Floats) -> Floats:
        return deque(self.staged_scores(values), maxlen=1)[0]
