"""What a tree shows when it is turned on its side, with one line for each leaf.

A line has the leaf's rows, their residuals on an axis that all lines share, and its output. Each question
stands between the last line of its yes side and the first of its no side, so no two labels can meet.
"""

import math
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.maths.numbers import given
from gbdt_app.lesson.panes.tree import TreeNode, TreeState
from gbdt_engine._inspect import Floats, Indices

POSITIONS = 40  # Rows whose values are nearer than the axis's length over this share a mark.


class AxisMark(NamedTuple):
    """The rows of one class that have about the same value."""

    class_index: int
    position: int  # from 0 at the axis's low end to POSITIONS at its high end
    rows: int


class SharedAxis(NamedTuple):
    name: str
    low: float
    high: float
    positions: Indices  # for each row of the table
    classes: Indices  # likewise

    @property
    def end_names(self) -> list[str]:
        return [given(self.low), given(self.high)]

    def marks(self, node: TreeNode) -> list[AxisMark]:
        rows = node.figures.rows
        codes, counts = np.unique(
            self.classes[rows] * (POSITIONS + 1) + self.positions[rows], return_counts=True
        )
        pairs = zip(codes.tolist(), counts.tolist(), strict=True)
        return [AxisMark(code // (POSITIONS + 1), code % (POSITIONS + 1), count) for code, count in pairs]


def shared_axis(root: TreeNode, state: TreeState) -> SharedAxis | None:
    """Returns None for a tree that is fitted to classes. Its lines show how much of each class they hold."""
    lesson, node = root.lesson, root.figures
    if not lesson.trace.method.fits_gradients and lesson.target.classes:
        return None
    if not lesson.trace.method.fits_gradients:
        name, values = lesson.target.name, node.heights
        low, high = _round_ends(values)
    else:
        # A median is taken of the residuals, although the tree was grown on the gradients.
        are_residuals = lesson.trace.loss.gradient_is_gap or (
            state == "finished" and not lesson.formulas.takes_newton_step
        )
        name = lesson.t("sideways.residuals" if are_residuals else "sideways.gradients")
        values = node.gaps if are_residuals else node.heights
        # A probability's axis is the same in every round, so its residuals can be seen to shrink.
        reach = max(float(np.abs(values).max()), 1.0 if lesson.target.classes else 0.0) or 1.0
        low, high = _round_ends(np.array([-reach, reach]))
    positions = np.zeros(lesson.rows.count, np.intp)
    positions[node.rows] = np.rint((values - low) / (high - low) * POSITIONS)
    classes = lesson.data.class_of_row if lesson.target.classes else np.zeros_like(positions)
    return SharedAxis(name, low, high, positions, classes)


def _round_ends(values: Floats) -> tuple[float, float]:
    """Returns short numbers that enclose the values."""
    low, high = float(values.min()), float(values.max())
    span = max(high - low, 1e-9 * abs(high)) or 1.0
    unit = 10.0 ** math.floor(math.log10(span / 4))
    first = math.floor(low / unit + 1e-9)
    last = max(math.ceil(high / unit - 1e-9), first + 1)
    return float(f"{first * unit:.15g}"), float(f"{last * unit:.15g}")


def output_heading(root: TreeNode) -> str:
    return root.lesson.t("sideways.output", symbol=root.figures.output_symbol)
