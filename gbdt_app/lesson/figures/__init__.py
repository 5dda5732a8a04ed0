"""Every figure of a fit, each with the engine's value and the expression that gives it."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from gbdt_app.lesson.expressions import Expression, Figure, FigureId, Literally, Total, apply
from gbdt_app.lesson.figures.nodes import NodeFigures
from gbdt_app.lesson.figures.rows import RowFigures
from gbdt_app.lesson.missing import require
from gbdt_app.lesson.numbers import Digits, given, short
from gbdt_app.lesson.remembering import remembered
from gbdt_engine._inspect import Floats, Indices, Mask, Trace, TreeReplay

if TYPE_CHECKING:
    from gbdt_app.lesson.chapters.chapter import Chapter
    from gbdt_app.lesson.formulas import Formulas


__all__ = ["Figures", "NodeFigures", "RowFigures"]

HELD_OUT_KINDS = ("held_out_count", "held_out_loss_sum", "held_out_loss")
_ONE = Literally("1")
_SYMBOLS = {"reg_lambda": "λ", "alpha": "α"}


class Figures:
    """`done` counts finished rounds, `number` names a round, and k is an output.

    These are gradient boosting's. Each other method has its subclass in a module beside this one.
    """

    kinds: ClassVar[frozenset[str]] = frozenset(
        [
            *(
                "observed",
                "setting",
                "start",
                "start_quantile",
                "training_count",
                "class_count",
                "observed_sum",
            ),
            *("score", "whole_score", "prediction", "gap", "residual", "delta", "own_probability"),
            *("size", "residual_sum", "curvature_sum", "mean_residual", "quantile", "clipped_sum"),
            *("output", "similarity", "gain", "loss", "loss_sum", "mean_loss"),
            *HELD_OUT_KINDS,
        ]
    )
    spells_sums: ClassVar[bool] = True  # a short one that stands in a formula
    weight_unit: ClassVar[str] = ""  # of `NodeFigures.amounts`

    def __init__(self, trace: Trace, formulas: "Formulas", chapter: "Chapter") -> None:
        self.trace, self.formulas, self.chapter = trace, formulas, chapter
        self.digits = Digits(trace.settings.decimals, float(np.abs(trace.data.observed).max()))
        self.training, self.held_out = np.flatnonzero(~trace.held_out), np.flatnonzero(trace.held_out)
        self.standing = lru_cache(4)(trace.standing)
        self.replay = lru_cache(2)(partial(TreeReplay, trace))
        self.rate = self.setting("learning_rate")

    @property
    def has_curvature(self) -> bool:
        """False where it is 1 for every row, so that a sum of them is a count."""
        return self.row(0).curvature(0, 0) is not None

    def setting(self, name: str) -> Figure:
        symbol = _SYMBOLS.get(name, "")
        return Figure(FigureId("setting", subject=name), symbol, getattr(self.trace.settings, name), given)

    @remembered
    def row(self, row: int) -> RowFigures:
        return RowFigures(self, self.trace.data.values[:, row : row + 1], row)

    def new_row(self, values: Floats) -> RowFigures:
        return RowFigures(self, values)

    def wrong_rows(self, number: int) -> Mask:
        """Those that a step of this round marks as wrong."""
        return np.zeros_like(self.trace.held_out)

    @remembered
    def node(self, number: int, k: int, node: int) -> NodeFigures:
        return NodeFigures(self, number, k, node)

    def kept(self, expression: Expression) -> Expression:
        decimals = self.digits.decimals
        return expression if decimals is None else apply("round", expression, decimals)

    def total(
        self, id: FigureId, symbol: str, rows: Indices, terms: Floats, term: Callable[[int], Expression]
    ) -> Figure:
        write = partial(self.digits.total, terms=terms)
        return Figure(id, symbol, float(terms.sum()), write, lambda: Total(rows, term))

    def count(self, id: FigureId, rows: Indices) -> Figure:
        return Figure(id, "n", len(rows), given, lambda: Total(rows, lambda _: _ONE, is_count=True))

    def training_count(self, class_place: int | None = None) -> Figure:
        """All the training rows, or one class's."""
        if class_place is None:
            return self.count(FigureId("training_count"), self.training)
        own = self.training[self.trace.data.class_of_row[self.training] == class_place]
        return self.count(FigureId("class_count", output=class_place), own)

    def observed_sum(self, k: int) -> Figure:
        rows, id = self.training, FigureId("observed_sum", output=k)
        return self.total(
            id, "Σy", rows, self.trace.data.observed[rows, k], lambda row: self.row(row).observed(k)
        )

    @remembered
    def start(self, k: int) -> Figure:
        def derive() -> Expression:
            if self.trace.settings.base_prediction is None:
                return self.kept(self.formulas.best_start(self, k))
            return self.kept(self.formulas.chosen_start(self.setting("base_prediction")))

        symbol = f"{self.formulas.score_symbol}₀"
        return Figure(FigureId("start", 0, k), symbol, float(self.trace.start[k]), self.digits.kept, derive)

    def loss_sum(self, done: int) -> Figure:
        return self._loss_sum(FigureId("loss_sum", done), self.training)

    def held_out_loss_sum(self, done: int) -> Figure:
        return self._loss_sum(FigureId("held_out_loss_sum", done), self.held_out)

    def _loss_sum(self, id: FigureId, rows: Indices) -> Figure:
        require(len(rows))
        losses = self.trace.reported_losses(self.trace.scores[id.round])
        terms = Total(rows, lambda row: self.row(row).loss(id.round))
        return Figure(id, "ΣL", float(losses[rows].sum()), short, lambda: terms)

    def mean_loss(self, done: int) -> Figure:
        """Over the training rows."""

        def derive() -> Expression:
            return apply("mean", self.loss_sum(done), self.training_count())

        value = float(self.trace.training_losses[done])
        return Figure(FigureId("mean_loss", done), "L", value, short, derive)

    def held_out_count(self, _done: int = 0) -> Figure:
        require(len(self.held_out))
        return self.count(FigureId("held_out_count"), self.held_out)

    def held_out_loss(self, done: int) -> Figure:
        def derive() -> Expression:
            return apply("mean", self.held_out_loss_sum(done), self.held_out_count())

        require(len(self.held_out))
        value = float(np.asarray(self.trace.held_out_losses)[done])
        return Figure(FigureId("held_out_loss", done), "L", value, short, derive)
