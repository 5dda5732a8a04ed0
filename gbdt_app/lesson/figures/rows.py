"""One row's figures: its scores, predictions, residuals and loss."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from gbdt_app.lesson.expressions import Expression, Figure, FigureId, added, evaluate
from gbdt_app.lesson.figures.checking import checked
from gbdt_app.lesson.figures.nodes import NodeFigures
from gbdt_app.lesson.numbers import given, unrounded_probability
from gbdt_app.lesson.remembering import remembered
from gbdt_engine._inspect import Floats, route

if TYPE_CHECKING:
    from gbdt_app.lesson.figures import Figures


@dataclass(eq=False)
class RowFigures:
    """Of a row of the table, or of a new one, which has no `row`, no y and no residual."""

    figures: "Figures"
    values: Floats  # columns × 1
    row: int | None = None

    def __post_init__(self) -> None:
        self._trace, self._formulas = self.figures.trace, self.figures.formulas
        self.id = "new" if self.row is None else str(self._trace.data.row_numbers[self.row])

    @cached_property
    def _new_scores(self) -> Floats:
        return np.vstack(list(self._trace.ensemble.staged_scores(self.values)))

    def scores(self, done: int) -> Floats:
        return np.asarray(self._new_scores[done] if self.row is None else self._trace.scores[done][self.row])

    @remembered
    def leaf(self, number: int, k: int) -> NodeFigures:
        tree = self._trace.rounds[number - 1][self._trace.tree_of(k)]
        return self.figures.node(number, k, int(route(tree.splits, self.values)[0]))

    @remembered
    def observed(self, k: int) -> Figure:
        """The target's cell. For a class, 1 if the cell holds it and else 0."""
        value = float(self._trace.data.observed[self.row, k])
        return Figure(FigureId("observed", 0, k, self.id), "y", value, given)

    @remembered
    def score(self, done: int, k: int) -> Figure:
        def derive() -> Expression:
            if done == 0:
                return self.figures.start(k)
            return self.figures.kept(self.score_expression(done, k))

        id, value = FigureId("score", done, k, self.id), float(self.scores(done)[k])
        return Figure(id, self._formulas.score_symbol, value, self.figures.digits.kept, derive)

    def score_expression(self, done: int, k: int) -> Expression:
        return self.score(done - 1, k) + self._step(done, k)

    def score_as_one_sum(self, done: int, k: int) -> Figure | None:
        """None where rounding after each tree makes one long sum come out differently."""
        steps = [self._step(number, k) for number in range(1, done + 1)]
        whole, score = self.figures.kept(added([self.figures.start(k), *steps])), self.score(done, k)
        if self.figures.digits.decimals is not None and float(evaluate(whole)) != score.value:
            return None
        return replace(score, id=score.id._replace(kind="whole_score"), derive=lambda: whole)

    def _step(self, number: int, k: int) -> Expression:
        return self.figures.rate * self.leaf(number, k).output

    def all_scores(self, done: int) -> list[Figure]:
        return [self.score(done, k) for k in range(len(self._trace.start))]

    @remembered
    def prediction(self, done: int, k: int) -> Figure:
        """Where the loss has no link, this is the score."""
        if not self._formulas.has_link:
            return self.score(done, k)
        return Figure(
            FigureId("prediction", done, k, self.id),
            "p",
            float(self._trace.scoring.predictions(self.scores(done))[k]),
            partial(self._formulas.prediction_text, self.figures.digits),
            lambda: self.figures.kept(self._formulas.link(self.all_scores(done), k)),
        )

    @remembered
    def residual(self, done: int, k: int) -> Figure:
        return Figure(
            FigureId("residual", done, k, self.id),
            "r",
            float(self.figures.standing(done).residuals[self.row, k]),
            partial(self._formulas.residual_text, self.figures.digits),
            lambda: self.figures.kept(self._formulas.residual(self, done, k)),
        )

    def gap(self, done: int, k: int) -> Figure:
        """Observed minus predicted. For the default losses, that is r itself."""
        if self._trace.loss.gradient_is_gap:
            return self.residual(done, k)
        id, value = FigureId("gap", done, k, self.id), float(self.figures.standing(done).gaps[self.row, k])
        return Figure(
            id, "d", value, self.figures.digits.unrounded, lambda: self.observed(k) - self.prediction(done, k)
        )

    @remembered
    def curvature(self, done: int, k: int) -> Expression | None:
        """None where it is 1 for every row."""
        curvature = self._formulas.curvature(self, done, k)
        return curvature and self.figures.chapter.curvature(self.figures, curvature)

    def own_probability(self, done: int, expression: Expression) -> Figure:
        """For a log loss: that of the row's own class, straight from its scores."""
        id, value = FigureId("own_probability", done, 0, self.id), float(np.exp(-self._loss_value(done)))
        return Figure(id, "p", value, unrounded_probability, lambda: expression)

    def loss(self, done: int) -> Figure:
        derive = partial(self._formulas.row_loss, self, done)
        return checked(FigureId("loss", done, 0, self.id), "L", self._loss_value(done), derive)

    def _loss_value(self, done: int) -> float:
        loss, observed = self._trace.reported_loss, self._trace.data.observed[self.row]
        return float(loss.reported_factor * loss.row_losses(observed[None], self.scores(done)[None])[0])
