"""Start here: gradient tree boosting (Friedman, 2001)."""

from collections.abc import Iterable, Iterator

import numpy as np

from gbdt_engine._arrays import Floats, Mask
from gbdt_engine._growth.criteria import Criterion
from gbdt_engine._losses import Standing
from gbdt_engine._methods.method import Draw, Method, Round
from gbdt_engine._settings import LossName
from gbdt_engine._tree import Leaves, Tree


class Boosting(Method):
    fits_gradients = True

    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[Round]:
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
            yield Round(tuple(trees), now)

    def start(self, observed: Floats) -> Floats:
        if (chosen := self.settings.base_prediction) is None:
            return super().start(observed)
        return self.scoring.rounded(np.full(observed.shape[1], self.loss.score_of(chosen)))

    @classmethod
    def takes(cls, loss: LossName, is_default: bool) -> bool:
        return True

    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Criterion:
        return Criterion(now.residuals[:, k], np.asarray(rows, np.bool_))

    def leaf_values(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        return now.loss.leaf_values(leaves, now, k)

    def leaf_outputs(self, leaves: Leaves, now: Standing, k: int) -> Floats:
        values, cap = self.leaf_values(leaves, now, k), self.settings.max_delta_step
        return self.scoring.rounded(values if cap is None else values.clip(-cap, cap))
