"""Places on a slide, in points."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pptx.util import Length, Pt

WIDTH, HEIGHT = 960, 540
GAP = 12
Shapes = Any  # a slide's shape tree in python-pptx


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def lengths(self) -> tuple[Length, Length, Length, Length]:
        return Pt(self.left), Pt(self.top), Pt(self.width), Pt(self.height)

    def moved(self, right: float, down: float = 0) -> "Area":
        return self._replace(left=self.left + right, top=self.top + down)

    def below(self, height: float) -> "Area":
        """Returns the area that is left under something of that height, and a gap."""
        taken = height + GAP if height else 0
        return Area(self.left, self.top + taken, self.width, self.height - taken)

    def beside(self, width: float) -> tuple["Area", "Area"]:
        taken = width + 2 * GAP
        return self._replace(width=width), self.moved(taken)._replace(width=self.width - taken)


class Piece(NamedTuple):
    """Content that has been measured for a width. It can be drawn in any area at least `height` high."""

    height: float
    draw: Callable[[Shapes, Area], None]
    stretches: bool = False
    is_cut: bool = False  # rows or branches were left out


KICKER = Area(30, 12, 900, 20)
TITLE = Area(30, 32, 900, 36)
BODY = Area(30, 70, 900, 452)
COVER_TITLE = Area(60, 100, 840, 110)
COVER_LEAD = Area(60, 210, 840, 160)
COVER_BODY = Area(60, 380, 840, 140)
