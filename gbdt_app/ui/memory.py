"""What a visitor's things weigh, roughly, and giving the memory back once they are dropped."""

import ctypes
import gc
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress

from gbdt_app.tables import Table
from gbdt_engine._inspect import Trace

Pieces = dict[int, int]  # bytes by an object's id, so that what two tables share counts once

HEAVY_BYTES = 8 * 2**20
_SWEEP_SECONDS = 3.0
_sweep_is_due = threading.Lock()


def of_model(trace: Trace) -> int:
    """The scores and weights, the table with its sorted copies, and the trees."""
    leaves = sum(len(tree.splits) + 2 for trees in trace.rounds for tree in trees)
    a_round = trace.scores[0].nbytes + (0 if (weights := trace.weights[0]) is None else weights.nbytes)
    return len(trace.scores) * a_round + 5 * trace.data.values.nbytes + 300 * leaves


def of_table(table: Table) -> Pieces:
    columns = {id(column.cells): column.nbytes for column in table.known.values()}
    return columns | {id(table): table.value_bytes}


def together(pieces: Iterable[Pieces]) -> Pieces:
    return {key: size for each in pieces for key, size in each.items()}


def collect_seldom() -> None:
    """A collection stops every thread."""
    gc.set_threshold(20_000)  # a fetch makes that many objects, and drops them by itself


def sweep_soon() -> None:
    """Lessons hold themselves in cycles, and Python's collector counts objects, not bytes."""
    if _sweep_is_due.acquire(blocking=False):
        timer = threading.Timer(_SWEEP_SECONDS, _sweep)
        timer.daemon = True
        timer.start()


def _sweep() -> None:
    _sweep_is_due.release()
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # glibc keeps freed pages until it is told
            ctypes.CDLL(None).malloc_trim(0)
