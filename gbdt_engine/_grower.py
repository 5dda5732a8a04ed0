"""Growing one tree, best leaf first."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._settings import Settings
from gbdt_engine._splits import NOT_ALLOWED, Scan, Splitter, similarity
from gbdt_engine._tree import Question, Split, children_of

TIE_TOLERANCE = 1e-12  # × the tree's Σr², so that the rule has no units

StopReason = Literal[
    "leaf_cap", "depth", "too_few_rows", "equal_residuals", "no_question", "no_gain", "pruned"
]


class _Leaf(NamedTuple):
    node: int
    path: str
    scan: Scan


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
        self.residuals = np.ascontiguousarray(residuals)
        self.curvatures = np.ascontiguousarray(curvatures)
        used = self.residuals[rows]
        self.tolerance = TIE_TOLERANCE * float(np.add.reduce(used * used))
        if settings.method == "xgboost":  # its gains, and their float noise, grow as the cover shrinks
            mean_cover = (self.curvatures[rows].sum() + settings.reg_lambda) / len(used)
            self.tolerance /= min(1.0, max(float(mean_cover), 1e-150))

    def grow(self, forced: Mapping[str, Question]) -> tuple[Split, ...]:
        """`forced` maps a node's path to the question that it must ask."""
        splits: list[Split] = []
        open_leaves: list[_Leaf] = []  # oldest first
        newborn = [(0, "", self.splitter.lines_of(self.rows))]
        while True:
            for node, path, lines in newborn:
                if path in forced and self._can_ask(forced[path], lines, len(path)):
                    scan = self.splitter.scan(lines, self.residuals, self.curvatures)
                    open_leaves.append(_Leaf(node, path, scan._replace(best_gain=np.inf)))
                elif isinstance(found := self.search(lines, len(path)), Scan):
                    open_leaves.append(_Leaf(node, path, found))
            if not open_leaves:
                break
            leaf, split = self._take_best(open_leaves, forced)
            splits.append(split)
            if len(splits) + 1 == self.settings.max_leaf_nodes:
                break
            yes_lines, no_lines = self.splitter.divide(leaf.scan.lines, split.question)
            yes, no = children_of(len(splits) - 1)
            newborn = [(yes, leaf.path + "y", yes_lines), (no, leaf.path + "n", no_lines)]
        return self._pruned(splits) if self.settings.method == "xgboost" else tuple(splits)

    def search(self, lines: Indices, depth: int) -> Scan | StopReason:
        """The gains of a leaf's questions, or why it cannot split."""
        if lines.shape[1] < 2 * self.settings.min_samples_leaf:
            return "too_few_rows"
        if depth == self.settings.max_depth:
            return "depth"
        scan = self.splitter.scan(lines, self.residuals, self.curvatures)
        gains_nothing = scan.best_gain <= self.tolerance
        is_xgboost = self.settings.method == "xgboost"
        # Under the classic gain, equal residuals always gain nothing, which saves most leaves the check.
        if gains_nothing or is_xgboost:
            residuals = self.residuals.take(lines[0])
            if (residuals == residuals[0]).all():
                return "equal_residuals"
        if scan.best_gain == NOT_ALLOWED:
            return "no_question"
        return "no_gain" if gains_nothing and is_xgboost else scan

    def _take_best(self, open_leaves: list[_Leaf], forced: Mapping[str, Question]) -> tuple[_Leaf, Split]:
        gains = [leaf.scan.best_gain for leaf in open_leaves]
        floor = max(gains) - self.tolerance
        winners = [place for place, gain in enumerate(gains) if gain >= floor]
        leaf = open_leaves.pop(winners[0])
        if leaf.scan.best_gain == np.inf:
            question = forced[leaf.path]
            return leaf, Split(leaf.node, question, self.gain_of(question, leaf.scan.lines[0]), forced=True)
        (question, gain), is_tie = self.splitter.best(leaf.scan, self.tolerance)
        return leaf, Split(
            leaf.node, question, gain, "question" if is_tie else "leaf" if winners[1:] else None
        )

    def _can_ask(self, question: Question, lines: Indices, depth: int) -> bool:
        says_yes = question.answers(self.dataset.values)[lines[0]]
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
