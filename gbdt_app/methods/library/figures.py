"""The figures of another library's model: its own values, and what its formula makes of the rows at hand."""

from functools import cached_property, lru_cache

import numpy as np

from gbdt_app.lesson.maths.expressions import Constant, Expression, Figure, FigureId, apply
from gbdt_app.lesson.maths.figures import OF_NODE, Figures, LossExpressions, NodeFigures
from gbdt_app.lesson.maths.missing import NotInModel
from gbdt_app.lesson.maths.numbers import short
from gbdt_engine._inspect import Floats, LibraryMethod, LibraryTree, Trace, safe_ratio

_AGREEMENT = 1e-5  # LightGBM writes the learning rate and λ with six digits, so each may be off by 5e-6


def library_method(trace: Trace) -> LibraryMethod:
    assert isinstance(trace.method, LibraryMethod)
    return trace.method


class LibraryNode(NodeFigures):
    figures: "LibraryFigures"
    tree: LibraryTree

    @property
    def stored(self) -> Figure:
        return Figure(self.id("stored"), "v", float(self.tree.stored[self.node]), short)

    def output_expression(self) -> Expression:
        value = self.stored - self.figures.start(self.k) if self.tree.holds_start else self.stored
        return value / self.figures.rate if self.tree.is_shrunk else value

    def leaf_value(self) -> Expression:
        return self.newton_step if self.figures.formulas.takes_newton_step else super().leaf_value()

    @property
    def worked_output(self) -> Figure:
        if not self.is_checked:
            raise NotInModel
        replay, write = self._replay, self.figures.digits.rounded
        value = float(self.figures.method.leaf_values(replay.leaves, replay.before, self.k)[self.node])
        return Figure(self.id("worked_output"), "γ′", value, write, self.leaf_value)

    @property
    def is_checked(self) -> bool:
        return self.figures.checks_leaves and len(self.rows) > 0

    @cached_property
    def trained_terms(self) -> Floats:
        """For each row: y − p, r and h as the library had them, and bounds on the errors of r and h."""
        return self.figures.trained_terms(self.number, self.k)[:, self.rows]

    def newton_step_is_output(self, l1: float = 0.0, more_lambda: float = 0.0) -> bool:
        """Returns whether γ is Σr ÷ (Σh + λ) to within rounding, after any penalties that γ′ leaves out."""
        _, gradient, cover, gradient_error, cover_error = self.trained_terms.sum(axis=1, keepdims=True)
        cover = cover + self.figures.trace.settings.reg_lambda + more_lambda
        step = safe_ratio(np.sign(gradient) * np.maximum(np.abs(gradient) - l1, 0), cover)
        error = safe_ratio(gradient_error + abs(self.output.value) * cover_error, cover)
        return self.is_output(step.item(), error.item())

    def is_output(self, value: float, error: float | None = None) -> bool:
        """Returns whether γ is `value` to within `error`, by default the worst row's, as suits a quantile."""
        error = float(self.trained_terms[3].max()) if error is None else error
        return abs(value - self.output.value) <= _AGREEMENT * abs(self.output.value) + error

    @cached_property
    def agrees(self) -> bool:
        """True if the library's output γ differs only by rounding from γ′, which the rows give."""
        if not self.is_checked:
            return False
        if self.figures.formulas.takes_newton_step:
            return self.newton_step_is_output()
        now = self.figures.as_trained(self.number)
        values = self.figures.method.leaf_values(self._replay.leaves, now, self.k)
        return self.is_output(float(values[self.node]))


class LibraryFigures(Figures):
    kinds = {
        name: kind
        for name, kind in Figures.kinds.items()
        if name not in ("gain", "similarity", "start_quantile")
    } | dict.fromkeys(["stored", "worked_output"], OF_NODE)

    def __init__(self, trace: Trace, formulas: LossExpressions) -> None:
        super().__init__(trace, formulas)
        self.method = library_method(trace)
        # The formula needs the learning rate, and must be the one that the library used.
        self.checks_leaves = self.method.caveats.isdisjoint({"no_rate", "approximated"})
        self.as_trained = lru_cache(2)(
            lambda number: self.method.as_trained(trace.data.observed, trace.scores[:number])
        )
        self.trained_terms = lru_cache(2)(self._trained_terms)

    def _trained_terms(self, number: int, k: int) -> Floats:
        now = self.as_trained(number)
        errors = self.method.rounding_errors(now, number - 1, k)
        return np.array([now.gaps[:, k], now.residuals[:, k], now.hessians[:, k], *errors])

    def node(self, number: int, k: int, node: int) -> LibraryNode:
        return LibraryNode(self, number, k, node)

    def start(self, k: int) -> Figure:
        return Figure(FigureId("start", 0, k), "F₀", float(self.trace.start[k]), self.digits.rounded)

    def scaled_hessian(self, hessian: Expression) -> Expression:
        top, bottom = self.method.hessian
        if top == bottom:
            return hessian
        return (Constant(str(top)) if bottom == 1 else apply("/", top, bottom)) * hessian

    def penalised(self, cover: Expression) -> Expression:
        return cover + self.setting("reg_lambda") if self.trace.settings.reg_lambda else cover
