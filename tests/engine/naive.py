"""The rules for growing a tree, in exact fractions and with no thought for speed."""

import math
from fractions import Fraction
from itertools import pairwise

from gbdt_engine._tree import Question, Split


class NaiveGrower:
    def __init__(self, replay):
        self.data, self.settings = replay.trace.data, replay.trace.settings
        self.rows = [row for row, drawn in enumerate(replay.drawn) if drawn]
        self.is_xgboost = self.settings.method == "xgboost"
        self.residuals = [Fraction(residual) for residual in replay.residuals]
        self.weights = [
            Fraction(h) if self.is_xgboost else 1 for h in replay.before.hessians[:, replay.output]
        ]
        self.reg_lambda = Fraction(self.settings.reg_lambda) if self.is_xgboost else 0
        self.tolerance = Fraction(replay.criterion.tolerance)

    def grow(self):
        splits, leaves = [], {0: (self.rows, 0)}
        options = {0: self.options(self.rows, 0)}
        while len(leaves) < self.settings.max_leaf_nodes:
            gains = {node: max(gain for _, gain, _ in options[node]) for node in leaves if options[node]}
            if not gains:
                break
            node, *tied_leaves = (
                each for each in gains if gains[each] >= max(gains.values()) - self.tolerance
            )
            (question, gain, yes), *tied = (o for o in options[node] if o[1] >= gains[node] - self.tolerance)
            splits.append(
                Split(node, question, gain, "question" if tied else "leaf" if tied_leaves else None)
            )
            rows, depth = leaves.pop(node)
            for child, own in enumerate([yes, [row for row in rows if row not in yes]], 2 * len(splits) - 1):
                leaves[child], options[child] = (own, depth + 1), self.options(own, depth + 1)
        return splits

    def options(self, rows, depth):
        if depth == self.settings.max_depth or len({self.residuals[row] for row in rows}) == 1:
            return []
        found = self.candidates(rows)
        return [] if self.is_xgboost and all(gain <= self.tolerance for _, gain, _ in found) else found

    def candidates(self, rows):
        """(question, gain, yes rows) for every allowed question, in the order that breaks ties."""
        found = []
        for column in range(len(self.data.features)):
            for question, yes in self.questions(column, rows):
                no = [row for row in rows if row not in yes]
                if self.is_allowed(yes) and self.is_allowed(no):
                    gain = self.similarity(yes) + self.similarity(no) - self.similarity(rows)
                    found.append((question, gain, yes))
        return found

    def questions(self, column, rows):
        cells = self.data.values[column].tolist()
        blanks = [row for row in rows if math.isnan(cells[row])]
        values = sorted({cells[row] for row in rows if row not in blanks})
        if self.data.features[column].kind == "category":
            for code in values[:1] if len(values) == 2 else values:
                yield Question(column, "equals", code), [row for row in rows if cells[row] == code]
            return
        for low, high in pairwise(values):
            threshold = float((Fraction(str(low)) + Fraction(str(high))) / 2)
            yes = [row for row in rows if cells[row] <= low]
            yield Question(column, "at_most", threshold, not blanks and 2 * len(yes) > len(rows)), yes
            if blanks:
                yield Question(column, "at_most", threshold, True), yes + blanks
        yield Question(column, "is_blank"), blanks

    def is_allowed(self, rows):
        least_cover = self.settings.min_child_weight if self.is_xgboost else 0
        return len(rows) >= self.settings.min_samples_leaf and round(self.cover(rows), 12) >= least_cover

    def cover(self, rows):
        return sum(self.weights[row] for row in rows)

    def similarity(self, rows):
        denominator = self.cover(rows) + self.reg_lambda
        return sum(self.residuals[row] for row in rows) ** 2 / denominator if denominator else 0
