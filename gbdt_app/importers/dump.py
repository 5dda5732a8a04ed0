"""Describes a fitted model in a form that is the same for every library. Each importer returns a `Dump`."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gbdt_engine import InputError
from gbdt_engine._inspect import Floats, LossName, Question, TaskName


class Cut(NamedTuple):
    """A split at a threshold. Rows that answer yes go left."""

    kind: type[Question]  # how the library compares
    threshold: float
    blank_goes_left: bool


class Categories(NamedTuple):
    """The codes listed go one way, and every other goes the other."""

    listed: frozenset[int]
    listed_go_left: bool
    blank_goes_left: bool


class Leaf(NamedTuple):
    value: float  # as the library stores it
    rows: int | None = None  # how many training rows it held


class Fork(NamedTuple):
    column: int
    rule: Cut | Categories
    left: int
    right: int
    order: int  # sorts the splits as they were made, as far as that is known


Nodes = Sequence[Leaf | Fork]  # the root first


@dataclass
class Dump:
    library: str
    task: TaskName
    loss: LossName
    rounds: list[list[Nodes]]
    start: list[float]
    rate: float | None  # None if no one learning rate is known to be that of every tree
    scores_of: Callable[[Any], Any]  # the library's own raw scores for some rows
    column_count: int
    names: Sequence[str] | None = None
    # By column: the category of each code. None where the cells are the codes.
    categories: dict[int, Sequence[Any] | None] = field(default_factory=dict)
    classes: Sequence[Any] | None = None
    categories_in_order: Sequence[Sequence[Any]] = ()  # the categories of each pandas category column in turn
    reg_lambda: float = 0.0
    alpha: float = 0.9
    hessian: tuple[int, int] = (1, 1)  # the fraction by which the library multiplies h
    options: dict[str, float] = field(default_factory=dict)  # `LibraryMethod` explains this and the next two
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
    """Refuses a release before `oldest`. The caller has a model of this library, so its module is loaded."""
    version = sys.modules[module].__version__
    found, needed = ([*map(int, re.findall(r"\d+", each)[:2])] for each in (version, oldest))
    if found < needed:
        raise InputError(code, library=library, version=version, oldest=oldest)
