"""A forest's free test: each training row, predicted by the trees that did not draw it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices
from gbdt_engine._trace import Trace


class OutOfBag(NamedTuple):
    tree_counts: Indices  # by row; 0 for one that every tree drew, or that is held out
    scores: Floats
    misses: Floats  # by row: 1 for the wrong class and else 0, or the squared error

    @property
    def rows(self) -> Indices:
        return np.flatnonzero(self.tree_counts)

    @property
    def error(self) -> float:
        """NaN while no row has been left out."""
        return float(self.misses[self.rows].mean()) if len(self.rows) else np.nan


def out_of_bag(trace: Trace) -> Iterator[OutOfBag]:
    """After each round."""
    data, training = trace.data, ~trace.held_out
    total, counts = np.zeros_like(data.observed), np.zeros(len(training), np.intp)
    for number in range(1, len(trace.rounds) + 1):
        left_out = training & (trace.method.draw(training, number) == 0)
        total = total + trace.ensemble.round_outputs(number, data.values) * left_out[:, None]
        counts = counts + left_out
        scores = trace.scoring.kept(total / np.maximum(counts, 1)[:, None])
        is_wrong = trace.classify(scores) != data.class_of_row
        yield OutOfBag(counts, scores, 1.0 * is_wrong if data.classes else trace.reported_losses(scores))
