"""Questions on gradient boosting: the start, a residual, a split, an output and the update."""

from dataclasses import replace

import numpy as np

from gbdt_app.lesson.blocks import Block, Formula, Text
from gbdt_app.lesson.maths.expressions import Figure, Ranked, inputs
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import MOST_TERMS, as_text, in_figures, in_letters, letters
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.grids import GridColumn, column_grid, figure_column
from gbdt_app.lesson.practice.maker import ProblemMaker
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.workings.figures import sorted_terms
from gbdt_app.methods.boosting.paper import start_formula
from gbdt_app.methods.boosting.workings import residual_lines
from gbdt_engine._inspect import Floats, leaf_letters


class BoostingMaker(ProblemMaker):
    def steps(self, split: Problem) -> list[Problem | None]:
        # With a tree for each class, one update is already a whole round.
        updates = [] if self.lesson.target.owners else [self._fair(self.update)]
        start = [self.start()] if self.round == 1 else []
        return [*start, self._fair(self.residual), split, self._fair(self.output), *updates]

    def outcome(self) -> Problem:
        return self._fair(self.update)

    def left_by_earlier_rounds(self, row: int) -> dict[str, float]:
        scores = self.trace.scores[self.round - 1][row].tolist()
        return {self._of_class(self.t("sheet.score_after"), k): each for k, each in enumerate(scores)}

    def _ask(self, kind: str, output: int, **facts: object) -> str:
        target = self.lesson.target
        return self.t(f"practice.ask.{kind}.{target.kind}", label=target.label(output), **facts)

    def start(self) -> Problem:
        lesson, t, figures, k = self.lesson, self.t, self.lesson.figures, self._pick(len(self.trace.start))
        start = figures.start(k)
        ranked = [each.expression for each in inputs(start.expression) if isinstance(each.expression, Ranked)]
        if ranked:
            fact = self._to_rank(ranked[0], lesson.target.name)
        else:
            groups, total = lesson.target.groups(figures.training), figures.observed_sum(k).shown.about
            counts = [t("start.class_count", label=tag.text, count=len(rows)) for tag, rows in groups]
            facts = {"counts": counts, "count": len(figures.training), "target": lesson.target.name}
            fact = t(f"practice.start.{lesson.target.kind}", total=total, **facts)
        observed = lesson.data.observed[figures.training, k]
        mistakes = lesson.formulas.start_mistakes(start.value, observed) | {"sign": -start.value}
        worked = [Text(fact), *sorted_terms(lesson, start), start_formula(lesson, k)]
        prompt = self._ask("start", k)
        problem = self._problem("start", t("stage.start"), prompt, worked, start.value, mistakes)
        share = {"share_not_score": float(observed.mean())} if lesson.data.classes else {}
        return replace(problem, near_misses=share)

    def _to_rank(self, ranked: Ranked, name: str) -> str:
        values = [as_text(in_figures(ranked.term(row))) for row in sorted(ranked.rows)]
        told = self.t("practice.values", name=name, values=values)
        return self.t.sentences([told, *([f"α = {ranked.level.shown}"] if ranked.level else [])])

    def residual(self) -> Problem:
        lesson, place, row = self.lesson, self._place(), self._pick(self.lesson.rows.count)
        residual, rows = lesson.node(place, 0).residual(row), np.array([row])
        own, done = lesson.figures.row(row), place.round - 1
        predicted = own.prediction(done, place.output)
        columns = [grids.row_column(lesson, rows), grids.target_column(lesson, rows)]
        columns.append(figure_column(lesson.target.predicted(place.output), [predicted]))
        others = [each for each in inputs(residual.expression) if each.id.kind in ("score", "delta")]
        columns += [figure_column(None, [each]) for each in others[:1] if each.id != predicted.id]
        facts = [column_grid(columns), *self._settings_in(residual)]
        prompt = self.t("practice.ask.residual", row=lesson.rows.id(row))
        if done and lesson.formulas.has_link:  # the sheet gives the score
            facts.insert(0, lesson.arithmetic.line(lesson.of_loss("prediction"), predicted))
        worked = [*facts, *residual_lines(lesson, place, row, lesson.row_name(row))]
        mistakes = {"residual_not_gradient": own.gap(done, place.output).value, "sign": -residual.value}
        problem = self._problem("residual", place, prompt, worked, residual.value, mistakes)
        if not done or not lesson.data.classes or lesson.settings.loss == "exponential":
            return problem
        link = "practice.from_score.softmax" if lesson.target.owners else "practice.from_score.sigmoid"
        return replace(problem, hint=self.t.sentences([self.t(link), problem.hint]))

    def _split_facts(self, root: NodeFigures) -> tuple[list[Block], str]:
        lesson, t = self.lesson, self.t
        columns = [grids.row_column(lesson, root.rows), *grids.feature_columns(lesson, root.rows)]
        columns += [*_columns_behind(root.cover), *_columns_behind(root.residual_sum, t("grid.residual"))]
        hint = t("practice.hint.split", weight=letters(lesson.figures.penalised(root.cover)))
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
            columns = [figure_column(None, [each]) for each in (leaf.size, *shared)]
        elif len(leaf.rows) <= MOST_TERMS:
            residuals = _columns_behind(leaf.residual_sum, t("grid.residual"))
            columns = [grids.row_column(lesson, leaf.rows), *residuals]
            columns += [each for each in _columns_behind(leaf.hessian_sum) if each[1] != columns[-1][1]]
        else:
            totals = {total.id: total for total in (leaf.size, leaf.residual_sum, leaf.hessian_sum)}.values()
            columns = [figure_column(t("grid.rows") if f.id.kind == "size" else None, [f]) for f in totals]
        output = leaf.output
        if owners := lesson.target.owners:
            told.append(Text(t("practice.class_count", count=len(owners))))
        worked = [
            *told,
            column_grid(columns),
            *self._settings_in(output),
            *sorted_terms(lesson, output),
            Formula(t("word.output"), ("γ = ", *in_letters(output.expression))),
            lesson.arithmetic.output(t("leaf_name", letter=names[leaf.node]), leaf),
        ]
        prompt = t("practice.ask.output", row=lesson.rows.id(int(leaf.rows[self._pick(len(leaf.rows))])))
        mistakes = lesson.formulas.output_mistakes(leaf) | {"sign": -output.value}
        problem = self._problem("output", place, prompt, worked, output.value, mistakes)
        return replace(problem, near_misses={"times_rate": lesson.settings.learning_rate * output.value})

    def _update_mistakes(self, scores: Floats, outputs: Floats, k: int) -> dict[str, float]:
        link, rate = self.trace.loss.link, self.lesson.settings.learning_rate
        mistakes = {"no_rate": link(scores + outputs)[k], "sign": link(scores - rate * outputs)[k]}
        return mistakes | self.lesson.formulas.update_mistakes(scores[k], link(scores)[k], outputs[k], rate)

    def update(self) -> Problem:
        lesson, t, place, owners = self.lesson, self.t, self._place(), self.lesson.target.owners
        row = lesson.figures.row(self._pick(lesson.rows.count))
        done, each = place.round, range(len(self.trace.start))
        old, outputs = [row.score(done - 1, k) for k in each], [row.leaf(done, k).output for k in each]
        columns: list[GridColumn] = [(t("word.class"), owners)] if owners else []
        columns.append(figure_column(t("grid.old_score"), old))
        answer = row.prediction(done, place.output)
        labels = [lesson.target.owner_or(k, t("word.score")) for k in each]
        worked = [lesson.arithmetic.line(labels[k], row.score(done, k)) for k in each]
        if lesson.formulas.has_link:
            columns.append(figure_column(None, [row.prediction(done - 1, k) for k in each]))
            worked.append(lesson.arithmetic.line(lesson.of_loss("prediction"), answer))
        columns.append(figure_column(t("practice.leaf_output"), outputs))
        columns.append(figure_column(t("setting.learning_rate"), [lesson.figures.rate] * len(old)))
        scores, moves = (np.array([figure.value for figure in group]) for group in (old, outputs))
        mistakes = self._update_mistakes(scores, moves, place.output)
        prompt = self._ask("update", place.output, row=row.id)
        return self._problem("update", place, prompt, [column_grid(columns), *worked], answer.value, mistakes)


def _columns_behind(total: Figure, header: str | None = None) -> list[GridColumn]:
    """Returns a column for each kind of figure, such as r or p, that a sum takes from its rows."""
    by_symbol: dict[str, dict[object, Figure]] = {}
    for figure in inputs(total.expression):
        by_symbol.setdefault(figure.symbol, {})[figure.id] = figure
    return [figure_column(header, list(figures.values())) for figures in by_symbol.values()]
