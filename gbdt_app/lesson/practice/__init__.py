"""Questions made from the walkthrough's own steps. A seed picks the round, the rows and the leaves."""

import math
import random
from collections.abc import Sequence

import numpy as np

from gbdt_app.lesson import arithmetic, grids
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.figures import given
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.lesson import ROWS_ON_SCREEN, Lesson, leaf_letters
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.prediction import Prediction
from gbdt_engine._inspect import Floats, safe_ratio

_CHOICES = 4
_TREES_IN_PREDICTION = 2


def problems(lesson: Lesson, seed: int, rounds: Sequence[int] | None = None) -> list[Problem]:
    maker = _Maker(lesson, seed, rounds or lesson.outline.default_rounds()[:3])
    made = [
        maker.start(),
        maker.residual(),
        maker.split(),
        maker.output(),
        maker.update(),
        maker.prediction(),
    ]
    return [problem for problem in made if problem is not None]


class _Maker:
    def __init__(self, lesson: Lesson, seed: int, rounds: Sequence[int]) -> None:
        self.lesson, self.t, self.trace = lesson, lesson.t, lesson.trace
        self._random = random.Random(seed)
        self._rounds = rounds

    def _pick(self, count: int) -> int:
        # Only random() is promised the same sequence in every Python version.
        return int(self._random.random() * count)

    def _place(self) -> Place:
        return Place(
            "residuals", self._rounds[self._pick(len(self._rounds))], self._pick(len(self.trace.start))
        )

    def _where(self, place: Place) -> str:
        return self.lesson.kicker(place).rsplit(" · ", 1)[0]

    def _problem(
        self,
        kind: str,
        where: str,
        prompt: str,
        facts: Sequence[Block],
        worked: Sequence[Block],
        answers: Sequence[float],
        mistakes: dict[str, float],
    ) -> Problem:
        decimals = self.lesson.settings.decimals
        if decimals is None:  # two decimals, or two significant digits of a small answer
            decimals = min(max(2, 1 - math.floor(math.log10(abs(answers[0]) or 1))), 10)
        prompt = self.t.sentences([prompt, self.t("practice.precision", count=decimals)])
        hint = self.t(f"practice.hint.{kind}.{self.lesson.task}")
        return Problem(kind, where, prompt, facts, hint, worked, tuple(answers), decimals, mistakes)

    def _shown(self, values: Floats) -> Floats:
        """The figures as the learner reads them, which a correct calculation starts from."""
        return np.array([self.lesson.figures.kept(value).number for value in values])

    def start(self) -> Problem:
        lesson, t = self.lesson, self.t
        output = self._pick(len(self.trace.start))
        training = np.flatnonzero(~self.trace.held_out)
        if (chosen := lesson.settings.base_prediction) is not None:
            fact = t(
                "practice.start_chosen" if lesson.task != "multiclass" else "practice.start_equal",
                value=given(chosen),
            )
        elif lesson.classes:
            counts = [
                t("start.class_count", label=tag.text, count=len(rows))
                for tag, rows in lesson.groups(training)
            ]
            fact = t("practice.start_counts", counts=counts)
        else:
            observed = lesson.data.observed[training, 0]
            total = lesson.figures.total(observed.sum(), observed).about
            fact = t("practice.start_sum", count=len(training), target=lesson.target, total=total)
        answer = float(self.trace.start[output])
        loss, observed = self.trace.loss, lesson.data.observed[training]
        exact = loss.best_constant(observed)[output] if chosen is None else loss.score_of(chosen)
        mistakes = {"log10": exact / math.log(10)} if lesson.classes else {}
        prompt = t(
            f"practice.ask.start.{'classes' if lesson.classes else 'regression'}",
            label=lesson.output_class(output),
        )
        worked = [arithmetic.start_formula(lesson, output)]
        return self._problem(
            "start", t("stage.start"), prompt, [Text(fact)], worked, [answer], mistakes | {"sign": -answer}
        )

    def residual(self) -> Problem:
        lesson, t, place = self.lesson, self.t, self._place()
        replay, row = lesson.replay(place), self._pick(lesson.row_count)
        predicted = lesson.prediction(replay.predictions[row])
        name = f"p({lesson.output_class(place.output)})" if lesson.classes else t("word.predicted")
        rows = np.array([row])
        columns = [
            (t("word.row"), [lesson.row_name(row)]),
            grids.target_column(lesson, rows),
            figure_column(name, [predicted]),
        ]
        answers = [float(replay.residuals[row]), lesson.data.observed[row, place.output] - predicted.number]
        prompt = t("practice.ask.residual", row=lesson.row_name(row))
        worked = [arithmetic.residual_formula(lesson, replay, row)]
        return self._problem(
            "residual",
            self._where(place),
            prompt,
            [column_grid(columns)],
            worked,
            answers,
            {"sign": -answers[0]},
        )

    def split(self) -> Problem | None:
        lesson, t, place = self.lesson, self.t, self._place()
        replay = lesson.replay(place)
        ranked = replay.search(0).ranked(_CHOICES)
        if len(ranked) < 2:
            return None
        shuffled = sorted(ranked, key=lambda _: self._random.random())
        texts, rows = [lesson.question_text(each.question) for each in shuffled], replay.rows(0)
        weight = arithmetic.curvature_name(lesson) if lesson.is_xgboost else "n"
        if len(rows) <= ROWS_ON_SCREEN and len(lesson.data.features) <= 5:
            columns = [
                (t("word.row"), [lesson.row_name(row) for row in rows]),
                *grids.feature_columns(lesson, rows),
            ]
            if lesson.is_xgboost and lesson.classes:
                columns.append(figure_column("p", [lesson.prediction(p) for p in replay.predictions[rows]]))
            columns.append(
                figure_column(t("grid.residual"), [lesson.residual(r) for r in replay.residuals[rows]])
            )
        else:
            columns = [(t("word.question"), texts)]
            for side, word in enumerate((t("tree.yes"), t("tree.no"))):
                sums = [
                    arithmetic.node_sums(lesson, replay, arithmetic.sides(lesson, rows, each.question)[side])
                    for each in shuffled
                ]
                columns += [
                    figure_column(f"Σr ({word})", [s[0] for s in sums]),
                    figure_column(f"{weight} ({word})", [s[1] for s in sums]),
                ]
        gains = [
            (t("word.question"), texts),
            figure_column(t("word.gain"), [arithmetic.gain_figure(replay, each.gain) for each in shuffled]),
        ]
        worked: list[Block] = [
            arithmetic.gain_formula(lesson, replay, 0, ranked[0].question),
            column_grid(gains, text_columns=(0,)),
        ]
        floor = ranked[0].gain - replay.criterion.tolerance
        right = tuple(float(place) for place, each in enumerate(shuffled) if each.gain >= floor)
        hint = t("practice.hint.split", weight=arithmetic.plus_lambda(lesson, weight, in_letters=True))
        facts = [column_grid(columns), *self._setting_facts()]
        return Problem(
            "split", self._where(place), t("practice.ask.split"), facts, hint, worked, right, 0, {}, texts
        )

    def _setting_facts(self) -> list[Block]:
        return [Text(f"λ = {given(self.lesson.settings.reg_lambda)}")] if self.lesson.is_xgboost else []

    def output(self) -> Problem:
        lesson, t, place = self.lesson, self.t, self._place()
        replay = lesson.replay(place)
        letters = leaf_letters(replay.tree)
        leaf = list(letters)[self._pick(len(letters))]
        rows = replay.rows(leaf)
        if len(rows) <= arithmetic.MOST_TERMS:
            residuals = [lesson.residual(r) for r in replay.residuals[rows]]
            predictions = [lesson.prediction(p) for p in replay.predictions[rows]]
            columns = [
                (t("word.row"), [lesson.row_name(row) for row in rows]),
                figure_column(t("grid.residual"), residuals),
            ]
            columns += [figure_column("p", predictions)] if lesson.classes else []
            top = sum(each.number for each in residuals)
            bottom = sum(
                (each.number * (1 - each.number) if lesson.classes else 1) for each in predictions
            ) * (self.trace.loss.curvature_bound if lesson.is_xgboost else 1)
        else:
            totals = arithmetic.leaf_totals(lesson, replay, leaf)
            columns = [(t("grid.rows"), [str(len(rows))]), figure_column("Σr", totals[:1])]
            columns += (
                [figure_column(arithmetic.curvature_name(lesson), totals[1:])] if lesson.classes else []
            )
            top, bottom = totals[0].number, totals[1].number
        facts = [column_grid(columns), *self._setting_facts()]
        if (cap := lesson.settings.max_delta_step) is not None:
            facts.append(Text(f"{t('setting.max_delta_step')} = {given(cap)}"))
        factor = 1 - 1 / len(lesson.classes) if arithmetic.class_factor(lesson) else 1
        step = factor * safe_ratio(np.array(top), np.array(bottom + replay.criterion.reg_lambda))
        answers = [
            float(replay.tree.outputs[leaf]),
            float(self.trace.scoring.kept(step if cap is None else step.clip(-cap, cap))),
        ]
        mistakes = {
            "mean_residual": float(safe_ratio(np.array(top), np.array(float(len(rows))))),
            "sign": -answers[0],
        }
        worked = [arithmetic.general_output_formula(lesson), arithmetic.output_formula(lesson, replay, leaf)]
        return self._problem(
            "output", self._where(place), t("practice.ask.output"), facts, worked, answers, mistakes
        )

    def _moved(self, scores: Floats, outputs: Floats, output: int) -> tuple[float, dict[str, float]]:
        """The prediction after some trees' outputs (trees × outputs), and what each usual slip gives."""
        scoring, rate, total = self.trace.scoring, self.lesson.settings.learning_rate, outputs.sum(axis=0)

        def predicted(steps: Floats) -> float:
            moved = scores
            for step in steps:
                moved = scoring.step(moved, step)
            return float(scoring.predictions(moved)[output])

        mistakes = {"no_rate": predicted(outputs / rate), "sign": predicted(-outputs)}
        if self.lesson.classes:
            before = float(scoring.predictions(scores)[output])
            mistakes["added_to_probability"] = before + rate * total[output]
            mistakes["added_to_probability_unscaled"] = before + total[output]
            mistakes["score_not_probability"] = scores[output] + rate * total[output]
        return predicted(outputs), mistakes

    def update(self) -> Problem:
        lesson, t, place, kept = self.lesson, self.t, self._place(), self.lesson.figures.kept
        row = self._pick(lesson.row_count)
        old, new = (self.trace.scores[place.round - back][row] for back in (1, 0))
        outputs = self.trace.ensemble.round_outputs(place.round, lesson.data.values[:, [row]])[0]
        names = [lesson.output_class(k) for k in range(len(old))]
        columns: list[grids.Column] = [(t("word.class"), names)] if lesson.task == "multiclass" else []
        columns = [*columns, figure_column(t("grid.old_score"), [kept(score) for score in old])]
        if lesson.classes:
            columns.append(
                figure_column("p", [lesson.prediction(p) for p in self.trace.scoring.predictions(old)])
            )
        columns += [
            figure_column(t("practice.leaf_output"), [kept(g) for g in outputs]),
            (t("setting.learning_rate"), [lesson.rate] * len(old)),
        ]
        worked: list[Block] = [
            arithmetic.update_formula(
                lesson, old[k], outputs[k], new[k], names[k] if len(old) > 1 else t("word.score")
            )
            for k in range(len(old))
        ]
        worked += [arithmetic.probability_formula(lesson, new, place.output)] if lesson.classes else []
        from_shown, mistakes = self._moved(self._shown(old), self._shown(outputs)[None], place.output)
        answers = [float(self.trace.predictions(place.round)[row, place.output]), from_shown]
        prompt = t(
            f"practice.ask.update.{'classes' if lesson.classes else 'regression'}",
            row=lesson.row_name(row),
            label=names[place.output],
        )
        return self._problem(
            "update", self._where(place), prompt, [column_grid(columns)], worked, answers, mistakes
        )

    def prediction(self) -> Problem:
        lesson, t, features = self.lesson, self.t, range(len(self.lesson.data.features))
        output, count = self._pick(len(self.trace.start)), min(len(self.trace.rounds), _TREES_IN_PREDICTION)
        values = np.array([[lesson.data.values[column, self._pick(lesson.row_count)]] for column in features])
        walk = Prediction(lesson, values, count)
        asked = sorted(
            {split.question.column for trees in self.trace.rounds[:count] for split in trees[output].splits}
        )
        row = column_grid(
            [(lesson.column_name(c), [lesson.cell_text(c, values[c, 0])]) for c in asked or [0]]
        )
        facts: list[Block] = [row, walk.trees(list(range(1, count + 1)), output, lit=False)]
        start, outputs = self._shown(walk.scores[0]), np.array([self._shown(step) for step in walk.outputs])
        if (
            lesson.task == "multiclass"
        ):  # the other classes' trees would fill the page, so their sums are given
            others = [k for k in range(len(start)) if k != output]
            facts.append(
                column_grid(
                    [
                        figure_column(
                            f"F({lesson.output_class(k)})", [lesson.figures.kept(walk.scores[-1, k])]
                        )
                        for k in others
                    ]
                )
            )
            start[others], outputs[:, others] = self._shown(walk.scores[-1, others]), 0
        from_shown, mistakes = self._moved(start, outputs, output)
        answers = [float(self.trace.scoring.predictions(walk.scores[-1])[output]), from_shown]
        prompt = t(
            f"practice.ask.prediction.{'classes' if lesson.classes else 'regression'}",
            count=count,
            label=lesson.output_class(output),
        )
        return self._problem(
            "prediction", t("page.predict"), prompt, facts, walk.arithmetic(output), answers, mistakes
        )
