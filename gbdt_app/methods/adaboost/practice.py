"""Questions on AdaBoost: a split, an error, a say, a new weight and the vote."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.grids import GridColumn, column_grid, figure_column
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.views.prediction import Prediction
from gbdt_app.methods.adaboost.figures import adaboost_figures, splits_by_error
from gbdt_app.methods.weighted.practice import WeightedMaker
from gbdt_engine._inspect import Indices


class AdaBoostMaker(WeightedMaker):
    exercise_settings: ClassVar[Mapping[str, Any]] = {
        "learning_rate": 1,
        "max_leaf_nodes": 2,
        "n_estimators": 3,
        "decimals": 3,
    }

    def steps(self, split: Problem) -> list[Problem | None]:
        place = self._place()
        return [split, self.error(place), self.say(place), self.weight(place)]

    def outcome(self) -> Problem:
        score, place = self.score(), self._place()
        return replace(score, worked=[*self.error(place).worked, *self.say(place).worked, *score.worked])

    def left_by_earlier_rounds(self, row: int) -> dict[str, float]:
        weight = adaboost_figures(self.lesson).row(row).weight(self.round - 1)
        return {self.t("sheet.weight_after"): weight.value}

    def conventions(self) -> list[str]:
        first = [self.t("sheet.first_weights", count=self.lesson.rows.count)] if self.round == 1 else []
        return [*first, self.t("least_error.convention")] if splits_by_error(self.trace) else first

    def has_surprise(self) -> bool:
        """Returns whether a tree is perfect or no better than chance, or a leaf's vote is nearly tied."""
        figures, numbers = adaboost_figures(self.lesson), range(1, len(self.trace.rounds) + 1)
        leaves = [figures.node(n, 0, leaf) for n in numbers for leaf in figures.tree(n).leaves()]
        weights = [sorted([0, *(each.value for each in leaf.class_weights)]) for leaf in leaves]
        return any(map(figures.ending, numbers)) or any(each[-1] < 1.02 * each[-2] for each in weights)

    def _vote_columns(self, rows: Indices, number: int) -> list[GridColumn]:
        """Returns each row's number, its class, the tree's vote for it and the weight that it had."""
        lesson = self.lesson
        own = [adaboost_figures(lesson).row(row) for row in rows.tolist()]
        return [
            grids.row_column(lesson, rows),
            grids.target_column(lesson, rows),
            (self.t("practice.vote"), [lesson.target.classes[row.leaf(number, 0).vote] for row in own]),
            figure_column(None, [row.weight(number - 1) for row in own]),
        ]

    def error(self, place: Place) -> Problem:
        lesson, t, figures = self.lesson, self.t, adaboost_figures(self.lesson)
        error, rows = figures.error(place.round), figures.training
        mistakes = {
            "unweighted": figures.wrong_rows(place.round)[rows].mean(),
            "right_not_wrong": 1 - error.value,
        }
        grid = column_grid(self._vote_columns(rows, place.round))
        line = lesson.arithmetic.total(t("workbook.column.error"), error)
        return self._problem("error", place, t("practice.ask.error"), [grid, line], error.value, mistakes)

    def say(self, place: Place) -> Problem:
        lesson, figures, count = self.lesson, adaboost_figures(self.lesson), len(self.lesson.target.classes)
        say, error = figures.say(place.round), figures.error(place.round)
        odds, others = math.log((1 - error.value) / error.value), math.log(count - 1)
        mistakes = {
            "say_no_half": odds + others,
            "log10": (odds + others) / 2 / math.log(10),
            "two_class_say": odds / 2,
            "upside_down": (others - odds) / 2,
        }
        worked: list[Block] = [column_grid([figure_column(None, [error])])]
        worked.append(lesson.arithmetic.line(self.t("stage.say"), say, with_letters=True))
        prompt = self.t("practice.ask.say", count=count)
        return self._problem("say", place, prompt, worked, say.value, mistakes)

    def weight(self, place: Place) -> Problem:
        lesson, t, figures, done = self.lesson, self.t, adaboost_figures(self.lesson), place.round
        row = int(figures.training[self._pick(len(figures.training))])
        own, say, total = figures.row(row), figures.say(done), figures.normaliser(done)
        old, new = own.weight(done - 1), own.weight(done)
        columns = self._vote_columns(np.array([row]), done)
        columns += [figure_column(None, [say]), figure_column(None, [total])]
        columns.append(figure_column(t("setting.learning_rate"), [figures.rate]))
        signed = say.value if figures.wrong_rows(done)[row] else -say.value
        mistakes = {
            "not_divided": old.value * math.exp(figures.rate.value * signed),
            "wrong_way": old.value * math.exp(-figures.rate.value * signed) / total.value,
            "no_rate": old.value * math.exp(signed) / total.value,
        }
        worked: list[Block] = [column_grid(columns), lesson.arithmetic.line(lesson.row_name(row), new)]
        prompt = t("practice.ask.weight", row=own.id)
        return self._problem("weight", place, prompt, worked, new.value, mistakes)

    def score(self) -> Problem:
        lesson, t, figures = self.lesson, self.t, adaboost_figures(self.lesson)
        row, numbers = figures.row(self._pick(lesson.rows.count)), range(1, len(self.trace.rounds) + 1)
        k, rate = lesson.target.leading_output(row.scores(len(numbers))), figures.rate.value
        leaves = [row.leaf(number, k) for number in numbers]
        columns: list[GridColumn] = [
            (t("word.tree"), [*map(str, numbers)]),
            (t("practice.vote"), [lesson.target.classes[leaf.vote] for leaf in leaves]),
            figure_column(None, [*map(figures.say, numbers)]),
            figure_column(t("setting.learning_rate"), [figures.rate] * len(numbers)),
        ]
        mistakes = {
            "no_rate": sum(leaf.output.value for leaf in leaves),
            "equal_votes": rate * sum(float(np.sign(leaf.output.value)) for leaf in leaves),
        }
        sums = Prediction(lesson, row, len(numbers)).score_arithmetic(k, t("word.score"))
        prompt = t("practice.ask.score", row=row.id, label=lesson.target.label(k))
        score = row.score(len(numbers), k).value
        worked = [column_grid(columns), *sums]
        return self._problem("score", t("stage.model"), prompt, worked, score, mistakes)
