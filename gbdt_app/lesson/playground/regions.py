"""Where a tree's leaves lie in the picture. A rectangle or a line is its left, right, bottom and top."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.playground.plane import Mesh
from gbdt_engine._inspect import Floats, Indices, Mask

_LETTER_WIDTH, _LINE_HEIGHT = 2.7, 9  # of a label, as percentages of a small picture


class Region(NamedTuple):
    leaf: int
    rectangles: list[list[float]]
    middle: tuple[float, float] | None  # where there is room for a label


def regions(mesh: Mesh, leaves: Indices, labels: Mapping[int, str]) -> list[Region]:
    """Returns each leaf's rectangles. `leaves` holds the leaf of every cell, in the mesh's shape."""
    starts = np.append(True, (leaves[1:] != leaves[:-1]).any(axis=1))  # like rows make one band
    bands, ups = leaves[starts], mesh.up[np.append(starts, True)].tolist()
    return [
        Region(
            leaf,
            [
                [*across, ups[band], ups[band + 1]]
                for band in np.flatnonzero((bands == leaf).any(axis=1))
                for across in _runs(bands[band] == leaf, mesh.across)
            ],
            _middle(mesh, leaves == leaf, labels[leaf]),
        )
        for leaf in np.unique(leaves).tolist()
    ]


def borders(mesh: Mesh, leaves: Indices) -> list[list[float]]:
    upright = zip(mesh.across[1:-1].tolist(), np.diff(leaves, axis=1).T != 0, strict=True)
    level = zip(mesh.up[1:-1].tolist(), np.diff(leaves, axis=0) != 0, strict=True)
    return [
        *([x, x, *run] for x, differs in upright for run in _runs(differs, mesh.up)),
        *([*run, y, y] for y, differs in level for run in _runs(differs, mesh.across)),
    ]


def _runs(is_in: Mask, edges: Floats) -> list[list[float]]:
    """Returns where each unbroken run of cells begins and ends."""
    padded = np.concatenate([[False], is_in, [False]])
    runs: list[list[float]] = edges[padded[1:] != padded[:-1]].reshape(-1, 2).tolist()
    return runs


def _middle(mesh: Mesh, is_in: Mask, label: str) -> tuple[float, float] | None:
    """Returns the middle of the widest run of cells and the tallest run through it, if the label fits."""
    lines = is_in[is_in.any(axis=1)]  # a leaf between two close cuts may have no width at all
    widest = lines[(lines @ np.diff(mesh.across)).argmax()]
    left, right = max(_runs(widest, mesh.across), key=np.ptp)
    if right - left < _LETTER_WIDTH * (len(label) + 1):
        return None
    tallest = is_in[:, np.searchsorted(mesh.across, (left + right) / 2) - 1]
    bottom, top = max(_runs(tallest, mesh.up), key=np.ptp)
    return None if top - bottom < _LINE_HEIGHT else ((left + right) / 2, (bottom + top) / 2)
