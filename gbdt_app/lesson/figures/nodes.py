"""One node's figures: its sums, its output and the gains of its questions."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from gbdt_app.lesson.expressions import Expression, Figure, FigureId, Literally, apply
from gbdt_app.lesson.figures.checking import checked
from gbdt_app.lesson.numbers import short
from gbdt_app.lesson.printing import letters
from gbdt_app.lesson.remembering import remembered
from gbdt_engine._inspect import Floats, Indices, PlainGroup, Question, TreeReplay

if TYPE_CHECKING:
    from gbdt_app.lesson.figures import Figures

_ONE = Literally("1")


@dataclass(eq=False)
class NodeFigures:
    """Of the rows that a node learned from, or of those among them that give one `answer` to a question."""

    figures: "Figures"
    number: int
    k: int
    node: int
    answer: tuple[Question, bool] | None = None
    output_symbol: ClassVar[str] = "γ"

    def __post_init__(self) -> None:
        self._tree_place = self.figures.trace.tree_of(self.k)
        self.tree = self.figures.trace.rounds[self.number - 1][self._tree_place]
        self.path = self.tree.nodes[self.node].path
        self._chapter = self.figures.chapter

    @property
    def _replay(self) -> TreeReplay:
        return self.figures.replay(self.number, self._tree_place)

    def id(self, kind: str, *more: object) -> FigureId:
        if self.answer is not None:
            more = (*self.answer[0], self.answer[1])
        subject = "~".join(map(str, [self.path, *more]))
        return FigureId(kind, self.number, self.k, subject)

    @cached_property
    def rows(self) -> Indices:
        rows = self._replay.rows(self.node)
        if self.answer is None:
            return rows
        question, is_yes = self.answer
        return np.compress(question.answers(self.figures.trace.data.values)[rows] == is_yes, rows)

    @remembered
    def sides(self, question: Question) -> tuple[Self, Self]:
        return replace(self, answer=(question, True)), replace(self, answer=(question, False))

    @property
    @remembered
    def search(self) -> PlainGroup:
        """Every question that it could have asked."""
        return self._replay.search(self.node)

    def residual(self, row: int) -> Figure:
        return self.figures.row(row).residual(self.number - 1, self.k)

    def gap(self, row: int) -> Figure:
        return self.figures.row(row).gap(self.number - 1, self.k)

    @property
    def gaps(self) -> Floats:
        return np.asarray(self._replay.before.gaps[self.rows, self.k])

    @property
    def heights(self) -> Floats:
        """What the tree tells its rows apart by."""
        return self._replay.residuals[self.rows]

    def caption(self, row: int) -> Figure:
        """What a row carries down the tree."""
        return self.residual(row)

    def later_caption(self, row: int) -> Figure | None:
        """What the round changes that to, if the stage shows it."""
        return None

    def sizes(self, later: int = 0) -> Floats:
        """How much each row of the table counts in this tree, or `later` in the next."""
        return np.ones(len(self.figures.trace.held_out))

    def amounts(self, rows: Indices, later: int = 0) -> list[float]:
        """How much some rows count, by class."""
        data = self.figures.trace.data
        return [*np.bincount(data.class_of_row[rows], minlength=len(data.classes)).tolist()]

    @property
    def summary(self) -> Figure:
        """What a click on its rows explains, while it has no output."""
        return self.residual_sum

    def output_source(self, row: int) -> Figure:
        """What a row brings to its leaf's output."""
        return self.residual(row) if self.figures.formulas.takes_newton_step else self.gap(row)

    @property
    @remembered
    def size(self) -> Figure:
        return self.figures.count(self.id("size"), self.rows)

    @property
    @remembered
    def residual_sum(self) -> Figure:
        residuals = self._replay.residuals[self.rows]
        return self.figures.total(self.id("residual_sum"), "Σr", self.rows, residuals, self.residual)

    @property
    def mean_residual(self) -> Figure:
        residuals = self._replay.residuals[self.rows]
        write = partial(short, noise=1e-13 * float(np.abs(residuals).max()))
        derive = partial(apply, "mean", self.residual_sum, self.size)
        return Figure(self.id("mean_residual"), "r̄", float(residuals.mean()), write, derive)

    @property
    @remembered
    def curvature_sum(self) -> Figure:
        def term(row: int) -> Expression:
            return self.figures.row(row).curvature(self.number - 1, self.k) or _ONE

        if (first := term(0)) is _ONE:
            return self.size
        symbol = "Σ" + letters(apply("tight", first))
        terms = self._replay.before.curvatures[self.rows, self.k]
        return self.figures.total(self.id("curvature_sum"), symbol, self.rows, terms, term)

    @property
    def cover(self) -> Figure:
        """What the similarity divides by, before any penalty."""
        return self._chapter.cover(self)

    @property
    def denominator(self) -> Expression:
        """Of the Newton step."""
        return self._chapter.penalised(self.figures, self.curvature_sum)

    @property
    def newton_step(self) -> Expression:
        return self.residual_sum / self.denominator

    @property
    @remembered
    def output(self) -> Figure:
        own, write = self.tree.outputs[self.node], self.figures.digits.kept
        value = float(own[self.k] if own.ndim else own)
        return Figure(self.id("output"), self.output_symbol, value, write, self.output_expression)

    @property
    def worked_output(self) -> Figure:
        """As worked out from its rows. Only another library's can differ."""
        return self.output

    def output_expression(self) -> Expression:
        value = self._chapter.leaf_value(self)
        if self.figures.trace.settings.max_delta_step is not None:
            value = apply("cap", value, self.figures.setting("max_delta_step"))
        return self.figures.kept(value)

    @property
    @remembered
    def similarity(self) -> Figure:
        total = self.residual_sum
        expression = apply("square", total) / self._chapter.penalised(self.figures, self.cover)
        value = self._replay.criterion.score_of(self.rows)
        noise = 0.0 if total.shown.number else value  # the square of a sum that is only float noise
        return checked(self.id("similarity"), "S", value, lambda: expression, noise)

    def gain_id(self, question: Question) -> FigureId:
        return self.id("gain", *question)

    @remembered
    def gain(self, question: Question) -> Figure:
        criterion = self._replay.criterion
        value = criterion.gain(self.rows, question.answers(self.figures.trace.data.values)[self.rows])
        derive = cache(partial(self.gain_expression, question))
        return checked(self.gain_id(question), "G", value, derive, criterion.tolerance)

    def gain_expression(self, question: Question) -> Expression:
        yes, no = self.sides(question)
        return yes.similarity + no.similarity - self.similarity
