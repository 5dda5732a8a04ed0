"""Questions on AdaBoost: a split, an error, a say, a new weight and the vote."""

import math
from dataclasses import replace

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.arithmetic import core
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.expressions import as_printed
from gbdt_app.lesson.figures.adaboost import ballots
from gbdt_app.lesson.grids import Column, column_grid, figure_column
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.weighed import WeighedMaker
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.rows import ROWS_ON_SCREEN

_TREES_IN_VOTE = 3


class AdaBoostMaker(WeighedMaker):
    def problems(self) -> list[Problem | None]:
        place, other = self._place(), self._place()  # where they differ, no question shows another's answer
        by_formula = (
            [self.say(place), self.weight(place)] if not ballots(self.lesson).ending(place.round) else []
        )
        return [self.split(), self.error(other), *by_formula, self.score()]

    def steps(self, split: Problem) -> list[Problem | None]:
        place = self._place()
        return [split, self.error(place), self.say(place), self.weight(place)]

    def outcome(self) -> Problem:
        score, place = self.score(), self._place()
        return replace(score, worked=[*self.error(place).worked, *self.say(place).worked, *score.worked])

    def has_surprise(self) -> bool:
        """A perfect or a useless tree, or a leaf whose vote is level."""
        figures, numbers = ballots(self.lesson), range(1, len(self.trace.rounds) + 1)
        leaves = [figures.node(n, 0, leaf) for n in numbers for leaf in figures.tree(n).leaves()]
        weights = [sorted([0, *(each.value for each in leaf.class_weights)]) for leaf in leaves]
        return any(map(figures.ending, numbers)) or any(each[-1] < 1.02 * each[-2] for each in weights)

    def error(self, place: Place) -> Problem:
        lesson, t, figures = self.lesson, self.t, ballots(self.lesson)
        error, rows, tree = figures.error(place.round), figures.training, figures.tree(place.round)
        is_wrong = figures.wrong_rows(place.round)
        if len(rows) <= ROWS_ON_SCREEN:
            own = [figures.row(row) for row in rows.tolist()]
            votes = [lesson.target.classes[row.leaf(place.round, 0).vote] for row in own]
            weights = [row.weight(place.round - 1) for row in own]
            columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
            columns += [(t("practice.vote"), votes), figure_column(None, weights)]
            wrong = [weight for weight, row in zip(weights, rows, strict=True) if is_wrong[row]]
        else:
            leaves = [figures.node(place.round, 0, leaf) for leaf in tree.leaves()]
            by_class = [[leaf.class_weight(k) for leaf in leaves] for k in range(len(lesson.target.classes))]
            columns = [(t("practice.vote"), [lesson.target.classes[leaf.vote] for leaf in leaves])]
            columns += [figure_column(None, weights) for weights in by_class]
            wrong = [
                w
                for k, own_weights in enumerate(by_class)
                for w, leaf in zip(own_weights, leaves, strict=True)
                if leaf.vote != k
            ]
        answers = [error.value, sum(weight.shown.number for weight in wrong), *self._unrounded_error(place)]
        slips = {"unweighted": float(is_wrong[rows].mean()), "right_not_wrong": 1 - error.value}
        worked = [lesson.arithmetic.total(t("workbook.column.error"), error)]
        return self._problem(
            "error", place, t("practice.ask.error"), [column_grid(columns)], worked, answers, slips
        )

    def _unrounded_error(self, place: Place) -> list[float]:
        """In round 1 a student knows that each weight is 1/n, however it is printed."""
        figures = ballots(self.lesson)
        return [float(figures.wrong_rows(1)[figures.training].mean())] * (place.round == 1)

    def say(self, place: Place) -> Problem:
        lesson, figures, count = self.lesson, ballots(self.lesson), len(self.lesson.target.classes)
        say, error = figures.say(place.round), figures.error(place.round)
        odds, others = math.log((1 - error.value) / error.value), math.log(count - 1)
        slips = {
            "say_no_half": odds + others,
            "log10": (odds + others) / 2 / math.log(10),
            "two_class_say": odds / 2,
            "upside_down": (others - odds) / 2,
        }
        facts, prompt = [column_grid([figure_column(None, [error])])], self.t("practice.ask.say", count=count)
        worked = [lesson.arithmetic.line(self.t("stage.say"), say, with_letters=True)]
        answers = [say.value, float(as_printed(core(say)))]
        answers += [(math.log(1 / each - 1) + others) / 2 for each in self._unrounded_error(place)]
        return self._problem("say", place, prompt, facts, worked, answers, slips)

    def weight(self, place: Place) -> Problem:
        lesson, t, figures, done = self.lesson, self.t, ballots(self.lesson), place.round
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
        slips = {
            "not_divided": old.value * math.exp(figures.rate.value * signed),
            "wrong_way": old.value * math.exp(-figures.rate.value * signed) / total.value,
            "no_rate": old.value * math.exp(signed) / total.value,
        }
        worked = [lesson.arithmetic.line(lesson.row_name(row), new)]
        answers, prompt = [new.value, float(as_printed(core(new)))], t("practice.ask.weight", row=own.id)
        return self._problem("weight", place, prompt, [column_grid(columns)], worked, answers, slips, row)

    def score(self) -> Problem:
        lesson, t, figures = self.lesson, self.t, ballots(self.lesson)
        row, numbers = (
            figures.row(self._pick(lesson.rows.count)),
            range(1, len(self.trace.rounds) + 1)[:_TREES_IN_VOTE],
        )
        k, rate = lesson.target.leading_output(row.scores(len(numbers))), figures.rate.value
        leaves = [row.leaf(number, k) for number in numbers]
        columns: list[Column] = [
            (t("word.tree"), [*map(str, numbers)]),
            (t("practice.vote"), [lesson.target.classes[leaf.vote] for leaf in leaves]),
            figure_column(None, [*map(figures.say, numbers)]),
            figure_column(t("setting.learning_rate"), [figures.rate] * len(numbers)),
        ]
        score, read = row.score(len(numbers), k), sum(leaf.output.shown.number for leaf in leaves)
        slips = {
            "no_rate": read,
            "equal_votes": rate * sum(float(np.sign(leaf.output.value)) for leaf in leaves),
        }
        worked: list[Block] = Prediction(lesson, row, len(numbers)).score_arithmetic(k, t("word.score"))
        prompt = t("practice.ask.score", row=row.id, label=lesson.target.label(k))
        return self._problem(
            "score",
            t("stage.model"),
            prompt,
            [column_grid(columns)],
            worked,
            [score.value, rate * read],
            slips,
        )
