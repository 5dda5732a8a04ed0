"""What the searches for a node's best question have in common."""

import math
from abc import ABC, abstractmethod
from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Integers, Mask
from gbdt_engine._losses import safe_ratio
from gbdt_engine._tree import Question

NOT_ALLOWED = -math.inf
SPARE_SUMS = 16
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
    def scan(self) -> float:
        """Scores every question. Returns the best gain, or NOT_ALLOWED if there is nothing to ask."""

    @abstractmethod
    def best(self) -> tuple[Question, float, bool]:
        """After a scan: the winning question, its gain, and whether another one tied with it."""

    @abstractmethod
    def divide(self, yes_rows: Mask, no_rows: Mask) -> tuple[Self, Self]:
        """The children. The masks hold every row of the table that reaches them, drawn or not."""


class Targets:
    """What one tree fits, with the residuals as whole numbers of a tiny unit.

    Integer sums are exact in any order, and numpy accumulates them several times as fast as floats.
    The unit is about 2⁻⁵⁸ of the largest sum there can be. That is finer than a float of that size, and
    leaves room to add up `SPARE_SUMS` such sums.
    """

    def __init__(
        self, residuals: Floats, curvatures: Floats, sum_of_squares: float, tolerance: float
    ) -> None:
        _, exponent = math.frexp(math.sqrt(len(residuals) * sum_of_squares))  # which is at least Σ|r|
        unit = 2.0 ** max(exponent - 58, -500)  # its square must not underflow
        self.units: Integers = (residuals * (1 / unit)).astype(np.int64)
        self.curvatures = curvatures
        self.gain_unit: float = unit**2
        self.tolerance = tolerance / self.gain_unit


def similarity(residual_sum: Floats, cover: Floats, reg_lambda: float) -> Floats:
    """(Σr)² / (Σh + λ). With h = 1 and λ = 0 it is the classic (Σr)²/n."""
    return safe_ratio(residual_sum**2, cover + reg_lambda)


def classic_gains(yes_sums: Floats, yes_counts: Floats, mean: float, balances: Floats) -> Floats:
    """The drop in squared error, rearranged: (Σr − k × mean)² × (1/k + 1/(n − k)) for k yes rows of n.

    The result is written over `yes_sums`.
    """
    gains = yes_sums
    gains -= yes_counts * mean
    gains *= gains
    gains *= balances
    return gains


def balances_of(count: int, fewest: int) -> Floats:
    """For a node of n rows: 1/k + 1/(n − k) for k = 0 … n, or 0 where a side would have too few rows."""
    products = np.arange(count + 1.0)
    products = products * products[::-1]
    products[:fewest] = products[-fewest:] = np.inf
    return count / products


SMALL_NODE = 1024  # rows; arrays that depend only on such a node's size are cached
small_balances_of = lru_cache(maxsize=SMALL_NODE)(balances_of)


def tie_order(candidate: Candidate) -> tuple[int, bool, float, bool]:
    """Leftmost column; smallest threshold or first category; blanks on the no side first."""
    question = candidate.question
    return question.column, question.test == "is_blank", question.value, question.blank_is_yes


@lru_cache(maxsize=4096)
def halfway(low: float, high: float) -> float:
    """In decimal arithmetic, so that 0.1 and 0.2 give 0.15. It is always below `high`."""
    size = max(-low, high)
    if 1e-8 < size < 1e14:  # whole numbers of the 15th digit are exact in floats, and quicker than Decimal
        scale = 10.0 ** (14 - math.floor(math.log10(size)))
        whole_low, whole_high = round(low * scale), round(high * scale)
        is_short = whole_low / scale == low and whole_high / scale == high
        middle = (whole_low + whole_high) / (2 * scale) if is_short else (low + high) / 2
    else:
        middle = float(_EXACT.divide(_EXACT.add(Decimal(repr(low)), Decimal(repr(high))), 2))
    return (middle if middle < high else low) + 0.0  # adding 0 turns −0 into 0
