"""The arithmetic that the two fast searches share."""

import math
from functools import lru_cache

import numpy as np

from gbdt_engine._arrays import Floats, Integers
from gbdt_engine._growth.criteria import Criterion, Weighted

SPARE_SUMS = 16


class Targets:
    """Holds what one tree fits, with the pulls as whole numbers of a tiny unit.

    Integer sums are exact in any order, and numpy accumulates them several times as fast as floats.
    The unit is about 2⁻⁵⁸ of the largest sum there can be. That is finer than a float of that size, and
    leaves room to add up `SPARE_SUMS` such sums.
    """

    def __init__(self, criterion: Criterion) -> None:
        _, exponent = math.frexp(math.sqrt(len(criterion.rows) * criterion.squared_pulls))  # at least Σ|r|
        unit = 2.0 ** max(exponent - 58, -500)  # its square must not underflow
        self.criterion = criterion
        self.units: Integers = (criterion.pulls * (1 / unit)).astype(np.int64)
        self.gain_unit: float = unit**2
        self.tolerance = criterion.tolerance / self.gain_unit
        self.counts: Integers | None = None  # the covers, where they are whole numbers
        if isinstance(criterion, Weighted) and criterion.counts_rows:
            self.counts = criterion.weights.astype(np.int64)


def classic_gains(yes_sums: Floats, yes_counts: Floats, mean: float | Floats, balances: Floats) -> Floats:
    """Returns the drop in squared error: (Σr − k × mean)² × (1/k + 1/(n − k)) for k yes rows of n.

    The result is written over `yes_sums`.
    """
    gains = yes_sums
    gains -= yes_counts * mean
    gains *= gains
    gains *= balances
    return gains


def counted_gains(yes_sums: Integers, yes_counts: Integers, targets: Targets) -> Floats:
    """Returns `classic_gains` for running totals along lines of rows that each count several times."""
    count, sums = yes_counts.item(-1), yes_sums.astype(np.float64)
    balances = (small_balances_of if count <= SMALL_NODE else balances_of)(count, 1).take(yes_counts)
    total = sums.item(-1) if sums.ndim == yes_counts.ndim else sums[:, :1, -1:]
    gains = classic_gains(sums, yes_counts.astype(np.float64), total / count, balances)
    return targets.criterion.summed(gains)


def balances_of(count: int, fewest: int) -> Floats:
    """Returns 1/k + 1/(n − k) for k = 0 … n rows of a node, or 0 where a side would have too few."""
    products = np.arange(count + 1.0)
    products = products * products[::-1]
    products[:fewest] = products[-fewest:] = np.inf
    return count / products


SMALL_NODE = 1024  # rows; arrays that depend only on such a node's size are cached
small_balances_of = lru_cache(maxsize=SMALL_NODE)(balances_of)
