"""One new row's way through the model."""

import math
from collections import deque
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gbdt_app import progress
from gbdt_app.lesson.blocks import Block, Chart, Diagram, Grid, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import RowFigures
from gbdt_app.lesson.maths.printing import MOST_TERMS
from gbdt_app.lesson.panes.diagrams import model_diagram
from gbdt_app.lesson.panes.grids import column_grid, figure_column
from gbdt_app.tables import Table
from gbdt_app.tables.values import array_of
from gbdt_engine._inspect import UNSEEN, Floats, Trace

_MOST_BARS = 6
_MOST_UPRIGHT_BARS = 3


class Prediction:
    def __init__(self, lesson: Lesson, row: RowFigures | Floats, rounds_done: int | None = None) -> None:
        """Takes a row's figures, or a new row's encoded values as columns × 1."""
        self.lesson = lesson
        self.row = row if isinstance(row, RowFigures) else lesson.figures.new_row(row)
        self.count = rounds_done or len(lesson.trace.rounds)
        self.leading_output = lesson.target.leading_output(self.row.scores(self.count))

    def verdict(self, threshold: float) -> list[Text]:
        return self.lesson.target.verdict(self.row, self.count, threshold)

    def remarks(self) -> list[Block]:
        lesson, notes = self.lesson, []
        for column, feature in enumerate(lesson.data.features):
            cell, name = self.row.values[column, 0], lesson.rules.column_name(column)
            if feature.kind == "category" and cell == UNSEEN:
                notes.append(lesson.t("predict.unseen", column=name))
            elif math.isnan(cell):
                notes.append(lesson.t("predict.blank", column=name))
        return [Text(note, "note") for note in notes]

    def trees(self, rounds: list[int], output: int) -> Diagram:
        return model_diagram(self.lesson, rounds, output, self.row.values)

    def arithmetic(self, output: int) -> list[Block]:
        lesson = self.lesson
        blocks = self.score_arithmetic(output, lesson.of_loss("score"))
        if lesson.formulas.has_link:
            prediction = self.row.prediction(self.count, output)
            blocks.append(lesson.arithmetic.line(lesson.target.axis(output), prediction))
        return blocks

    def score_arithmetic(self, output: int, subject: str) -> list[Block]:
        """Writes the score as one sum, or as running totals if rounding makes that sum come out wrong."""
        t, arithmetic = self.lesson.t, self.lesson.arithmetic
        if whole := self.row.score_as_one_sum(self.count, output):
            return [arithmetic.long_sum(subject, whole)]
        last = range(1, self.count + 1)[-MOST_TERMS:]
        totals = [arithmetic.line(t("tree_number", round=n), self.row.score(n, output)) for n in last]
        return [Text(t("predict.running_totals", subject=subject), "caption"), *totals]

    def waterfall(self, output: int) -> Chart:
        """Charts the way from the start score to the final one. Many trees share a bar."""
        if not self.lesson.chapter.adds_trees:
            return self._spread(output)
        t, rounded = self.lesson.t, self.lesson.figures.digits.rounded
        scores = np.array([self.row.scores(done)[output] for done in range(self.count + 1)])
        edges = np.unique(np.linspace(0, self.count, min(self.count, _MOST_BARS) + 1).round().astype(int))
        names = [
            t("tree_number", round=b) if b == a + 1 else t("predict.trees", first=a + 1, last=b)
            for a, b in pairwise(edges)
        ]
        lows, highs = scores[edges[:-1]], scores[edges[1:]]
        moves = [
            ("+" if move > 0 else "") + rounded(move) if rounded(move).exact else rounded(move).about
            for move in highs - lows
        ]
        first, last = t("stage.start"), t("word.score")
        series = [
            Series("bars", [first], scores[:1], "muted", labels=[rounded(scores[0]).about]),
            Series("bars", names, highs, "followed", low=lows, labels=moves),
            Series("bars", [last], scores[-1:], "accent", labels=[rounded(scores[-1]).about]),
        ]
        if self.count <= _MOST_UPRIGHT_BARS:
            return Chart(series, "", t("axis.score"), "category", height=230)
        # Many figures would collide on the bars, so they go beside the names.
        named = [replace(s, x=list(map("{}: {}".format, s.x, s.labels)), labels=()) for s in series]
        return Chart(named, "", t("axis.score"), "category", height=270, sideways=True)

    def _spread(self, output: int) -> Chart:
        """Charts each tree's output and their mean so far."""
        t, numbers = self.lesson.t, range(1, self.count + 1)
        outputs = [self.row.leaf(number, output).output.value for number in numbers]
        means = [self.row.scores(number)[output] for number in numbers]
        series = [
            Series("dots", list(numbers), outputs, "muted", t("forest.each_tree")),
            Series("line", list(numbers), means, "accent", t("forest.mean_so_far")),
        ]
        return Chart(series, t("word.tree"), self.lesson.target.axis(output), "whole", height=250)

    def running_totals(self, output: int) -> Grid:
        lesson, t, numbers = self.lesson, self.lesson.t, range(1, self.count + 1)
        leaves = [self.row.leaf(number, output) for number in numbers]
        columns = [
            (t("word.tree"), [str(number) for number in numbers]),
            (t("grid.rule"), [lesson.rules.rule_text(leaf.tree, leaf.node) for leaf in leaves]),
            figure_column(None, [leaf.output for leaf in leaves]),
            figure_column(t("grid.new_score"), [self.row.score(number, output) for number in numbers]),
        ]
        return column_grid(columns, text_columns=(1,))


def scores_of(trace: Trace, rows: Table) -> Floats:
    staged = trace.ensemble.staged_scores(trace.data.encode(rows.for_engine()))
    return deque((next(staged) for _ in progress.counted(trace.scores)), 1)[0]


def with_answers(lesson: Lesson, rows: Table, scores: Floats, threshold: float = 0.5) -> Table:
    """Returns the rows with further columns: the prediction, and then each class's probability."""
    target, columns = lesson.target, dict(rows.values)
    predicted, probabilities = target.answers(scores, threshold)
    answers = array_of([*map(target.answer_cell, predicted)], "category" if target.classes else "number")
    names = [lesson.t("predict.column", target=target.name), *(f"p({tag.text})" for tag in target.classes)]
    for name, column in zip(names, (answers, *probabilities.T), strict=True):
        while name in columns:  # the file may be an earlier download
            name += "′"
        columns[name] = column
    return Table(columns)
