"""Grows one tree, best leaf first."""

import math
from collections.abc import Callable, Mapping

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._growth.criteria import Criterion, StopReason
from gbdt_engine._growth.search.group import Group
from gbdt_engine._settings import Settings
from gbdt_engine._tree import Question, Router, Split, children_of, route

_FORCED = math.inf  # stands in for the gain of a forced question, so that it is asked first


class Grower:
    """`forced` maps a node's path to the question that it must ask, and `columns_at` to those it may."""

    def __init__(
        self,
        values: Floats,
        settings: Settings,
        criterion: Criterion,
        forced: Mapping[str, Question],
        columns_at: Callable[[str], Mask | None] = lambda _: None,
    ) -> None:
        self._columns_at = columns_at
        self._values = values
        self._settings = settings
        self._criterion = criterion
        self._forced = forced
        self._router = Router(values)
        self._splits: list[Split] = []
        self._leaves: dict[int, tuple[str, Group]] = {}  # each leaf that could split → its path and its rows
        self._gains: dict[int, float] = {}  # the same leaves, oldest first → their best gains

    def grow(self, root: Group) -> tuple[tuple[Split, ...], Indices]:
        """Returns the splits, and each row's leaf."""
        self._consider(0, "", root)
        while self._gains:
            self._split_next_leaf()
        splits = tuple(self._criterion.pruned(self._splits))
        is_whole = splits == tuple(self._splits)
        return splits, self._router.leaf_of_row() if is_whole else route(splits, self._values)

    def _split_next_leaf(self) -> None:
        """Splits the leaf that gains most. Of leaves that tie, it takes the oldest."""
        gains, splits = self._gains, self._splits
        floor = max(gains.values()) - self._criterion.tolerance
        node, *tied_leaves = [leaf for leaf in gains if gains[leaf] >= floor]
        path, group = self._leaves.pop(node)
        if gains.pop(node) == _FORCED:
            question, rows = self._forced[path], group.rows()
            gain = self._criterion.gain(rows, question.answers(self._values)[rows])
            split = Split(node, question, gain, forced=True)
        else:
            question, gain, is_tie = group.best()
            split = Split(node, question, gain, "question" if is_tie else "leaf" if tied_leaves else None)
        yes, no = children_of(len(splits))
        yes_rows, no_rows = self._router.split(node, question, yes, no)
        splits.append(split)
        if len(splits) + 1 == self._settings.max_leaf_nodes:
            gains.clear()
        else:
            yes_group, no_group = group.divide(yes_rows, no_rows)
            self._consider(yes, path + "y", yes_group)
            self._consider(no, path + "n", no_group)

    def _consider(self, node: int, path: str, group: Group) -> None:
        is_forced = path in self._forced and self._can_ask(self._forced[path], group.rows(), len(path))
        found = _FORCED if is_forced else self.best_gain(group, path)
        if isinstance(found, float):
            self._leaves[node], self._gains[node] = (path, group), found

    def best_gain(self, group: Group, path: str) -> float | StopReason:
        """Returns the gain of a leaf's best question, or why the leaf cannot split."""
        if group.size < 2 * self._settings.min_samples_leaf:
            return "too_few_rows"
        if len(path) == self._settings.max_depth:
            return "depth"
        gain, criterion = group.scan(self._columns_at(path)), self._criterion
        if gain > criterion.sure_gain:
            return gain
        return criterion.objection(gain, criterion.residuals[group.rows()]) or gain

    def _can_ask(self, question: Question, rows: Indices, depth: int) -> bool:
        yes_count = int(question.answers(self._values)[rows].sum())
        smaller_side = min(yes_count, len(rows) - yes_count)
        return smaller_side >= self._settings.min_samples_leaf and depth != self._settings.max_depth
