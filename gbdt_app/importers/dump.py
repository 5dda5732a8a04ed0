"""A library's model in no library's words. Each importer makes one, by asking the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gbdt_engine._inspect import LossName, Question, TaskName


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
    rate: float
    scores_of: Callable[[Any], Any]  # the library's own, before any link
    column_count: int
    names: Sequence[str] | None = None
    # By column: the category of each code. None where the cells are the codes.
    categories: dict[int, Sequence[Any] | None] = field(default_factory=dict)
    classes: Sequence[Any] | None = None
    categories_in_order: Sequence[Sequence[Any]] = ()  # the categories of each pandas category column in turn
    reg_lambda: float = 0.0
    alpha: float = 0.9
    curvature: tuple[int, int] = (1, 1)  # the fraction by which it multiplies h
    causes: list[str] = field(default_factory=list)  # why a leaf may not follow from its rows
    tolerance: float = 1e-9
    is_shrunk: bool = True  # its leaves' values have the learning rate in them
    is_start_folded: bool = False  # into the first trees' leaves, so `start` is only near it


def causes_among(**holds: object) -> list[str]:
    return [name for name, is_so in holds.items() if is_so]
