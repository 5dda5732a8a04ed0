"""Where a tree's boxes go on a slide."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gbdt_app.exports.pptx.geometry import Area
from gbdt_app.exports.pptx.text import LEADING, Line, TextRun, clipped, height_of, swatch
from gbdt_app.exports.pptx.theme import ACCENT, QUIET, SMALLEST
from gbdt_app.lesson.blocks import Box

PADDING = (6, 4)
_DROP, _APART = 28, 10  # between a box and its children, and between neighbours
_WIDEST, _NARROWEST = 215, 40
_LONGEST_TITLE, _LONGEST_LINE = 30, 14  # in em
_SHARES_A_LINE = 3


class Placed(NamedTuple):
    box: Box
    area: Area
    parent: int | None = None  # the parent's index in the list that `lay_out` returns
    answer: Line | None = None
    label: Area | None = None  # where the answer is written


def lines_in(box: Box) -> list[Line]:
    lines = [[TextRun(clipped(box.caption, _LONGEST_LINE), QUIET)]]
    lines.append([TextRun(clipped(box.title, _LONGEST_TITLE), is_bold=box.kind == "question")])
    for (colour, value), alike in groupby(box.chips, lambda chip: (chip.colour, chip.residual)):
        rows = " ".join(chip.row for chip in alike)
        lines.append([swatch(colour), TextRun(rows, QUIET), TextRun(f"  {value}")])
    for at in range(0, len(box.shares), _SHARES_A_LINE):
        shares = box.shares[at : at + _SHARES_A_LINE]
        lines.append([run for colour, count in shares for run in (swatch(colour), TextRun(f"{count:,} "))])
    lines += [[TextRun(clipped(line, _LONGEST_TITLE))] for line in box.lines]
    lines.append([TextRun(clipped(box.result, _LONGEST_TITLE), ACCENT, is_bold=True)])
    return [Line(runs, align="ctr") for runs in lines if runs[0].text]


def lay_out(box: Box) -> list[Placed]:
    """Returns the boxes with each parent before its children. The middle of the root's top is at 0, 0."""
    lines, below = lines_in(box), [lay_out(child) for _, child in box.children]
    width = min(max([_NARROWEST, *(line.width + 1 for line in lines)]), _WIDEST)
    outer = width + 2 * PADDING[0]
    own = Area(-outer / 2, 0, outer, height_of(lines, width) + 2 * PADDING[1])
    placed = [Placed(box, own)]
    reach = _distance(*below) / 2 if len(below) == 2 else 0
    for (word, _), subtree, side in zip(box.children, below, (-1, 1), strict=False):
        first, across, down = len(placed), side * reach, own.bottom + _DROP
        answer = Line([TextRun(word, QUIET)], align="r" if side < 0 else "l")
        label = Area(0.6 * across + 4 * side, own.bottom, answer.width + 2, SMALLEST * LEADING)
        label = label.moved(-label.width) if side < 0 else label
        placed.append(Placed(subtree[0].box, subtree[0].area.moved(across, down), 0, answer, label))
        for each in subtree[1:]:
            area, moved = each.area.moved(across, down), each.label and each.label.moved(across, down)
            placed.append(each._replace(area=area, parent=first + (each.parent or 0), label=moved))
    return placed


def _footprint(placed: list[Placed]) -> Iterator[Area]:
    """Yields the areas that a tree covers: its boxes, its labels, and the strips where its connectors run."""
    for each in placed:
        yield each.area
        if each.label and each.parent is not None:
            middles = [area.left + area.width / 2 for area in (each.area, placed[each.parent].area)]
            yield from (each.label, Area(min(middles), each.label.top, max(middles) - min(middles), _DROP))


def _distance(left: list[Placed], right: list[Placed]) -> float:
    others = [(other.left, other.top, other.bottom + _APART) for other in _footprint(right)]
    ones = [(one.right, one.top, one.bottom + _APART) for one in _footprint(left)]
    return _APART + max(
        end - start for end, top, low in ones for start, head, foot in others if top < foot and head < low
    )


def extent(placed: list[Placed]) -> Area:
    areas = list(_footprint(placed))
    left = min(area.left for area in areas)
    return Area(left, 0, max(area.right for area in areas) - left, max(area.bottom for area in areas))


def boxes_in(box: Box) -> list[Box]:
    return [box, *(each for _, child in box.children for each in boxes_in(child))]
