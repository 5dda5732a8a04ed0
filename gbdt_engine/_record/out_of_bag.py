"""Tests a forest out of bag: each training row is predicted by the trees that did not draw it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gbdt_engine._arrays import Floats, Indices
from gbdt_engine._record.trace import Trace


@dataclass(eq=False)
class OutOfBag:
    """Holds the out-of-bag totals after some rounds. Scores are worked out only when they are asked for."""

    trace: Trace
    left_out: tuple[NDArray[np.uint8], ...]  # by round: a bit for each row
    tree_counts: Indices  # by row; 0 for one that every tree drew, or that is held out
    totals: Floats

    @cached_property
    def scores(self) -> Floats:
        return self.trace.scoring.rounded(self.totals / np.maximum(self.tree_counts, 1)[:, None])

    @cached_property
    def misses(self) -> Floats:
        """Returns each row's error: 1 for the wrong class and else 0, or the squared error in regression."""
        if self.trace.data.classes:
            return np.asarray(self.trace.classify(self.scores) != self.trace.data.class_of_row, np.float64)
        return self.trace.reported_losses(self.scores)

    def rounds_without(self, row: int) -> list[int]:
        byte, bit = divmod(row, 8)
        return [number for number, bits in enumerate(self.left_out, 1) if bits[byte] >> bit & 1]

    @property
    def rows(self) -> Indices:
        return np.flatnonzero(self.tree_counts)

    @property
    def error(self) -> float:
        """Returns the mean out-of-bag error, or NaN while no row has been left out."""
        return float(self.misses[self.rows].mean()) if len(self.rows) else np.nan


def out_of_bag(trace: Trace) -> Iterator[OutOfBag]:
    """Yields the out-of-bag totals after each round."""
    data, training = trace.data, ~trace.held_out
    found = OutOfBag(trace, (), np.zeros(len(training), np.intp), np.zeros_like(data.observed))
    for number in range(1, len(trace.rounds) + 1):
        left_out = training & (trace.method.draw(training, number) == 0)
        found = OutOfBag(
            trace,
            (*found.left_out, np.packbits(left_out, bitorder="little")),
            found.tree_counts + left_out,
            found.totals + trace.ensemble.round_outputs(number, data.values) * left_out[:, None],
        )
        yield found
