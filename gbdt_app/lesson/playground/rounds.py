"""The main view: the model, the newest tree and the losses, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.blocks import Colour
from gbdt_app.lesson.maths.numbers import given
from gbdt_app.lesson.playground import progress
from gbdt_app.lesson.playground.painter import TreePainter, painter_of
from gbdt_app.lesson.playground.plane import Axis, Dots, Plane, axis_over, round_numbers
from gbdt_app.lesson.playground.regions import borders, regions
from gbdt_app.lesson.playground.shades import Key, Shades
from gbdt_app.lesson.playground.slicing import caveats
from gbdt_app.lesson.target import TARGETS
from gbdt_app.locales import Translator
from gbdt_app.progress import counted
from gbdt_engine._inspect import Floats, Indices, Mask, Trace, route

_EVERY_ROUND_UP_TO, _LATER_ROUNDS = 60, 40
_ZOOM = 5  # residuals shrink so many times before their axis follows
_UNSEEN = -1


class LeafPicture(NamedTuple):
    rectangles: list[list[float]]
    shade: int
    label: str
    middle: tuple[float, float] | None


class TreePicture(NamedTuple):
    leaves: list[LeafPicture]
    borders: list[list[float]]
    steps: tuple[Floats, Floats] | None  # for a number over one column: the edges, and the heights between


class Frame(NamedTuple):
    round: int
    headline: str
    change: str
    cells: Indices  # the model's shades
    curve: Floats | None  # over one column, its heights
    title: str
    up: Axis
    tree: TreePicture
    sizes: Indices  # of the dots under the tree, as percentages
    shades: Indices | None
    heights: Floats | None


class Losses(NamedTuple):
    across: Axis
    up: Axis
    lines: list[Floats]  # training, then any held-out
    best: int | None
    verdict: str


@dataclass(frozen=True)
class Rounds:
    colours: Sequence[Colour]
    across: Axis
    up: Axis
    edges: tuple[Floats, Floats]
    dots: Dots
    dot_shades: Indices
    held_out: Mask
    keys: list[Key]
    tree_keys: list[Key]
    caption: str
    caveats: str
    frames: list[Frame]
    losses: Losses


def rounds_on_show(trace: Trace) -> list[int]:
    """Returns the early rounds, which change the picture most, a spread of the rest, and the best."""
    count = len(trace.rounds)
    early = min(count, _EVERY_ROUND_UP_TO)
    later = np.linspace(early, count, _LATER_ROUNDS + 1).round().astype(int).tolist()
    return sorted({*range(early), *later, trace.best_round or 0})


def rounds_view(trace: Trace, plane: Plane, output: int, t: Translator) -> Rounds:
    target = TARGETS[trace.data.task.name](trace, t)
    shades = Shades(trace, target)
    painter = painter_of(trace.settings.method)(trace, target, shades, output, t)
    numbers, dots, up = rounds_on_show(trace), plane.dots(output), plane.up(target.axis(output))
    mesh = plane.mesh(tree for trees in trace.rounds for tree in trees)
    is_line = not plane.is_map and not target.classes  # then a tree is drawn as steps among its rows
    tree_ups = _heights_axes(painter, numbers) if is_line else {}

    def frame(number: int, scores: Floats) -> Frame:
        sizes, own_shades, heights = painter.fitted(max(number, 1))  # at the start, what awaits tree 1
        tree_up = tree_ups.get(number, up)
        # A class with no output of its own comes first.
        predictions = trace.probabilities(scores)[:, output - len(trace.start)]
        return Frame(
            number,
            progress.headline(trace, number, t),
            progress.change(trace, number, t),
            shades.of_scores(trace, scores)[: 0 if is_line else None],
            None if plane.is_map else up.place(predictions),
            painter.title(number) if number else t("playground.awaits"),
            tree_up,
            _tree_picture(painter, number, plane, tree_up if is_line else None),
            np.nan_to_num(100 * sizes[dots.rows], nan=_UNSEEN).round().astype(np.intp),
            None if own_shades is None else own_shades[dots.rows],
            tree_up.place(heights[dots.rows]) if is_line and heights is not None else None,
        )

    staged = zip(counted(range(len(trace.scores))), trace.ensemble.staged_scores(mesh.values), strict=True)
    return Rounds(
        shades.colours,
        plane.axes[0],
        up,
        (mesh.across, mesh.up),
        dots,
        shades.of_rows(dots.rows, plane.is_map),
        trace.held_out[dots.rows],
        shades.keys(plane.is_map),
        painter.keys(),
        painter.caption(is_line),
        caveats(trace, plane, t),
        [frame(number, scores) for number, scores in staged if number in numbers],
        _losses(trace, t),
    )


def _tree_picture(painter: TreePainter, number: int, plane: Plane, heights: Axis | None) -> TreePicture:
    if number == 0:
        return TreePicture([], [], None)
    mesh = plane.mesh([tree := painter.tree(number)])
    cells = route(tree.splits, mesh.values).reshape(len(mesh.up) - 1, -1)
    leaves = {node: painter.leaf(number, node) for node in tree.leaves()}
    labels = {node: leaf.label for node, leaf in leaves.items()}
    pictures = [
        LeafPicture(rectangles, leaves[node].shade, labels[node], middle)
        for node, rectangles, middle in regions(mesh, cells, labels)
    ]
    if heights is None:
        return TreePicture(pictures, borders(mesh, cells), None)
    values = np.array([leaves[node].value for node in cells[0]])
    return TreePicture(pictures, [], (mesh.across, heights.place(values)))


def _heights_axes(painter: TreePainter, numbers: Sequence[int]) -> dict[int, Axis]:
    """Returns each round's axis, centred on 0. It is empty if the rows keep the target's heights."""
    axes, reach = {}, 0.0
    for number in numbers:
        grown = max(number, 1)
        sizes, _, heights = painter.fitted(grown)
        if heights is not None:
            added = [painter.leaf(grown, leaf).value for leaf in painter.tree(grown).leaves()]
            needed = np.abs([*heights[~np.isnan(sizes)], *added]).max()
            reach = reach if reach / _ZOOM <= needed <= reach else needed
            axes[number] = axis_over(painter.heights_title(), np.array([-reach, reach]))
    return axes


def _losses(trace: Trace, t: Translator) -> Losses:
    lines = [each for each in (trace.training_losses, trace.held_out_losses) if each is not None]
    count, top = len(trace.rounds), 1.1 * float(np.max(lines)) or 1.0
    whole = [(at, given(at)) for at in round_numbers(0, count) if at.is_integer()]
    across = Axis(t("word.round"), 0, count, whole)
    up = Axis(t(f"loss.{trace.loss.name}.name"), 0, top, [(at, given(at)) for at in round_numbers(0, top)])
    places = [up.place(each) for each in lines]
    return Losses(across, up, places, progress.best_round(trace), progress.verdict(trace, t))
