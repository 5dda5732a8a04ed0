"""Absolute error, quantile and Huber loss: a tree fits the negative gradient r, and a leaf uses d."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np

from gbdt_app.lesson.maths.expressions import Constant, Expression, Figure, FigureId, Ranked, apply
from gbdt_app.lesson.maths.figures import Figures, NodeFigures, RowFigures
from gbdt_app.lesson.maths.losses.formulas import Formulas
from gbdt_app.lesson.maths.losses.squared_error import SquaredErrorFormulas
from gbdt_app.lesson.maths.numbers import Digits, Shown
from gbdt_engine._inspect import Floats, Indices


def _quantile(
    figures: Figures,
    id: FigureId,
    symbol: str,
    rows: Indices,
    values: Floats,
    term: Callable[[int], Expression],
    level: Figure | None,
) -> Figure:
    """Returns a quantile of the rows' values, or their median if `level` is None."""
    value = float(np.quantile(values, level.value if level else 0.5))
    ranked = partial(Ranked, rows[np.argsort(values, kind="stable")], term, level=level)
    return Figure(id, symbol, value, figures.digits.unrounded, ranked)


def _unitless(digits: Digits) -> Digits:
    """A sign is 1 however large the target is, and must not be taken for the target's float noise."""
    return Digits(digits.decimals, 1.0)


class _RobustFormulas(Formulas):
    takes_newton_step = False
    in_libraries = SquaredErrorFormulas.in_libraries
    middle_symbol: ClassVar[str] = "median({})"

    def level(self, figures: Figures) -> Figure | None:
        return None

    def best_start(self, figures: Figures, k: int) -> Expression:
        id, rows, symbol = FigureId("start_quantile"), figures.training, self.middle_symbol.format("y")
        values, level = figures.trace.data.observed[rows, k], self.level(figures)
        return _quantile(figures, id, symbol, rows, values, lambda row: figures.row(row).observed(k), level)

    def hessian(self, row: RowFigures, done: int, k: int) -> None:
        return None

    def middle(self, leaf: NodeFigures, symbol: str = "") -> Figure:
        symbol, level = symbol or self.middle_symbol.format("d"), self.level(leaf.figures)
        return _quantile(leaf.figures, leaf.id("quantile"), symbol, leaf.rows, leaf.gaps, leaf.gap, level)

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return self.middle(leaf)

    def leaf_terms(self, leaf: NodeFigures) -> list[Figure]:
        return [self.middle(leaf)]

    def is_rise(self, before: float, after: float, observed: Floats) -> bool:
        return bool(after > before * (1 + 1e-9) + 1e-13 * np.abs(observed).max())

    def start_mistakes(self, start: float, observed: Floats) -> dict[str, float]:
        return {"mean_not_middle": float(observed.mean())}

    def output_mistakes(self, leaf: NodeFigures) -> dict[str, float]:
        return {"mean_not_middle": float(leaf.gaps.mean()), "gradient_not_residual": leaf.mean_residual.value}


class AbsoluteErrorFormulas(_RobustFormulas):
    message_sections = ("absolute_error", "robust", "numbers")
    loss_in_letters = "L = |y − F|"
    slope_in_letters = "−sign(y − F)"

    def residual_text(self, digits: Digits, value: float) -> Shown:
        return _unitless(digits).rounded(value)

    def residual(self, row: RowFigures, done: int, k: int) -> Expression:
        return apply("sign", row.gap(done, k))

    def row_loss(self, row: RowFigures, done: int) -> Expression:
        return apply("abs", row.gap(done, 0))


class QuantileFormulas(_RobustFormulas):
    message_sections = ("quantile", "robust", "numbers")
    loss_in_letters = "L = max(α (y − F), (α − 1) (y − F))"
    middle_symbol = "Q({})"
    overshoot_note = "quantile_rise"

    def level(self, figures: Figures) -> Figure:
        return figures.setting("alpha")

    def residual_text(self, digits: Digits, value: float) -> Shown:
        return _unitless(digits).rounded(value)

    def residual(self, row: RowFigures, done: int, k: int) -> Expression:
        alpha = self.level(row.figures)
        return apply("by_sign", row.gap(done, k), alpha, Constant("0"), alpha - Constant("1"))

    def row_loss(self, row: RowFigures, done: int) -> Expression:
        alpha, gap = self.level(row.figures), row.gap(done, 0)
        return (alpha if gap.value >= 0 else alpha - Constant("1")) * gap


class HuberFormulas(_RobustFormulas):
    message_sections = ("huber", "robust", "numbers")
    loss_in_letters = "L = min(|d|, δ) × (|d| − ½ min(|d|, δ))"
    slope_in_letters = "−clip(y − F, ±δ)"
    overshoot_note = "huber_rise"

    def delta(self, figures: Figures, done: int) -> Figure:
        rows, id, level = figures.training, FigureId("delta", done), figures.setting("alpha")

        def ranked() -> Ranked:
            order = np.argsort(np.abs(figures.standing(done).gaps[rows, 0]), kind="stable")
            return Ranked(rows[order], lambda row: apply("abs", figures.row(row).gap(done, 0)), level=level)

        value = float(np.ravel(vars(figures.standing(done).loss)["delta"])[0])
        return Figure(id, "δ", value, figures.digits.unrounded, ranked)

    def round_figures(self, figures: Figures, done: int) -> list[Figure]:
        return [self.delta(figures, done)]

    def residual(self, row: RowFigures, done: int, k: int) -> Expression:
        return apply("clip", row.gap(done, k), self.delta(row.figures, done))

    def row_loss(self, row: RowFigures, done: int) -> Expression:
        """Uses the first round's δ, as `Trace.reported_loss` does, so that rounds can be compared."""
        gap, delta, two = row.gap(done, 0), self.delta(row.figures, 0), Constant("2")
        if abs(gap.value) <= delta.value:
            return apply("square", gap) / two
        return delta * (apply("abs", gap) - delta / two)

    def leaf_terms(self, leaf: NodeFigures) -> list[Figure]:
        median, delta = self.middle(leaf, "m"), self.delta(leaf.figures, leaf.number - 1)
        terms = (leaf.gaps - median.value).clip(-delta.value, delta.value)

        def term(row: int) -> Expression:
            return apply("clip", leaf.gap(row) - median, delta)

        total = leaf.figures.total(leaf.id("clipped_sum"), "Σclip(d − m, ±δ)", leaf.rows, terms, term)
        return [median, total]

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        median, total = self.leaf_terms(leaf)
        return median + total / leaf.size

    def is_rise(self, before: float, after: float, observed: Floats) -> bool:
        return SquaredErrorFormulas().is_rise(before, after, observed)

    def output_mistakes(self, leaf: NodeFigures) -> dict[str, float]:
        return {"median_alone": self.middle(leaf).value, "unclipped_mean": float(leaf.gaps.mean())}
