"""One or two columns laid out as a picture. Places in it are percentages, from the bottom left."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from gbdt_app.lesson.numbers import value_text
from gbdt_app.lesson.rules import Rules
from gbdt_engine._inspect import Floats, Indices, Kind, Mask, Tree, route

_MOST_CATEGORIES = 30
_MOST_CELLS = {1: 400, 2: 100}  # along a side, by the number of columns
_MOST_DOTS, _DOTS_OF_MANY = 1500, 400


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]  # by value

    def place(self, values: Floats) -> Floats:
        return np.asarray(np.interp(values, [self.low, self.high], [0, 100])).round(2)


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
    """Up to five, a step of 1, 2 or 5 apart."""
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
    """With one column, the height is the target's. `held` is a row (columns × 1) for the other columns."""

    def __init__(
        self, rules: Rules, columns: Sequence[int], held: Floats, extent: pd.DataFrame | None = None
    ) -> None:
        """The axes are fitted to `extent` if it is given, so that they stay put while rows come and go."""
        self._rules, self._data, self._extent = rules, rules.data, extent
        self.columns, self.held, self.is_map = list(columns), held, len(columns) == 2
        self.axes = [self._axis(column) for column in columns]

    def _is_category(self, column: int) -> bool:
        return self._data.features[column].kind == "category"

    def _spread(self, name: str, values: Floats) -> Floats:
        return values if self._extent is None else self._extent[name].to_numpy(float)

    def _axis(self, column: int) -> Axis:
        feature, name = self._data.features[column], self._rules.column_name(column)
        if not self._is_category(column):
            return axis_over(name, self._spread(name, self._data.values[column]), feature.kind)
        codes = range(min(len(feature.categories), _MOST_CATEGORIES))
        ticks = [(code, self._rules.cell_text(column, code)) for code in codes]
        return Axis(name, -0.5, len(codes) - 0.5, ticks)

    def up(self, title: str) -> Axis:
        """`title` names the target."""
        if self.is_map:
            return self.axes[1]
        observed = self._data.observed.ravel()
        return axis_over(title, observed if self._data.classes else self._spread(title, observed))

    def dots(self, output: int = 0) -> Dots:
        """The rows that have a place, or an even spread of them. Those of one category are shaken apart."""
        cells = self._data.values[self.columns]
        rows = np.flatnonzero(([axis.high for axis in self.axes] >= cells.T).all(axis=1))
        if len(rows) > _MOST_DOTS:
            rows = rows[np.linspace(0, len(rows) - 1, _DOTS_OF_MANY).astype(np.intp)]
        shakes = np.random.RandomState(0).uniform(-0.3, 0.3, (len(self.axes), len(rows)))
        places = [
            axis.place(self._data.values[column, rows] + shake * self._is_category(column))
            for column, axis, shake in zip(self.columns, self.axes, shakes, strict=True)
        ]
        if not self.is_map:
            places.append(self.up(str(self._data.target)).place(self._data.observed[rows, output]))
        return Dots(rows, *places)

    def mesh(self, trees: Iterable[Tree]) -> Mesh:
        """Cut where the trees cut, so that the picture is exact. Too many cuts give way to even ones."""
        questions = [split.question for tree in trees for split in tree.splits if not split.pruned]
        edges = []
        for column, axis in zip(self.columns, self.axes, strict=True):
            cuts = {each.value for each in questions if (each.column, each.test) == (column, "at_most")}
            if self._is_category(column):
                edges.append(np.arange(axis.low, axis.high + 1))
            elif len(cuts) < (most := _MOST_CELLS[len(self.columns)]):
                edges.append(np.unique(np.clip([axis.low, *cuts, axis.high], axis.low, axis.high)))
            else:
                edges.append(np.linspace(axis.low, axis.high, most + 1))
        middles = [grid.ravel() for grid in np.meshgrid(*((each[:-1] + each[1:]) / 2 for each in edges))]
        values = np.repeat(self.held, len(middles[0]), axis=1)
        values[self.columns] = middles
        up = self.axes[1].place(edges[1]) if self.is_map else np.array([0.0, 100.0])
        return Mesh(self.axes[0].place(edges[0]), up, values)

    def boxes(self, tree: Tree) -> Iterator[tuple[int, list[float]]]:
        """Each leaf in sight, with its left, right, bottom and top. Categories can part a leaf in several."""
        mesh = self.mesh([tree])
        leaves = route(tree.splits, mesh.values).reshape(len(mesh.up) - 1, -1)
        for leaf in np.unique(leaves):
            is_in = leaves == leaf
            for across, up in product(_runs(is_in.any(0), mesh.across), _runs(is_in.any(1), mesh.up)):
                yield int(leaf), [*across, *up]


def _runs(is_in: Mask, edges: Floats) -> list[list[float]]:
    """Where each unbroken run of cells begins and ends."""
    runs: list[list[float]] = edges[np.diff(is_in, prepend=False, append=False)].reshape(-1, 2).tolist()
    return runs
