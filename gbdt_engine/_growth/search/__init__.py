"""Finds each node's best question. Read `plain`; the other two searches give its answers faster.

The sorted one costs in proportion to a node's rows, and the tallied one to the table's distinct values.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from gbdt_engine._data.dataset import Dataset
from gbdt_engine._growth.criteria import Criterion
from gbdt_engine._growth.search.group import Group
from gbdt_engine._growth.search.sorted import SortedTable
from gbdt_engine._growth.search.tallied import TalliedTable
from gbdt_engine._settings import Settings

Search = Callable[[Criterion], Group]  # gives a new tree's root, and serves one tree at a time


def fastest_search(data: Dataset, settings: Settings) -> Search:
    tallied = cache(partial(TalliedTable, data, settings.min_samples_leaf))
    ordered = cache(partial(SortedTable, data, settings.min_samples_leaf))
    pays = cache(partial(_tallying_pays, data, settings.max_leaf_nodes))
    # Covers are floats, and subtracting one tally from another would turn tiny ones into noise.
    return lambda criterion: (tallied() if criterion.covers is None and pays() else ordered()).root(criterion)


def _tallying_pays(data: Dataset, max_leaf_nodes: int) -> bool:
    """Compares the cells that each search handles for one split. The constants are measured."""
    distinct = sum(len(np.unique(cells)) for cells in data.values)
    has_categories = any(feature.kind == "category" for feature in data.features)
    sorted_overhead = 1100 if has_categories else 400
    return distinct < sorted_overhead + 2 * data.values.size / max(max_leaf_nodes, 8)
