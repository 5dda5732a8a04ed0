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
from gbdt_app.methods.adaboost.figures import adaboost_figures
from gbdt_app.methods.weighted.practice import WeightedMaker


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
        return {
            self.t("sheet.weight_after"): adaboost_figures(self.lesson).row(row).weight(self.round - 1).value
        }

    def conventions(self) -> list[str]:
        return [self.t("sheet.first_weights", count=self.lesson.rows.count)] * (self.round == 1)

    def has_surprise(self) -> bool:
        """A perfect or a useless tree, or a leaf whose vote is level."""
        figures, numbers = adaboost_figures(self.lesson), range(1, len(self.trace.rounds) + 1)
        leaves = [figures.node(n, 0, leaf) for n in numbers for leaf in figures.tree(n).leaves()]
        weights = [sorted([0, *(each.value for each in leaf.class_weights)]) for leaf in leaves]
        return any(map(figures.ending, numbers)) or any(each[-1] < 1.02 * each[-2] for each in weights)

    def error(self, place: Place) -> Problem:
        lesson, t, figures = self.lesson, self.t, adaboost_figures(self.lesson)
        error, rows = figures.error(place.round), figures.training
        own = [figures.row(row) for row in rows.tolist()]
        columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
        columns.append(
            (t("practice.vote"), [lesson.target.classes[r.leaf(place.round, 0).vote] for r in own])
        )
        columns.append(figure_column(None, [row.weight(place.round - 1) for row in own]))
        mistakes = {
            "unweighted": figures.wrong_rows(place.round)[rows].mean(),
            "right_not_wrong": 1 - error.value,
        }
        worked = list[Block](
            [column_grid(columns), lesson.arithmetic.total(t("workbook.column.error"), error)]
        )
        return self._problem("error", place, t("practice.ask.error"), worked, error.value, mistakes)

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
        return self._problem(
            "say", place, self.t("practice.ask.say", count=count), worked, say.value, mistakes
        )

    def weight(self, place: Place) -> Problem:
        lesson, t, figures, done = self.lesson, self.t, adaboost_figures(self.lesson), place.round
        row = int(figures.training[self._pick(len(figures.training))])
        own, rows = figures.row(row), np.array([row])
        old, new, say, total = (
            own.weight(done - 1),
            own.weight(done),
            figures.say(done),
            figures.normaliser(done),
        )
        columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
        columns.append((t("practice.vote"), [lesson.target.classes[own.leaf(done, 0).vote]]))
        columns += [figure_column(None, [each]) for each in (old, say, total)]
        columns.append(figure_column(t("setting.learning_rate"), [figures.rate]))
        signed = say.value if figures.wrong_rows(done)[row] else -say.value
        mistakes = {
            "not_divided": old.value * math.exp(figures.rate.value * signed),
            "wrong_way": old.value * math.exp(-figures.rate.value * signed) / total.value,
            "no_rate": old.value * math.exp(signed) / total.value,
        }
        worked = list[Block]([column_grid(columns), lesson.arithmetic.line(lesson.row_name(row), new)])
        return self._problem(
            "weight", place, t("practice.ask.weight", row=own.id), worked, new.value, mistakes
        )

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
        return self._problem(
            "score", t("stage.model"), prompt, [column_grid(columns), *sums], score, mistakes
        )
