"""Defines what every search offers the grower, and the rules that all of them follow."""

import math
from abc import ABC, abstractmethod
from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple, Self

from gbdt_engine._arrays import Indices, Mask
from gbdt_engine._tree import Question

_EXACT = Context(prec=40)


class Candidate(NamedTuple):
    question: Question
    gain: float


class Group(ABC):
    """The rows at one node, kept in a form that makes their questions quick to score."""

    size: int

    @abstractmethod
    def rows(self) -> Indices: ...

    @abstractmethod
    def scan(self, columns: Mask | None = None) -> float:
        """Scores every question, or those on `columns`. Returns the best gain, or NOT_ALLOWED for none."""

    @abstractmethod
    def best(self) -> tuple[Question, float, bool]:
        """Returns the last scan's winning question, its gain, and whether another one tied with it."""

    @abstractmethod
    def divide(self, yes_rows: Mask, no_rows: Mask) -> tuple[Self, Self]:
        """Returns the children. The masks hold every row of the table that reaches them, drawn or not."""


def tie_order(candidate: Candidate) -> tuple[int, bool, float, bool]:
    """Ties go to the leftmost column, then the smallest threshold or first category, then blanks on no."""
    question = candidate.question
    return question.column, question.test == "is_blank", question.value, question.blank_is_yes


@lru_cache(maxsize=4096)
def halfway(low: float, high: float) -> float:
    """Returns the decimal midpoint, so that 0.1 and 0.2 give 0.15. It is always below `high`."""
    size = max(-low, high)
    if 1e-8 < size < 1e14:  # whole numbers of the 15th digit are exact in floats, and quicker than Decimal
        scale = 10.0 ** (14 - math.floor(math.log10(size)))
        whole_low, whole_high = round(low * scale), round(high * scale)
        is_short = whole_low / scale == low and whole_high / scale == high
        middle = (whole_low + whole_high) / (2 * scale) if is_short else (low + high) / 2
    else:
        middle = float(_EXACT.divide(_EXACT.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    return (middle if middle < high else low) + 0.0  # adding 0 turns −0 into 0
