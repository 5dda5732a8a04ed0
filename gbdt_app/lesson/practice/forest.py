"""Questions on a forest: a split, a leaf's output, the mean of the trees, and an out-of-bag prediction."""

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.arithmetic import core
from gbdt_app.lesson.expressions import as_printed, inputs
from gbdt_app.lesson.figures.forest import ForestRow, averages
from gbdt_app.lesson.grids import Column, column_grid, figure_column
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.weighed import WeighedMaker
from gbdt_app.lesson.rows import ROWS_ON_SCREEN

_MOST_TREES = 5


class ForestMaker(WeighedMaker):
    def problems(self) -> list[Problem | None]:
        return [self.split(), self.output(), self.mean(), self.out_of_bag()]

    def steps(self, split: Problem) -> list[Problem | None]:
        return [split, self.output(), self.out_of_bag()]

    def outcome(self) -> Problem:
        return self.mean()

    def givens(self) -> list[Column]:
        rows = [averages(self.lesson).row(row) for row in range(self.lesson.rows.count)]
        return [
            figure_column(self.t("sheet.drawn", round=done + 1), [row.weight(done) for row in rows])
            for done in range(self._count)
        ]

    def _ask(self, kind: str, row: str, k: int) -> str:
        label = self.lesson.target.label(k)
        of_class = [self.t("practice.of_class", label=label)] if label else []
        return self.t.sentences([self.t(f"practice.ask.{kind}", row=row), *of_class])

    def output(self) -> Problem:
        lesson, place = self.lesson, self._place()
        leaves = [averages(lesson).node(place.round, 0, n) for n in lesson.replay(place).tree.leaves()]
        mixed = [leaf for leaf in leaves if leaf.summary.value] or leaves
        leaf = mixed[self._pick(len(mixed))]
        leaf = leaf.for_output(leaf.likeliest if lesson.target.owners else 0)
        output, rows = leaf.output, leaf.rows
        if len(rows) <= ROWS_ON_SCREEN:
            columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
            columns.append(figure_column(None, [*map(leaf.weight, rows)]))
        else:
            totals = leaf.class_weights if leaf.has_classes else inputs(output.expression)
            columns = [figure_column(None, [each]) for each in (leaf.size, *totals)]
        slips = {"repeats_ignored": float(lesson.data.observed[rows, leaf.k].mean())}
        worked, answers = (
            lesson.chapter.leaf_working(lesson, leaf),
            [output.value, float(as_printed(core(output)))],
        )
        row = int(rows[self._pick(len(rows))])
        prompt = self._ask("output", lesson.rows.id(row), leaf.k)
        return self._problem("output", place, prompt, [column_grid(columns)], worked, answers, slips, row)

    @property
    def _count(self) -> int:
        return min(len(self.trace.rounds), _MOST_TREES)

    def _trees(self, row: ForestRow) -> tuple[int, list[Column], list[float]]:
        """The output to ask about, the trees' answers as columns, and those answers."""
        k, numbers = self.lesson.target.leading_output(row.scores(self._count)), range(1, self._count + 1)
        outputs = [row.tree_output(number, k) for number in numbers]
        columns = [(self.t("word.tree"), [*map(str, numbers)]), figure_column(None, outputs)]
        return k, columns, [each.value for each in outputs]

    def mean(self) -> Problem:
        lesson, t = self.lesson, self.t
        row = averages(lesson).row(self._pick(lesson.rows.count))
        k, columns, outputs = self._trees(row)
        score, slips = row.score(self._count, k), {"sum_not_mean": sum(outputs)}
        if lesson.target.classes:
            slips["majority"] = float(np.mean(np.array(outputs) > 0.5))
        worked, answers = [lesson.arithmetic.line("", score)], [score.value, float(as_printed(core(score)))]
        prompt = self._ask("mean", row.id, k)
        return self._problem("mean", t("stage.model"), prompt, [column_grid(columns)], worked, answers, slips)

    def out_of_bag(self) -> Problem | None:
        lesson, t, figures = self.lesson, self.t, averages(self.lesson)
        if not len(rows := figures.out_of_bag(self._count).rows):
            return None
        row = figures.row(int(rows[self._pick(len(rows))]))
        k, columns, outputs = self._trees(row)
        columns.append(figure_column(None, [row.weight(done) for done in range(self._count)]))
        own, slips = row.oob(self._count, k), {"all_trees": float(np.mean(outputs))}
        worked, answers = [lesson.arithmetic.line("", own)], [own.value, float(as_printed(core(own)))]
        prompt = self._ask("oob", row.id, k)
        return self._problem("oob", t("stage.oob"), prompt, [column_grid(columns)], worked, answers, slips)
