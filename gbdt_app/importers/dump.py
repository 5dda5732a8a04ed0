"""A library's model in no library's words. Each importer makes one, by asking the model."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gbdt_engine import InputError
from gbdt_engine._inspect import Floats, LossName, Question, TaskName


class Cut(NamedTuple):
    """Rows that answer yes go left."""

    kind: type[Question]  # how the library compares
    threshold: float
    blank_goes_left: bool


class Categories(NamedTuple):
    """The codes listed go one way, and every other goes the other."""

    listed: frozenset[int]
    listed_go_left: bool
    blank_goes_left: bool


class Leaf(NamedTuple):
    value: float  # as stored
    rows: int | None = None  # that it held in training


class Fork(NamedTuple):
    column: int
    rule: Cut | Categories
    left: int
    right: int
    order: int  # in which the splits were made, as far as that is known


Nodes = Sequence[Leaf | Fork]  # the root first


@dataclass
class Dump:
    library: str
    task: TaskName
    loss: LossName
    rounds: list[list[Nodes]]
    start: list[float]
    rate: float | None  # None if no one learning rate is known to be that of every tree
    scores_of: Callable[[Any], Any]  # the library's own, before any link
    column_count: int
    names: Sequence[str] | None = None
    # By column: the category of each code. None where the cells are the codes.
    categories: dict[int, Sequence[Any] | None] = field(default_factory=dict)
    classes: Sequence[Any] | None = None
    categories_in_order: Sequence[Sequence[Any]] = ()  # the categories of each pandas category column in turn
    reg_lambda: float = 0.0
    alpha: float = 0.9
    hessian: tuple[int, int] = (1, 1)  # the fraction by which it multiplies h
    options: dict[str, float] = field(default_factory=dict)  # as `LibraryMethod` has these three
    caveats: frozenset[str] = frozenset()
    in_float32: frozenset[str] = frozenset()
    tolerance: float = 1e-9
    is_shrunk: bool = True  # its leaves' values have the learning rate in them
    # Set if the start is added into the first trees' leaves, so that `start` is only near it. From the best
    # constant for the rows at hand, it gives the start and any caveat about it.
    folded_start: Callable[[Floats], tuple[Floats, frozenset[str]]] | None = None


def options_among(**values: float) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if value}


def names_among(**holds: bool) -> frozenset[str]:
    return frozenset(name for name, is_so in holds.items() if is_so)


def require_version(module: str, library: str, oldest: str, code: str = "library_too_old") -> None:
    """The caller has a model of this library, so its module is already loaded."""
    version = sys.modules[module].__version__
    found, needed = ([*map(int, re.findall(r"\d+", each)[:2])] for each in (version, oldest))
    if found < needed:
        raise InputError(code, library=library, version=version, oldest=oldest)
