"""One tree's training, replayed on demand with the functions that training used."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices
from gbdt_engine._gains import Candidate, tie_order
from gbdt_engine._grower import Grower, StopReason
from gbdt_engine._model import Trace
from gbdt_engine._sampling import drawn_rows
from gbdt_engine._sorted_search import SortedGroup
from gbdt_engine._tree import leaf_sums, route


class LeafSums(NamedTuple):
    residuals: float
    curvatures: float
    newton_step: float  # before any cap or rounding


class TreeReplay:
    def __init__(self, trace: Trace, round_number: int, output: int = 0) -> None:
        self.trace = trace
        self.round_number = round_number
        self.output = output
        self.tree = trace.rounds[round_number - 1][output]
        self.drawn = drawn_rows(~trace.held_out, trace.settings, round_number)
        predictions = trace.predictions(round_number - 1)
        self.predictions: Floats = predictions[:, output]
        self.residuals: Floats = trace.loss.residuals(trace.data.observed, predictions)[:, output]
        self.curvatures: Floats = trace.loss.curvatures(predictions)[:, output]
        self.grower = Grower(
            trace.splitter, trace.data, trace.settings, self.drawn, self.residuals, self.curvatures
        )

    @cached_property
    def leaf_of_row(self) -> Indices:
        return route(self.tree.splits, self.trace.data.values)

    def rows(self, node: int) -> Indices:
        """The rows that a node learned from."""
        return np.flatnonzero(self.tree.reaches(node, self.trace.data.values) & self.drawn)

    def sums(self, leaf: int) -> LeafSums:
        return LeafSums(*(float(by_node[leaf]) for by_node in self._sums_by_node))

    @cached_property
    def _sums_by_node(self) -> tuple[Floats, Floats, Floats]:
        residuals = leaf_sums(self.tree.splits, self.leaf_of_row, self.residuals * self.drawn)
        curvatures = leaf_sums(self.tree.splits, self.leaf_of_row, self.curvatures * self.drawn)
        return residuals, curvatures, self.trace.loss.newton_step(residuals, curvatures)

    def stop_reason(self, leaf: int) -> StopReason:
        node = self.tree.nodes[leaf]
        if node.split_number is not None:
            return "pruned"
        found = self.grower.search(self._group(leaf), len(node.path))
        return "leaf_cap" if isinstance(found, float) else found

    def ranked_candidates(self, node: int, most: int) -> list[Candidate]:
        """A node's best questions, by gain and then by the rule for ties."""
        waiting = self._group(node).leading_candidates(most)
        ranked: list[Candidate] = []
        while waiting and len(ranked) < most:
            floor = max(candidate.gain for candidate in waiting) - self.grower.tolerance
            ranked += sorted((candidate for candidate in waiting if candidate.gain >= floor), key=tie_order)
            waiting = [candidate for candidate in waiting if candidate.gain < floor]
        return ranked[:most]

    def column_candidates(self, node: int, column: int) -> list[Candidate]:
        return self._group(node).column_candidates(column)

    def _group(self, node: int) -> SortedGroup:
        rows = self.tree.reaches(node, self.trace.data.values) & self.drawn
        return self.trace.splitter.sorted_group(rows, self.grower.targets)
