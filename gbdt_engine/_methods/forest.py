"""A random forest (Breiman, 2001): trees that each see their own draw of the rows, averaged."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from gbdt_engine._arrays import Floats, Mask, safe_ratio
from gbdt_engine._ensemble import Averaging
from gbdt_engine._growth.criteria import Gini, Weighted
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._losses.squared_error import Brier, SquaredError
from gbdt_engine._methods.method import Draw, Method, Round
from gbdt_engine._sampling import bootstrap_counts
from gbdt_engine._settings import Settings, TaskName
from gbdt_engine._tree import Leaves, Tree


class Forest(Method):
    own_losses: ClassVar[dict[TaskName, type[Loss]]] = {
        "binary": Brier,
        "multiclass": Brier,
        "regression": SquaredError,
    }
    least_cost = 2
    scoring: Averaging

    def __init__(self, loss: Loss, settings: Settings) -> None:
        super().__init__(loss, settings)
        self.scoring = Averaging(loss, 1.0, settings.decimals)

    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[Round]:
        total = np.zeros_like(now.scores)
        for number, (counts, grow) in enumerate(draws, 1):
            # 1. Grow a tree on this round's draw. It owes nothing to the trees before it.
            splits, leaf_of_row = grow(0, self.criterion(now, 0, counts))

            # 2. A leaf holds the mean of its rows' y: for classes, their shares.
            leaves = Leaves(splits, leaf_of_row, counts)
            sums = np.column_stack([leaves.sums(y) for y in now.observed.T])
            means = self.scoring.rounded(safe_ratio(sums, leaves.sums(np.ones(len(counts)))[:, None]))

            # 3. The forest is the mean of its trees.
            total = total + means[leaf_of_row]
            now = self.standing(now.observed, self.scoring.mean(total, number))
            yield Round((Tree(splits, means if means.shape[1] > 1 else means[:, 0]),), now)

    def draw(self, training: Mask, round_number: int) -> Floats:
        return bootstrap_counts(training, self.settings, round_number)

    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Weighted:
        counts = np.asarray(rows, np.float64)
        if isinstance(self.loss, Brier):
            return Gini(now.observed, counts, counts > 0)
        # Any shift gives the same gains, and a large mean would drown them in float error.
        y = now.observed[:, 0]
        return Weighted(y - y[counts.argmax()], counts)
