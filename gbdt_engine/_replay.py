"""One tree's training, replayed on demand with the functions that training used."""

from functools import cached_property

import numpy as np

from gbdt_engine._arrays import Indices, Mask
from gbdt_engine._sampling import drawn_rows
from gbdt_engine._trace import Trace
from gbdt_engine._trees.criteria import StopReason
from gbdt_engine._trees.grower import Grower
from gbdt_engine._trees.search.plain import PlainGroup
from gbdt_engine._trees.tree import Leaves, route


class TreeReplay:
    def __init__(self, trace: Trace, round_number: int, output: int = 0) -> None:
        self.trace = trace
        self.round_number = round_number
        self.output = output
        self.tree = trace.rounds[round_number - 1][output]
        self.drawn = drawn_rows(~trace.held_out, trace.settings, round_number)
        self.before = trace.standing(round_number - 1)
        self.criterion = trace.method.criterion(self.before, output, self.drawn)
        self.residuals = self.criterion.residuals

    @cached_property
    def leaves(self) -> Leaves:
        return Leaves(self.tree.splits, route(self.tree.splits, self.trace.data.values), self.drawn)

    def rows(self, node: int) -> Indices:
        """The rows that a node learned from."""
        return np.flatnonzero(self._reached(node) & self.drawn)

    def search(self, node: int) -> PlainGroup:
        """Every question that the node could have asked."""
        fewest = self.trace.settings.min_samples_leaf
        return PlainGroup(self.trace.data, fewest, self.criterion, self._reached(node))

    def stop_reason(self, leaf: int) -> StopReason:
        node = self.tree.nodes[leaf]
        if node.split_number is not None:
            return "pruned"
        grower = Grower(self.trace.data.values, self.trace.settings, self.criterion, {})
        found = grower.best_gain(self.search(leaf), len(node.path))
        return "leaf_cap" if isinstance(found, float) else found

    def _reached(self, node: int) -> Mask:
        return self.tree.reaches(node, self.trace.data.values)
