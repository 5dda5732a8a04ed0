"""Replays one tree's training on demand, with the functions that training used."""

from functools import cached_property, partial

import numpy as np

from gbdt_engine._arrays import Indices, Mask
from gbdt_engine._growth.criteria import Criterion, StopReason
from gbdt_engine._growth.grower import Grower
from gbdt_engine._growth.search.plain import PlainGroup
from gbdt_engine._record.trace import Trace
from gbdt_engine._sampling import drawn_columns
from gbdt_engine._tree import Leaves, route


class TreeReplay:
    def __init__(self, trace: Trace, round_number: int, output: int = 0) -> None:
        self.trace = trace
        self.round_number = round_number
        self.output = trace.tree_of(output)
        self.tree = trace.rounds[round_number - 1][self.output]
        self.counts = trace.method.draw(~trace.held_out, round_number)
        self.drawn = self.counts > 0
        self.columns_at = partial(drawn_columns, len(trace.data.features), trace.settings, round_number)
        self.before = trace.standing(round_number - 1)
        self.criterion = trace.method.criterion(self.before, self.output, self.counts)
        self.residuals = self.criterion.residuals

    @cached_property
    def leaves(self) -> Leaves:
        return Leaves(self.tree.splits, route(self.tree.splits, self.trace.data.values), self.drawn)

    def rows(self, node: int) -> Indices:
        """Returns the rows that a node learned from."""
        return np.flatnonzero(self._reached(node) & self.drawn)

    def search(self, node: int, criterion: Criterion | None = None) -> PlainGroup:
        """Returns every question that the node could have asked, from the method's own split search."""
        trace, rows, columns = self.trace, self._reached(node), self.columns_at(self.tree.nodes[node].path)
        return trace.method.search(trace.data, criterion or self.criterion, self.round_number, rows, columns)

    def stop_reason(self, leaf: int) -> StopReason:
        node = self.tree.nodes[leaf]
        if node.split_number is not None:
            return "pruned"
        grower = Grower(self.trace.data.values, self.trace.settings, self.criterion, {}, self.columns_at)
        found = grower.best_gain(self.search(leaf), node.path)
        return "leaf_cap" if isinstance(found, float) else found

    def _reached(self, node: int) -> Mask:
        return self.tree.reaches(node, self.trace.data.values)
