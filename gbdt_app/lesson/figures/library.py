"""The figures of another library's model: its own values, and what its formula makes of the rows at hand."""

import numpy as np

from gbdt_app.lesson.expressions import Expression, Figure, FigureId
from gbdt_app.lesson.figures import Figures, NodeFigures
from gbdt_app.lesson.missing import NotInModel
from gbdt_app.lesson.numbers import short
from gbdt_app.lesson.remembering import remembered
from gbdt_engine._inspect import LibraryMethod, LibraryTree

_AGREEMENT = 1e-5  # all but one of the libraries keep their gradients in 32 bits


class LibraryNode(NodeFigures):
    figures: "LibraryFigures"
    tree: LibraryTree

    @property
    def stored(self) -> Figure:
        return Figure(self.id("stored"), "v", float(self.tree.stored[self.node]), short)

    def output_expression(self) -> Expression:
        value = self.stored - self.figures.start(self.k) if self.tree.holds_start else self.stored
        return value / self.figures.rate if self.tree.is_shrunk else value

    @property
    def worked_output(self) -> Figure:
        if not len(self.rows):
            raise NotInModel
        replay, write = self._replay, self.figures.digits.kept
        value = float(self.figures.method.leaf_values(replay.leaves, replay.before, self.k)[self.node])
        return Figure(self.id("worked_output"), "γ′", value, write, lambda: self._chapter.leaf_value(self))

    @property
    def agrees(self) -> bool:
        """Float error goes by the size of the terms, which may cancel."""
        if not len(self.rows):
            return False
        before, own = self._replay.before, self.output.value
        size = np.abs(before.gaps[self.rows, self.k]).sum() / max(
            before.curvatures[self.rows, self.k].sum(), 1e-150
        )
        return bool(abs(self.worked_output.value - own) <= _AGREEMENT * min(size, max(abs(own), size / 100)))


class LibraryFigures(Figures):
    kinds = Figures.kinds - {"gain", "similarity", "start_quantile"} | {"stored", "worked_output"}

    @property
    def method(self) -> LibraryMethod:
        assert isinstance(self.trace.method, LibraryMethod)
        return self.trace.method

    @remembered
    def node(self, number: int, k: int, node: int) -> LibraryNode:
        return LibraryNode(self, number, k, node)

    def start(self, k: int) -> Figure:
        return Figure(FigureId("start", 0, k), "F₀", float(self.trace.start[k]), self.digits.kept)
