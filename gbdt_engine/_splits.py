"""Finding each node's best question. The engine's speed lives here and in the files that this one imports.

There are two searches with the same result. The sorted one costs in proportion to a node's rows, and the
tallied one to the table's distinct values.
"""

from functools import cached_property

import numpy as np

from gbdt_engine._arrays import Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._gains import Group, Targets
from gbdt_engine._settings import Settings
from gbdt_engine._sorted_search import SortedGroup, SortedTable
from gbdt_engine._tallied_search import TalliedTable


class Splitter:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset = dataset
        self._settings = settings
        # XGBoost's covers are floats, and subtracting one tally from another would turn tiny ones into noise.
        can_tally = settings.method == "classic" and tallying_pays(dataset, settings.max_leaf_nodes)
        self._tallied = TalliedTable(dataset, settings) if can_tally else None

    def group(self, rows: Mask, targets: Targets) -> Group:
        """In the form that is fastest for this table."""
        return (self._tallied or self._sorted).group(rows, targets)

    def sorted_group(self, rows: Mask, targets: Targets) -> SortedGroup:
        """In the form that can also list the questions that lost."""
        return self._sorted.group(rows, targets)

    @cached_property
    def _sorted(self) -> SortedTable:
        return SortedTable(self._dataset, self._settings)


def tallying_pays(dataset: Dataset, max_leaf_nodes: int) -> bool:
    """Compares the cells that each search handles for one split. The constants are measured."""
    distinct = sum(len(np.unique(cells)) for cells in dataset.values)
    has_categories = any(feature.kind == "category" for feature in dataset.features)
    sorted_overhead = 1100 if has_categories else 400
    return distinct < sorted_overhead + 2 * dataset.values.size / max(max_leaf_nodes, 8)
