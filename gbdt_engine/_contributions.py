"""What each column adds to a row's score: path-dependent SHAP values (Lundberg, Erion and Lee, 2018).

Where a question is on a column that is *known*, the row answers it. Elsewhere the row goes both ways, in the
shares that the training rows did. A column's contribution is what knowing it changes, averaged over all the
orders in which the columns could become known.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._trace import Trace
from gbdt_engine._trees.tree import Tree

_CELLS_AT_ONCE = 2**18


class _Ways(NamedTuple):
    """The ways to a tree's leaves. Each has a slot for each column that it asks about, and neutral spares."""

    outputs: Floats  # by leaf, as they count in the score
    columns: Indices  # leaves × slots
    shares: Floats  # leaves × slots: of the training rows, that take this way at that column's questions
    follows: Mask  # leaves × slots × rows: whether the row does


def contributions(trace: Trace, values: Floats, output: int, rounds_done: int | None = None) -> Floats:
    """rows × columns"""
    totals, most_leaves = np.zeros(values.shape), max(len(t.splits) + 1 for ts in trace.rounds for t in ts)
    step = max(1, _CELLS_AT_ONCE // most_leaves // min(most_leaves, len(values)))
    for rows in (slice(first, first + step) for first in range(0, values.shape[1], step)):
        for ways in _all_ways(trace, values[:, rows], output, rounds_done):
            is_column = np.equal.outer(np.arange(len(values)), ways.columns.ravel())
            totals[:, rows] += is_column @ _by_slot(ways).reshape(ways.columns.size, -1)
    return totals.T


def expected_scores(
    trace: Trace, values: Floats, output: int, known: Mask, rounds_done: int | None = None
) -> Floats:
    """One row's score for each choice of known columns (choices × columns). Nothing is rounded."""
    count = rounds_done or len(trace.rounds)
    totals = np.full(len(known), trace.scoring.shares(count)[0] * trace.start[output])
    for ways in _all_ways(trace, values, output, rounds_done):
        totals += (
            np.where(known[:, ways.columns], ways.follows[..., 0], ways.shares).prod(axis=2) @ ways.outputs
        )
    return totals


def _by_slot(ways: _Ways) -> Floats:
    """A random order makes each other column known with a chance t that is uniform from 0 to 1.

    So Shapley's average is the integral of a polynomial in t, which Gauss's rule gives exactly.
    """
    shares = ways.shares[..., None]
    changes, total = ways.follows - shares, np.zeros(ways.follows.shape)
    for chance, weight in zip(*_gauss_points((ways.columns.shape[1] + 1) // 2), strict=True):
        reached = shares + chance * changes
        # Where a slot's own factor is 0, so is its change.
        total += weight * reached.prod(axis=1, keepdims=True) / np.maximum(reached, 1e-300)
    return np.asarray(total * changes * ways.outputs[:, None, None])


@cache
def _gauss_points(count: int) -> tuple[Floats, Floats]:
    points, weights = np.polynomial.legendre.leggauss(count)
    return (points + 1) / 2, weights / 2


def _all_ways(trace: Trace, values: Floats, output: int, rounds_done: int | None) -> Iterator[_Ways]:
    count, place = rounds_done or len(trace.rounds), trace.tree_of(output)
    for number in range(count):
        tree = trace.rounds[number][place]
        outputs = tree.outputs[:, output] if tree.outputs.ndim > 1 else tree.outputs
        yield _ways(
            tree, trace.scoring.shares(count)[1] * outputs, trace.row_counts(number + 1, place), values
        )


def _ways(tree: Tree, outputs: Floats, counts: Floats, values: Floats) -> _Ways:
    ways: dict[int, dict[int, tuple[float, Mask | bool]]] = {0: {}}
    for split in (split for split in tree.splits if not split.pruned):
        way, column, says_yes = ways.pop(split.node), split.question.column, split.question.answers(values)
        share, follows = way.get(column, (1.0, True))
        for child, answers in zip(tree.children(split.node), (says_yes, ~says_yes), strict=True):
            own_share = counts[child] / counts[split.node] if counts[split.node] else 0.5
            ways[child] = way | {column: (share * own_share, answers & follows)}
    shape = len(ways), max(1, *map(len, ways.values()))
    found = _Ways(
        outputs[list(ways)],
        np.zeros(shape, np.intp),
        np.ones(shape),
        np.ones((*shape, values.shape[1]), np.bool_),
    )
    for leaf, way in enumerate(ways.values()):
        for slot, (column, (share, follows)) in enumerate(way.items()):
            found.columns[leaf, slot], found.shares[leaf, slot], found.follows[leaf, slot] = (
                column,
                share,
                follows,
            )
    return found
