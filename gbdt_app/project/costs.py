"""Estimates the seconds that work takes on one core, to decide where the app runs it. No reader sees them."""

from gbdt_app.project import limits
from gbdt_engine import Settings
from gbdt_engine._inspect import Dataset, Trace, Tree

INSTANT = 0.35  # up to this, work is done on the spot
LONG = 1.5  # past this, a link must ask first

_WORK_A_SECOND = 7e7
_SECONDS_A_TREE = 2e-4
_SECONDS_A_CELL = 2.5e-6
_PACKED_STARTS = (b"PK", b"\xd0\xcf", b"\x1f\x8b")  # a few bytes of these can be a whole sheet


def of_fit(data: Dataset, settings: Settings) -> float:
    trees: float = data.observed.shape[1] * _SECONDS_A_TREE
    return settings.n_estimators * (limits.work_a_round(data, settings) / _WORK_A_SECOND + trees)


def of_sending(trace: Trace, rows: int) -> float:
    """Estimates the time to send so many rows down every tree."""
    splits = sum(len(tree.splits) for trees in trace.rounds for tree in trees)
    return splits * (5e-6 + 1e-9 * rows)


def of_reading(content: bytes) -> float:
    return len(content) / 3e6 + (LONG if content.startswith(_PACKED_STARTS) else 0)


def of_cells(count: int) -> float:
    """Estimates the time to read or write so many cells."""
    return count * _SECONDS_A_CELL


def of_picture(tree: Tree) -> float:
    """Estimates the time to draw a tree as a PNG, during which Graphviz holds the GIL."""
    return 0.03 * (len(tree.splits) + 1)


def of_surface(trace: Trace) -> float:
    """Estimates the time for the Playground's pictures, in which the early trees are drawn one by one."""
    drawn = sum(len(trees[0].splits) for trees in trace.rounds[:100])
    return of_sending(trace, 12_000) + 2.5e-4 * drawn
