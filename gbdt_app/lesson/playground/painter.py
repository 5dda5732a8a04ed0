"""What the Playground asks of a method: what one tree was fitted to, and what its leaves add."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from gbdt_app.lesson.chapters import method_class_in
from gbdt_app.lesson.playground.shades import Key, Shades
from gbdt_app.lesson.target import Target
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, Indices, Trace, Tree


class Fitted(NamedTuple):
    """Says how to draw the rows that a tree was fitted to. Each array has an entry for every row."""

    sizes: Floats  # from 0 to 1, or NaN for a row that the tree did not see
    shades: Indices | None = None  # None keeps the shades of the rows' targets
    heights: Floats | None = None  # None keeps the rows at the heights of their targets


class LeafLook(NamedTuple):
    shade: int
    label: str
    value: float  # what the leaf adds, or predicts


class TreePainter(ABC):
    """Draws one output's trees. A method subclasses it in `playground.py`. Rounds are numbered from 1."""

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
    def caption(self, has_heights: bool) -> str:
        """Explains the tree's picture. With `has_heights`, the tree is a step line and not a map."""

    def keys(self) -> list[Key]:
        """Returns the legend of any shades that the tree's picture adds."""
        return []

    def heights_title(self) -> str:
        """Returns the title of the axis of `Fitted.heights`."""
        return self._target.name


def painter_of(method: str) -> type[TreePainter]:
    return method_class_in("playground", method, TreePainter)
