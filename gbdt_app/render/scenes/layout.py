"""Graphviz places a tree's boxes and draws its edges, once for all the steps, so that nothing jumps."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

_POINTS = 72  # in Graphviz's inch. The player takes a point for a pixel.
GAP = 8
_RANK_GAPS = (0, 56, 40, 28, 28, 24, 22)  # by depth: a shallow tree has room for steeper edges
_CHAIN = "style=invis tailport=c headport=c"

Point = tuple[float, float]
# A host supplies this. It takes DOT, and returns the layout in Graphviz's "plain" format.
Graphviz = Callable[[str], str]


class TreeLayout(NamedTuple):
    tops: dict[str, Point]  # by path: the middle of a box's top edge
    edges: dict[str, list[Point]]  # by the child's path: a Bézier spline


def extent(layout: TreeLayout, sizes: Mapping[str, Point]) -> Point:
    """Returns the width and height of the whole tree."""
    sides = [x + way * sizes[path][0] / 2 for path, (x, _) in layout.tops.items() for way in (-1, 1)]
    ends = [y + share * sizes[path][1] for path, (_, y) in layout.tops.items() for share in (0, 1)]
    return round(max(sides) - min(sides), 1), round(max(ends) - min(ends), 1)


def lay_out(sizes: Mapping[str, Point], graphviz: Graphviz) -> TreeLayout:
    """Places boxes of the given sizes. They are named by path, so no text of the user's reaches Graphviz."""
    rank_gap = _RANK_GAPS[max(map(len, sizes))]
    paths = sorted(sizes, reverse=True)  # yes comes before no
    dot = [
        'node [shape=box fixedsize=true label=""]',
        f"nodesep={GAP / _POINTS} ranksep={rank_gap / _POINTS} splines=polyline",
        "edge [arrowhead=none tailport=s headport=n]",
        *(f"_{path} [width={sizes[path][0] / _POINTS} height={sizes[path][1] / _POINTS}]" for path in paths),
        *(f"_{path[:-1]} -> _{path}" for path in paths if path),
    ]
    if len(paths) > 1:
        dot.append(_in_a_row([f"_{path}" for path in paths if f"{path}y" not in sizes]))
    return _read(graphviz("\n".join(["digraph {", *dot, "}"])))


def lay_out_sideways(paths: Collection[str], graphviz: Graphviz) -> dict[str, Point]:
    """Returns each node's indent in levels, and its height in lines, for the player to scale.

    The tree's ranks give the indents. The heights come from one row of slots, in which each question has
    its own between its yes side and its no side, so that its text can cross no edge.
    """
    in_order = sorted(paths, key=lambda path: f"{path}o", reverse=True)  # "o" sorts between "y" and "n"
    dot = ['node [shape=box fixedsize=true label="" width=0.25 height=0.5] nodesep=0.25 ranksep=0.5', "_"]
    dot += [f"_{path[:-1]} -> _{path}" for path in paths if path]
    dot.append(_in_a_row([f"s{path}_slot" for path in in_order]))
    tops = _read(graphviz("\n".join(["digraph { splines=none", *dot, "}"]))).tops
    first = tops[f"{in_order[0]}_slot"][0]
    return {
        path: (round(tops[path][1] / _POINTS), round((tops[f"{path}_slot"][0] - first) / _POINTS, 1))
        for path in paths
    }


def _in_a_row(names: list[str]) -> str:
    """Chained nodes keep their order. So would ordering=out, but Graphviz leaks memory on it."""
    return f"{{rank=same edge [{_CHAIN}] {' -> '.join(names)}}}"


def _read(plain: str) -> TreeLayout:
    (_, _, _, height), *lines = (line.split() for line in plain.splitlines())

    def point(x: str, y: str, up: float = 0) -> Point:
        return round(float(x) * _POINTS, 1), round((float(height) - float(y) - up) * _POINTS, 1)

    layout = TreeLayout({}, {})
    for kind, *fields in lines:
        if kind == "node":
            name, x, y, _, box_height, *_ = fields
            layout.tops[name[1:]] = point(x, y, float(box_height) / 2)
        elif kind == "edge" and fields[-2] != "invis":
            numbers = fields[3 : 3 + 2 * int(fields[2])]
            layout.edges[fields[1][1:]] = list(map(point, numbers[::2], numbers[1::2]))
    return layout
