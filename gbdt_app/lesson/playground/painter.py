"""What the Playground asks of a method: what one tree was fitted to, and what its leaves add."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from gbdt_app.lesson.chapters import method_class_in
from gbdt_app.lesson.playground.shades import Key, Shades
from gbdt_app.lesson.target import Target
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, Indices, Trace, Tree


class Fitted(NamedTuple):
    """By row."""

    sizes: Floats  # from 0 to 1, or NaN for a row that the tree did not see
    shades: Indices | None = None  # if not the rows' own
    heights: Floats | None = None  # if not the target's


class LeafLook(NamedTuple):
    shade: int
    label: str
    value: float  # what it adds, or predicts


class TreePainter(ABC):
    def __init__(self, trace: Trace, target: Target, shades: Shades, output: int, t: Translator) -> None:
        self._trace, self._target, self._shades, self._output, self._t = trace, target, shades, output, t

    def tree(self, number: int) -> Tree:
        return self._trace.rounds[number - 1][self._trace.tree_of(self._output)]

    @abstractmethod
    def fitted(self, number: int) -> Fitted: ...

    @abstractmethod
    def leaf(self, number: int, node: int) -> LeafLook: ...

    @abstractmethod
    def title(self, number: int) -> str: ...

    @abstractmethod
    def caption(self, has_heights: bool) -> str: ...

    def keys(self) -> list[Key]:
        return []

    def heights_title(self) -> str:
        return self._target.name


def painter_of(method: str) -> type[TreePainter]:
    return method_class_in("playground", method, TreePainter)
