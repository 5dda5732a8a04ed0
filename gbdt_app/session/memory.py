"""Estimates how many bytes a session's tables and models take."""

from collections.abc import Iterable

from gbdt_app.tables import Table
from gbdt_engine._inspect import Trace

Sizes = dict[int, int]  # bytes by an object's id, so that what two tables share counts once

HEAVY_BYTES = 8 * 2**20


def of_model(trace: Trace) -> int:
    """Adds up each round's scores and weights, the table with its sorted copies, and the trees."""
    leaves = sum(len(tree.splits) + 2 for trees in trace.rounds for tree in trees)
    a_round = trace.scores[0].nbytes + (0 if (weights := trace.weights[0]) is None else weights.nbytes)
    return len(trace.scores) * a_round + 5 * trace.data.values.nbytes + 300 * leaves


def of_table(table: Table) -> Sizes:
    columns = {id(column.cells): column.nbytes for column in table.known.values()}
    return columns | {id(table): table.value_bytes}


def together(sizes: Iterable[Sizes]) -> Sizes:
    return {key: size for each in sizes for key, size in each.items()}
