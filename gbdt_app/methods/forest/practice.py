"""Questions on a forest: a split, a leaf's output, the mean of the trees, and an out-of-bag prediction."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.grids import GridColumn, column_grid, figure_column
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.methods.forest.figures import ForestRow, forest_figures
from gbdt_app.methods.weighted.practice import WeightedMaker


class ForestMaker(WeightedMaker):
    exercise_settings: ClassVar[Mapping[str, Any]] = {"max_leaf_nodes": 2, "n_estimators": 3}

    def steps(self, split: Problem) -> list[Problem | None]:
        # One tree is no forest yet, and with the first one's outputs in print, out of bag could be read off.
        if len(self.trace.rounds) == 1:
            return [split, self.output()]
        return [split, self.output(), self.out_of_bag() if self.round == 1 else self.mean()]

    def outcome(self) -> Problem:
        return self.mean()

    def left_by_earlier_rounds(self, row: int) -> dict[str, float]:
        own, header = forest_figures(self.lesson).row(row), self.t("sheet.first_output")
        return {self._of_class(header, k): own.tree_output(1, k).value for k in range(len(self.trace.start))}

    def givens(self) -> list[GridColumn]:
        rows = [forest_figures(self.lesson).row(row) for row in range(self.lesson.rows.count)]
        return [
            figure_column(self.t("sheet.drawn", round=done + 1), [row.weight(done) for row in rows])
            for done in range(self.round - 1, self._count)
        ]

    def _ask(self, kind: str, row: str, k: int) -> str:
        label = self.lesson.target.label(k)
        of_class = [self.t("practice.of_class", label=label)] if label else []
        return self.t.sentences([self.t(f"practice.ask.{kind}", row=row), *of_class])

    def output(self) -> Problem:
        lesson, place = self.lesson, self._place()
        leaves = [forest_figures(lesson).node(place.round, 0, n) for n in lesson.replay(place).tree.leaves()]
        mixed = [leaf for leaf in leaves if leaf.summary.value] or leaves
        leaf = mixed[self._pick(len(mixed))]
        leaf = leaf.for_output(leaf.likeliest if lesson.target.owners else 0)
        output, rows = leaf.output, leaf.rows
        columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
        columns.append(figure_column(None, [*map(leaf.weight, rows)]))
        mistakes = {"repeats_ignored": float(lesson.data.observed[rows, leaf.k].mean())}
        worked = [column_grid(columns), *lesson.chapter.leaf_working(lesson, leaf)]
        prompt = self._ask("output", lesson.rows.id(int(rows[self._pick(len(rows))])), leaf.k)
        return self._problem("output", place, prompt, worked, output.value, mistakes)

    @property
    def _count(self) -> int:
        return len(self.trace.rounds)

    def _trees(self, row: ForestRow) -> tuple[int, list[GridColumn], list[float]]:
        """Returns the output to ask about, a table of each tree's value for it, and those values."""
        k, numbers = self.lesson.target.leading_output(row.scores(self._count)), range(1, self._count + 1)
        outputs = [row.tree_output(number, k) for number in numbers]
        columns = [(self.t("word.tree"), [*map(str, numbers)]), figure_column(None, outputs)]
        return k, columns, [each.value for each in outputs]

    def mean(self) -> Problem:
        lesson, t = self.lesson, self.t
        row = forest_figures(lesson).row(self._pick(lesson.rows.count))
        k, columns, outputs = self._trees(row)
        score, mistakes = row.score(self._count, k), {"sum_not_mean": sum(outputs)}
        if lesson.target.classes:
            mistakes["majority"] = float(np.mean(np.array(outputs) > 0.5))
        worked: list[Block] = [column_grid(columns), lesson.arithmetic.line("", score)]
        prompt = self._ask("mean", row.id, k)
        return self._problem("mean", t("stage.model"), prompt, worked, score.value, mistakes)

    def out_of_bag(self) -> Problem | None:
        lesson, t, figures = self.lesson, self.t, forest_figures(self.lesson)
        if not len(rows := figures.out_of_bag(self._count).rows):
            return None
        row = figures.row(int(rows[self._pick(len(rows))]))
        k, columns, outputs = self._trees(row)
        columns.append(figure_column(None, [row.weight(done) for done in range(self._count)]))
        own, mistakes = row.oob(self._count, k), {"all_trees": float(np.mean(outputs))}
        worked: list[Block] = [column_grid(columns), lesson.arithmetic.line("", own)]
        return self._problem("oob", t("stage.oob"), self._ask("oob", row.id, k), worked, own.value, mistakes)
