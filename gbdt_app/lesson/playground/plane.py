"""One or two columns laid out as a picture. Places in it are percentages, from the bottom left."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.maths.numbers import value_text
from gbdt_app.lesson.rules import Rules
from gbdt_app.locales.names import short_name
from gbdt_app.tables import Table
from gbdt_engine._inspect import Floats, Indices, Kind, Tree

_MOST_CATEGORIES = 30
_MOST_CELLS = {1: 480, 2: 96}  # along a side, by the number of columns
_PATCHES = 48  # along a side
_MOST_DOTS, _DOTS_OF_MANY = 1500, 400


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]  # by value

    def place(self, values: Floats) -> Floats:
        """Returns values as percentages of the axis. One beyond the ends lands just out of sight."""
        span = self.high - self.low
        ends = [self.low - span / 10, self.high + span / 10]
        return np.asarray(np.interp(values, ends, [-10, 110])).round(2)


def axis_over(title: str, values: Floats, kind: Kind = "number") -> Axis:
    known = values[~np.isnan(values)].clip(-1e300, 1e300)
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    margin = 0.06 * (high - low) or max(0.5, abs(low) / 10)
    if unit := {"date": 86_400, "time": 60}.get(kind):
        ticks = np.unique(np.ceil(np.linspace(low, high, 5)[1::2] / unit) * unit).tolist()
    else:
        ticks = round_numbers(low - margin, high + margin)
    shown = [(at, value_text(at, kind)) for at in ticks if at <= high + margin]
    return Axis(title, low - margin, high + margin, shown)


def round_numbers(low: float, high: float) -> list[float]:
    """Returns about five ticks, whose step is 1, 2 or 5 times a power of ten."""
    least = max((high - low) / 5, 1e-300)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least)
    return [float(f"{n * step:.14g}") for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Mesh(NamedTuple):
    """Cells, row by row from the bottom, with a made-up row of the table at the middle of each."""

    across: Floats  # the places of their edges
    up: Floats
    values: Floats


class Dots(NamedTuple):
    rows: Indices
    across: Floats
    up: Floats


class Plane:
    """Maps one or two columns to the picture. With one column, the vertical axis is the target.

    The other columns are those of `held` (columns × 1), or else of the nearest dot. One row for the whole
    picture can hide a class: no Chinstrap penguin shares an island with a Gentoo.
    """

    def __init__(
        self, rules: Rules, columns: Sequence[int], held: Floats | None = None, extent: Table | None = None
    ) -> None:
        """The axes are fitted to `extent` if it is given, so that they stay put while rows come and go."""
        self._rules, self._data, self.held, self._extent = rules, rules.data, held, extent
        self.columns, self.is_map = list(columns), len(columns) == 2
        self.axes = [self._axis(column) for column in columns]
        self._patches = [self._patch_edges(*each) for each in zip(columns, self.axes, strict=True)]

    def _is_category(self, column: int) -> bool:
        return self._data.features[column].kind == "category"

    def _spread(self, name: str, values: Floats) -> Floats:
        return values if self._extent is None else self._extent.values[name]

    def _axis(self, column: int) -> Axis:
        feature, name = self._data.features[column], self._rules.column_name(column)
        if not self._is_category(column):
            return axis_over(name, self._spread(name, self._data.values[column]), feature.kind)
        codes = range(min(len(feature.categories), _MOST_CATEGORIES))
        ticks = [(code, self._rules.cell_text(column, code)) for code in codes]
        return Axis(name, -0.5, len(codes) - 0.5, ticks)

    def up(self, title: str) -> Axis:
        """Returns the vertical axis: the second column, or else the target under this `title`."""
        if self.is_map:
            return self.axes[1]
        observed = self._data.observed.ravel()
        return axis_over(title, observed if self._data.classes else self._spread(title, observed))

    def dots(self, output: int = 0) -> Dots:
        """Places the rows that the axes can show, or an even spread of them. Categories are jittered."""
        cells = self._data.values[self.columns]
        rows = np.flatnonzero(([axis.high for axis in self.axes] >= cells.T).all(axis=1))
        if len(rows) > _MOST_DOTS:
            rows = rows[np.linspace(0, len(rows) - 1, _DOTS_OF_MANY).astype(np.intp)]
        jitters = np.random.RandomState(0).uniform(-0.3, 0.3, (len(self.axes), len(rows)))
        places = [
            axis.place(self._data.values[column, rows] + jitter * self._is_category(column))
            for column, axis, jitter in zip(self.columns, self.axes, jitters, strict=True)
        ]
        if not self.is_map:
            up = self.up(short_name(str(self._data.target)))
            places.append(up.place(self._data.observed[rows, output]))
        return Dots(rows, *places)

    def mesh(self, trees: Iterable[Tree]) -> Mesh:
        """Cuts the plane where the trees do, so the picture is exact. Too many cuts give an even grid."""
        questions = [split.question for tree in trees for split in tree.splits if not split.pruned]
        edges = []
        for column, axis, patches in zip(self.columns, self.axes, self._patches, strict=True):
            cuts = {each.value for each in questions if (each.column, each.test) == (column, "at_most")}
            if len(cuts) < (most := _MOST_CELLS[len(self.columns)]):
                edges.append(np.unique(np.clip([*patches, *cuts], axis.low, axis.high)))
            else:
                edges.append(np.linspace(axis.low, axis.high, most + 1))
        up = self.axes[1].place(edges[1]) if self.is_map else np.array([0.0, 100.0])
        return Mesh(self.axes[0].place(edges[0]), up, self.rows_at(_middles(edges)))

    def rows_at(self, spots: Floats) -> Floats:
        """Returns the whole row that the picture stands for at each spot (axes × spots)."""
        patches = [np.searchsorted(edges[1:-1], at) for edges, at in zip(self._patches, spots, strict=True)]
        shape = [len(edges) - 1 for edges in self._patches]
        values: Floats = self._others.take(np.ravel_multi_index(patches, shape, order="F"), axis=1)
        values[self.columns] = spots
        return values

    def _patch_edges(self, column: int, axis: Axis) -> Floats:
        """Divides an axis into patches, within which the columns outside the picture stay the same."""
        if self._is_category(column):
            return np.arange(axis.low, axis.high + 1)
        varies = self.held is None and len(self.columns) < len(self._data.features)
        return np.linspace(axis.low, axis.high, _PATCHES + 1 if varies else 2)

    @cached_property
    def _others(self) -> Floats:
        """Returns the row that fills the other columns in each patch, as columns × patches."""
        middles, rows = _middles(self._patches), self.dots().rows
        if self.held is not None or not len(rows):
            held = self._data.values[:, :1] if self.held is None else self.held
            return np.repeat(held, middles.shape[1], axis=1)
        distances = sum(
            np.subtract.outer(axis.place(at), axis.place(self._data.values[column, rows])) ** 2
            for column, axis, at in zip(self.columns, self.axes, middles, strict=True)
        )
        nearest: Indices = rows[np.argmin(distances, axis=1)]
        return self._data.values.take(nearest, axis=1)


def _middles(edges: Sequence[Floats]) -> Floats:
    """Returns the middle of every cell, as axes × cells."""
    return np.array([grid.ravel() for grid in np.meshgrid(*((each[:-1] + each[1:]) / 2 for each in edges))])
