"""Seeded tables with a shape that the eye can check."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gbdt_app.project import Project
from gbdt_app.tables.table import Table
from gbdt_engine import Settings
from gbdt_engine._inspect import Floats, Indices

Random = np.random.RandomState  # its sequence is frozen, so a seed always gives the same table


def _moons(random: Random, side: Indices) -> tuple[Floats, Floats]:
    angle = random.uniform(0, np.pi, len(side))
    return np.where(side, 1 - np.cos(angle), np.cos(angle)), np.where(
        side, 0.5 - np.sin(angle), np.sin(angle)
    )


def _circles(random: Random, side: Indices) -> tuple[Floats, Floats]:
    angle, radius = random.uniform(0, 2 * np.pi, len(side)), np.where(side, 0.6, 1.3)
    return radius * np.cos(angle), radius * np.sin(angle)


def _xor(random: Random, side: Indices) -> tuple[Floats, Floats]:
    across = random.uniform(0.1, 1.5, len(side)) * random.choice([-1, 1], len(side))
    return across, random.uniform(0.1, 1.5, len(side)) * np.sign(across) * np.where(side, -1, 1)


def _spiral(random: Random, side: Indices) -> tuple[Floats, Floats]:
    radius = 2 * np.sqrt(random.uniform(0.02, 1, len(side)))
    angle = 1.5 * np.pi * radius + np.pi * side
    return radius * np.cos(angle), radius * np.sin(angle)


_TWO_CLASS_SHAPES: dict[str, Callable[[Random, Indices], tuple[Floats, Floats]]] = {
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spiral": _spiral,
}
PATTERNS = (*_TWO_CLASS_SHAPES, "sine")
# Enough trees to go past the best round, and held-out rows to show it.
_SETTINGS = Settings(learning_rate=0.3, max_leaf_nodes=6, n_estimators=40, validation_fraction=0.3)


class Recipe(NamedTuple):
    name: str = PATTERNS[0]
    size: int = 200
    noise: float = 0.2
    seed: int = 8

    def project(self, settings: Settings = _SETTINGS) -> Project:
        return Project(pattern_table(*self), "y", settings).with_target("y")


def pattern_table(name: str, size: int, noise: float, seed: int) -> Table:
    """The target is the last column, `y`. Two decimals keep the cells easy to read and to type."""
    random = Random(seed)
    if name == "sine":
        x = np.sort(random.uniform(0, 2 * np.pi, size))
        return Table.of({"x": x.round(2), "y": (np.sin(x) + random.normal(0, noise, size)).round(2) + 0.0})
    side = np.arange(size) % 2
    x1, x2 = (np.array(_TWO_CLASS_SHAPES[name](random, side)) + random.normal(0, noise, (2, size))).round(
        2
    ) + 0.0
    return Table.of({"x1": x1, "x2": x2, "y": side})
