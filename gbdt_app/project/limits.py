"""Limits how much training the app accepts. docs/input.md gives the same figures to the reader."""

import math
import os

from gbdt_app.tables.limits import MAX_CLASSES
from gbdt_app.tables.values import ValueArray, filled
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import Dataset, method_class

MAX_TREES = 1_000
MAX_LEAVES = 64
MAX_WORK = 1_500_000_000
_OWN_SEARCH_COST = 25  # of a tree that cannot use the fast split searches
WORK_VARIABLE = "GBDT_LAB_MAX_WORK"


def work_limit() -> int:
    """The environment may lower the limit, for a public demo, but never raise it."""
    written = os.environ.get(WORK_VARIABLE, "").strip()
    try:
        limit = int(float(written)) if written else MAX_WORK
    except (ValueError, OverflowError):
        limit = 0
    if limit < 1:
        raise InputError("bad_work_limit", name=WORK_VARIABLE, value=written)
    return min(limit, MAX_WORK)


def work_of_round(rows: int, columns: int, outputs: int, leaves: int) -> int:
    """Counts the cells scanned, plus a charge for each stored score and leaf, which bounds memory too."""
    leaves = max(2, min(leaves, rows))
    return outputs * (rows * (columns * math.ceil(math.log2(leaves)) + 50) + 5_000 * leaves)


def work_a_round(data: Dataset, settings: Settings) -> int:
    rows, outputs = data.observed.shape
    method = method_class(settings.method)
    trees = (
        max(outputs, method.least_cost) if method.has_fast_search(settings) else _OWN_SEARCH_COST * outputs
    )
    return work_of_round(rows, len(data.features), trees, settings.max_leaf_nodes)


def check_classes(name: str, target: ValueArray, settings: Settings) -> None:
    """Refuses too many classes before the rows × classes matrix is allocated."""
    is_multiclass = settings.task == "multiclass" or (settings.task is None and target.dtype == "object")
    if is_multiclass and (count := len(set(filled(target).tolist()))) > MAX_CLASSES:
        raise InputError("too_many_classes", column=name, count=count, limit=MAX_CLASSES)


def check_work(data: Dataset, settings: Settings) -> None:
    if settings.n_estimators > MAX_TREES:
        raise InputError("too_many_trees", count=settings.n_estimators, limit=MAX_TREES)
    if settings.max_leaf_nodes > MAX_LEAVES:
        raise InputError("too_many_leaves", count=settings.max_leaf_nodes, limit=MAX_LEAVES)
    rows, columns = len(data.observed), len(data.features)
    affordable = work_limit() // work_a_round(data, settings)
    if affordable == 0:
        raise InputError("too_much_work_for_one_tree", rows=rows, columns=columns)
    if settings.n_estimators > affordable:
        raise InputError(
            "too_much_work", rows=rows, columns=columns, count=settings.n_estimators, limit=affordable
        )
