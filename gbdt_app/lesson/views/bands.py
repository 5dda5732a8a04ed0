"""Finds the percentile bands in which most rows lie, round by round."""

from collections.abc import Callable, Sequence

import numpy as np

from gbdt_engine._inspect import Floats, Indices

_PERCENTILES = (10, 50, 90)
_CELLS_AT_ONCE = 2**18


def bands(at_round: Callable[[int], Floats], rounds: int, groups: Sequence[Indices]) -> list[Floats]:
    """Returns each group's low, middle and high line. Only a few rounds are in memory at a time."""
    step, found = max(1, _CELLS_AT_ONCE // sum(map(len, groups))), []
    for first in range(0, rounds, step):
        batch = np.array([at_round(done) for done in range(first, min(first + step, rounds))])
        found.append([_percentiles(batch[:, rows]) for rows in groups])
    return [np.hstack(parts) for parts in zip(*found, strict=True)]


def _percentiles(lines: Floats) -> Floats:
    """Gives what `np.percentile` does, which takes several times as long as this sort."""
    ordered, places = np.sort(lines, axis=1), np.array(_PERCENTILES) / 100 * (lines.shape[1] - 1)
    below, above = ordered[:, np.floor(places).astype(int)], ordered[:, np.ceil(places).astype(int)]
    return np.asarray(below + (above - below) * (places % 1)).T
