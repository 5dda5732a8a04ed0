"""Start here: gradient tree boosting (Friedman, 2001)."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._ensemble import Scoring
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._settings import Settings
from gbdt_engine._trees.criteria import Criterion
from gbdt_engine._trees.tree import Leaves, Split, Tree


class Draw(NamedTuple):
    """What training hands to a round: the rows to learn from, and a way to grow each output's tree."""

    rows: Mask
    grow: Callable[[int, Criterion], tuple[tuple[Split, ...], Indices]]


class Boosting:
    takes_any_loss: ClassVar[bool] = True

    def __init__(self, loss: Loss, settings: Settings) -> None:
        self.loss = loss
        self.settings = settings
        self.scoring = Scoring(loss, settings.learning_rate, settings.decimals)

    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[tuple[tuple[Tree, ...], Standing]]:
        """Every row begins with the same score, and `now` says how wrong that is."""
        for rows, grow in draws:
            trees, outputs = [], np.empty_like(now.scores)
            for k in range(outputs.shape[1]):  # one tree, or one for each class
                # 1. Grow a tree that groups rows with similar residuals.
                splits, leaf_of_row = grow(k, self.criterion(now, k, rows))

                # 2. Give each leaf the output γ that suits its rows.
                gammas = self.leaf_outputs(Leaves(splits, leaf_of_row, rows), now, k)
                trees.append(Tree(splits, gammas))
                outputs[:, k] = gammas[leaf_of_row]

            # 3. Take a small step, and see what is still wrong.
            now = self.standing(now.observed, self.scoring.step(now.scores, outputs))
            yield tuple(trees), now

    def start(self, observed: Floats) -> Floats:
        """F₀: the one score that is best for all rows, unless the settings name a start."""
        if (chosen := self.settings.base_prediction) is None:
            return self.scoring.kept(self.loss.best_constant(observed))
        return self.scoring.kept(np.full(observed.shape[1], self.loss.score_of(chosen)))

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        loss, predictions = self.loss.at(observed, scores), self.scoring.predictions(scores)
        residuals = self.scoring.kept(loss.negative_gradient(observed, scores, predictions), observed)
        gaps = residuals if loss.gradient_is_gap else loss.gaps(observed, predictions)
        return Standing(
            observed, scores, predictions, residuals, loss.curvatures(predictions, residuals), gaps, loss
        )

    def criterion(self, now: Standing, k: int, rows: Mask) -> Criterion:
        return Criterion(now.residuals[:, k], rows)

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        return now.loss.leaf_values(leaves, now, k)

    def leaf_outputs(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        values, cap = self.leaf_values(leaves, now, k), self.settings.max_delta_step
        return self.scoring.kept(values if cap is None else values.clip(-cap, cap))
