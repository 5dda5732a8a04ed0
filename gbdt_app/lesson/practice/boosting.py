"""Questions on gradient boosting: the start, a residual, a split, an output, the update and a new row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.arithmetic import core
from gbdt_app.lesson.blocks import Beside, Block, Formula, Text
from gbdt_app.lesson.chapters.boosting.start import formula as start_formula
from gbdt_app.lesson.expressions import Figure, Ranked, as_printed, evaluate, inputs, peeled
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.grids import Column, column_grid, figure_column
from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.practice.maker import Maker
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.printing import MOST_TERMS, as_text, in_figures, in_letters, letters, spelled_out
from gbdt_app.lesson.workings.figures import sorted_terms
from gbdt_app.lesson.workings.rows import residual_lines
from gbdt_engine._inspect import Floats, Question, leaf_letters

_MOST_TO_SORT = 15
_TREES_IN_PREDICTION = 2


class BoostingMaker(Maker):
    def problems(self) -> list[Problem | None]:
        opening = [self.start(), self._fair(self.residual), self.split()]
        return [*opening, *map(self._fair, (self.output, self.update, self.prediction))]

    def steps(self, split: Problem) -> list[Problem | None]:
        # With a tree for each class, the first update is already a whole round.
        updates = [] if self.lesson.target.owners else [self._fair(self.update)]
        return [self.start(), self._fair(self.residual), split, self._fair(self.output), *updates]

    def outcome(self) -> Problem:
        return self._fair(self.update)

    def _ask(self, kind: str, output: int, **facts: object) -> str:
        target = self.lesson.target
        return self.t(f"practice.ask.{kind}.{target.kind}", label=target.label(output), **facts)

    def start(self) -> Problem:
        lesson, t, figures, k = self.lesson, self.t, self.lesson.figures, self._pick(len(self.trace.start))
        start = figures.start(k)
        ranked = [each.expression for each in inputs(start.expression) if isinstance(each.expression, Ranked)]
        if (chosen := lesson.settings.base_prediction) is not None:
            fact = lesson.of_loss("start.given", value=given(chosen))
        elif ranked:
            fact = self._to_rank(ranked[0], lesson.target.name)
        else:
            groups, total = lesson.target.groups(figures.training), figures.observed_sum(k).shown.about
            counts = [t("start.class_count", label=tag.text, count=len(rows)) for tag, rows in groups]
            facts = {"counts": counts, "count": len(figures.training), "target": lesson.target.name}
            fact = t(f"practice.start.{lesson.target.kind}", total=total, **facts)
        observed = lesson.data.observed[figures.training, k]
        answers = [start.value, float(evaluate(core(start)))]
        slips = _with_sign(lesson.formulas.start_slips(answers[1], observed), answers)
        prompt, worked = self._ask("start", k), [*sorted_terms(lesson, start), start_formula(lesson, k)]
        problem = self._problem("start", t("stage.start"), prompt, [Text(fact)], worked, answers, slips)
        if chosen is not None:
            return replace(problem, hint=t("practice.hint.given_start"))
        return replace(
            problem, near_misses={"share_not_score": float(observed.mean())} if lesson.data.classes else {}
        )

    def _to_rank(self, ranked: Ranked, name: str) -> str:
        """All the values if they are few, or else those around the place that is wanted."""
        rows, first = ranked.rows, max(0, int(ranked.place) - 1)
        is_few = len(rows) <= _MOST_TO_SORT
        values = [
            as_text(in_figures(ranked.term(row)))
            for row in (sorted(rows) if is_few else rows[first : first + 4])
        ]
        told = self.t(
            "practice.values" if is_few else "practice.sorted_values",
            name=name,
            values=values,
            count=len(rows),
            first=first + 1,
        )
        return self.t.sentences([told, *([f"α = {ranked.level.shown}"] if ranked.level else [])])

    def residual(self) -> Problem:
        lesson, place, row = self.lesson, self._place(), self._pick(self.lesson.rows.count)
        residual, rows = lesson.node(place, 0).residual(row), np.array([row])
        predicted = lesson.figures.row(row).prediction(place.round - 1, place.output)
        columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
        own, done = lesson.figures.row(row), place.round - 1
        columns.append(figure_column(lesson.target.predicted(place.output), [predicted]))
        others = [each for each in inputs(residual.expression) if each.id.kind in ("score", "delta")]
        columns += [figure_column(None, [each]) for each in others[:1] if each.id != predicted.id]
        facts = [column_grid(columns), *self._settings_in(residual)]
        prompt = self.t("practice.ask.residual", row=lesson.rows.id(row))
        worked = residual_lines(lesson, place, row, lesson.row_name(row))
        answers = [residual.value, float(as_printed(core(residual)))]
        slips = _with_sign({"residual_not_gradient": own.gap(done, place.output).value}, answers)
        return self._problem("residual", place, prompt, facts, worked, answers, slips, row)

    def _split_facts(self, root: NodeFigures, questions: Sequence[Question]) -> tuple[list[Block], str]:
        lesson, t = self.lesson, self.t
        if self._is_listed(root):
            columns = [grids.row_column(lesson, root.rows), *grids.feature_columns(lesson, root.rows)]
            columns += [*_columns_behind(root.cover), *_columns_behind(root.residual_sum, t("grid.residual"))]
        else:
            columns = [(t("word.question"), [*map(lesson.rules.question_text, questions)])]
            for side, word in enumerate((t("tree.yes"), t("tree.no"))):
                groups = [root.sides(each)[side] for each in questions]
                for totals in ([group.residual_sum for group in groups], [group.cover for group in groups]):
                    columns.append(figure_column(f"{totals[0].symbol} ({word})", totals))
        hint = t("practice.hint.split", weight=letters(lesson.chapter.penalised(lesson.figures, root.cover)))
        return [column_grid(columns), *self._settings_in(root.similarity)], hint

    def _settings_in(self, figure: Figure) -> list[Block]:
        used = {each.id: each for each in inputs(figure.expression) if each.id.kind == "setting"}.values()
        return [
            Text(f"{each.symbol or self.t(f'setting.{each.id.subject}')} = {each.shown}") for each in used
        ]

    def output(self) -> Problem:
        lesson, t, place = self.lesson, self.t, self._place()
        names = leaf_letters(lesson.replay(place).tree)
        leaf = lesson.node(place, list(names)[self._pick(len(names))])
        terms, told = lesson.formulas.leaf_terms(leaf), list[Block]()
        if isinstance(ranked := terms[0].expression, Ranked):
            told.append(Text(self._to_rank(ranked, "d")))
            shared = lesson.formulas.round_figures(lesson.figures, place.round - 1)
            summed = terms[1:] if len(leaf.rows) > _MOST_TO_SORT else []
            columns = [figure_column(None, [each]) for each in (leaf.size, *shared, *summed)]
        elif len(leaf.rows) <= MOST_TERMS:
            columns = [
                grids.row_column(lesson, leaf.rows),
                *_columns_behind(leaf.residual_sum, t("grid.residual")),
            ]
            columns += [each for each in _columns_behind(leaf.curvature_sum) if each[1] != columns[-1][1]]
        else:
            totals = {
                total.id: total for total in (leaf.size, leaf.residual_sum, leaf.curvature_sum)
            }.values()
            columns = [figure_column(t("grid.rows") if f.id.kind == "size" else None, [f]) for f in totals]
        output = leaf.output
        answers = [output.value, float(as_printed(spelled_out(peeled(output.expression, "round")[0])))]
        slips = _with_sign(lesson.formulas.output_slips(leaf), answers)
        worked = [
            *sorted_terms(lesson, output),
            Formula(t("word.output"), ("γ = ", *in_letters(output.expression))),
            lesson.arithmetic.output(t("leaf_name", letter=names[leaf.node]), leaf),
        ]
        if owners := lesson.target.owners:
            told.append(Text(t("practice.class_count", count=len(owners))))
        facts = [*told, column_grid(columns), *self._settings_in(output)]
        row = int(leaf.rows[self._pick(len(leaf.rows))])
        prompt = t("practice.ask.output", row=lesson.rows.id(row))
        return self._problem("output", place, prompt, facts, worked, answers, slips, row)

    def _moved(self, scores: Floats, outputs: Floats, k: int) -> tuple[list[float], dict[str, list[float]]]:
        """The prediction after some trees' outputs (trees × outputs), and what each usual slip gives.

        Each comes twice: with the scores rounded as the model rounds them, and with no rounding.
        """
        scoring, rate = self.trace.scoring, self.lesson.settings.learning_rate
        ways = (scoring, replace(scoring, decimals=None))

        def predicted(steps: Floats) -> list[float]:
            return [float(scoring.loss.link(reduce(way.step, steps, scores))[k]) for way in ways]

        old, moved = float(scoring.predictions(scores)[k]), outputs[:, k].sum()
        slips = {"no_rate": predicted(outputs / rate), "sign": predicted(-outputs)}
        for name, value in self.lesson.formulas.update_slips(scores[k], old, moved, rate).items():
            slips[name] = [value]
        if "score_not_probability" in slips:
            slips["score_not_probability"].insert(0, reduce(scoring.step, outputs, scores)[k])
        return predicted(outputs), slips

    def update(self) -> Problem:
        lesson, t, place, owners = self.lesson, self.t, self._place(), self.lesson.target.owners
        picked = self._pick(lesson.rows.count)
        row, done, each = lesson.figures.row(picked), place.round, range(len(self.trace.start))
        old, outputs = [row.score(done - 1, k) for k in each], [row.leaf(done, k).output for k in each]
        columns: list[Column] = [(t("word.class"), owners)] if owners else []
        columns.append(figure_column(t("grid.old_score"), old))
        answer = row.prediction(done, place.output)
        worked = [
            lesson.arithmetic.line(lesson.target.owner_or(k, t("word.score")), row.score(done, k))
            for k in each
        ]
        if lesson.formulas.has_link:
            columns.append(figure_column(None, [row.prediction(done - 1, k) for k in each]))
            worked.append(lesson.arithmetic.line(lesson.of_loss("prediction"), answer))
        columns.append(figure_column(t("practice.leaf_output"), outputs))
        columns.append(figure_column(t("setting.learning_rate"), [lesson.figures.rate] * len(old)))
        from_shown, slips = self._moved(_as_read(old), _as_read(outputs)[None], place.output)
        prompt = self._ask("update", place.output, row=row.id)
        return self._problem(
            "update",
            place,
            prompt,
            [column_grid(columns)],
            worked,
            [answer.value, *from_shown],
            slips,
            picked,
        )

    def prediction(self) -> Problem:
        lesson, rules, each = self.lesson, self.lesson.rules, range(len(self.trace.start))
        output, count = self._pick(len(each)), min(len(self.trace.rounds), _TREES_IN_PREDICTION)
        values = np.array([[cells[self._pick(lesson.rows.count)]] for cells in lesson.data.values])
        walk, numbers = Prediction(lesson, values, count), list(range(1, count + 1))
        asked = {
            split.question.column for trees in self.trace.rounds[:count] for split in trees[output].splits
        }
        row = column_grid(
            [(rules.column_name(c), [rules.cell_text(c, values[c, 0])]) for c in sorted(asked) or [0]]
        )
        whole = walk.trees(numbers, output, lit=False)
        first, second = (replace(whole, items=part) for part in (whole.items[:3], whole.items[3:]))
        facts: list[Block] = [
            row,
            Beside([first], [second], 0.58) if count > 1 else whole,
        ]  # a phone stacks them
        # The other classes' trees would fill the page, so their sums are given.
        scores = [walk.row.score(0 if k == output else count, k) for k in each]
        if others := [
            figure_column(f"F({lesson.target.label(k)})", [scores[k]]) for k in each if k != output
        ]:
            facts.append(column_grid(others))
        outputs = np.zeros((count, len(each)))
        outputs[:, output] = _as_read([walk.row.leaf(number, output).output for number in numbers])
        from_shown, slips = self._moved(_as_read(scores), outputs, output)
        prompt, worked = self._ask("prediction", output, count=count), walk.arithmetic(output)
        answers = [walk.row.prediction(count, output).value, *from_shown]
        return self._problem("prediction", self.t("page.predict"), prompt, facts, worked, answers, slips)


def _with_sign(slips: dict[str, float], answers: list[float]) -> dict[str, list[float]]:
    return {name: [value] for name, value in slips.items()} | {"sign": [-each for each in answers]}


def _as_read(figures: Sequence[Figure]) -> Floats:
    """As the learner reads them, which a correct calculation starts from."""
    return np.array([figure.shown.number for figure in figures])


def _columns_behind(total: Figure, header: str | None = None) -> list[Column]:
    """Each figure that a sum takes from its rows."""
    by_symbol: dict[str, dict[object, Figure]] = {}
    for figure in inputs(total.expression):
        by_symbol.setdefault(figure.symbol, {})[figure.id] = figure
    return [figure_column(header, list(figures.values())) for figures in by_symbol.values()]
