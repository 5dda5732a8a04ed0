"""Growing one tree, best leaf first."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._gains import NOT_ALLOWED, Group, Targets, similarity
from gbdt_engine._losses import SMALLEST_DENOMINATOR
from gbdt_engine._settings import Settings
from gbdt_engine._splits import Splitter
from gbdt_engine._tree import Question, Router, Split, children_of, route

TIE_TOLERANCE = 1e-12  # × the tree's Σr², so that the rule has no units
_FORCED = np.inf  # stands in for the gain of a forced question, so that it is asked first

StopReason = Literal[
    "leaf_cap", "depth", "too_few_rows", "equal_residuals", "no_question", "no_gain", "pruned"
]


class Grower:
    """Grows the tree that fits one set of residuals."""

    def __init__(
        self,
        splitter: Splitter,
        dataset: Dataset,
        settings: Settings,
        rows: Mask,
        residuals: Floats,
        curvatures: Floats,
    ) -> None:
        self.splitter = splitter
        self.dataset = dataset
        self.settings = settings
        self.rows = rows
        self.residuals = residuals
        self.curvatures = np.ascontiguousarray(curvatures)
        used = self.residuals * rows
        sum_of_squares = float(np.add.reduce(used * used))
        self.tolerance = TIE_TOLERANCE * sum_of_squares
        if settings.method == "xgboost":  # its gains, and their float noise, grow as the cover shrinks
            mean_cover = float((self.curvatures[rows].sum() + settings.reg_lambda) / rows.sum())
            self.tolerance /= min(1.0, max(mean_cover, SMALLEST_DENOMINATOR))
        self.targets = Targets(used, self.curvatures, sum_of_squares, self.tolerance)

    def grow(self, forced: Mapping[str, Question]) -> tuple[tuple[Split, ...], Indices]:
        """The splits, and each row's leaf. `forced` maps a node's path to the question that it must ask."""
        splits: list[Split] = []
        router = Router(self.dataset.values)
        open_leaves: dict[int, tuple[str, Group]] = {}  # node → its path and its rows
        gains: dict[int, float] = {}  # node → the gain of its best question; oldest first
        newborn = [(0, "", self.splitter.group(self.rows, self.targets))]
        while True:
            # Search the new leaves.
            for node, path, group in newborn:
                is_forced = path in forced and self._can_ask(forced[path], group.rows(), len(path))
                found = _FORCED if is_forced else self.search(group, len(path))
                if isinstance(found, float):
                    open_leaves[node], gains[node] = (path, group), found
            if not open_leaves:
                break

            # Of all the leaves, split the one that gains most.
            floor = max(gains.values()) - self.tolerance
            node, *tied_leaves = [leaf for leaf in gains if gains[leaf] >= floor]
            path, group = open_leaves.pop(node)
            if gains.pop(node) == _FORCED:
                question = forced[path]
                split = Split(node, question, self.gain_of(question, group.rows()), forced=True)
            else:
                question, gain, is_tie = group.best()
                split = Split(node, question, gain, "question" if is_tie else "leaf" if tied_leaves else None)
            yes, no = children_of(len(splits))
            yes_rows, no_rows = router.split(node, question, yes, no)
            splits.append(split)
            if len(splits) + 1 == self.settings.max_leaf_nodes:
                break
            yes_group, no_group = group.divide(yes_rows, no_rows)
            newborn = [(yes, path + "y", yes_group), (no, path + "n", no_group)]

        if self.settings.method == "xgboost":
            pruned = self._pruned(splits)
            return pruned, route(pruned, self.dataset.values)
        return tuple(splits), router.leaf_of_row()

    def search(self, group: Group, depth: int) -> float | StopReason:
        """The gain of a leaf's best question, or why it cannot split."""
        if group.size < 2 * self.settings.min_samples_leaf:
            return "too_few_rows"
        if depth == self.settings.max_depth:
            return "depth"
        gain = group.scan()
        gains_nothing = gain <= self.tolerance
        is_xgboost = self.settings.method == "xgboost"
        # Under the classic gain, equal residuals always gain nothing, which saves most leaves the check.
        if gains_nothing or is_xgboost:
            residuals = self.residuals[group.rows()]
            if not np.count_nonzero(residuals != residuals[0]):
                return "equal_residuals"
        if gain == NOT_ALLOWED:
            return "no_question"
        return "no_gain" if gains_nothing and is_xgboost else gain

    def _can_ask(self, question: Question, rows: Indices, depth: int) -> bool:
        says_yes = question.answers(self.dataset.values)[rows]
        smaller_side = min(int(says_yes.sum()), int((~says_yes).sum()))
        return smaller_side >= self.settings.min_samples_leaf and depth != self.settings.max_depth

    def sums(self, rows: Indices) -> tuple[float, float, float]:
        """Σr, the weight that the gain divides by (n, or Σh for XGBoost), and the similarity."""
        is_xgboost = self.settings.method == "xgboost"
        total = self.residuals[rows].sum()
        weight = self.curvatures[rows].sum() if is_xgboost else np.float64(len(rows))
        score = similarity(np.array(total), np.array(weight), self.settings.reg_lambda if is_xgboost else 0)
        return float(total), float(weight), float(score)

    def gain_of(self, question: Question, rows: Indices) -> float:
        """Both children's similarity minus the parent's."""
        says_yes = question.answers(self.dataset.values)[rows]
        return self.sums(rows[says_yes])[2] + self.sums(rows[~says_yes])[2] - self.sums(rows)[2]

    def _pruned(self, splits: list[Split]) -> tuple[Split, ...]:
        """From the bottom up, undo each split that gains less than gamma and has none left below it."""
        still_split: set[int] = set()
        for number, split in reversed(list(enumerate(splits))):
            is_weak = split.gain < self.settings.gamma - self.tolerance and not split.forced
            if is_weak and still_split.isdisjoint(children_of(number)):
                splits[number] = split._replace(pruned=True)
            else:
                still_split.add(split.node)
        return tuple(splits)
