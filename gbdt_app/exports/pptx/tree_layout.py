"""Where a tree's boxes go, and what is folded away when they need too much room."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from gbdt_app.exports.pptx.geometry import Area
from gbdt_app.exports.pptx.text import LEADING, Line, Run, clipped, height_of, swatch
from gbdt_app.exports.pptx.theme import ACCENT, QUIET, SMALLEST
from gbdt_app.lesson.blocks import Box
from gbdt_app.locales import Translator

PADDING = (6, 4)
_DROP, _APART = 28, 10  # between a box and its children, and between neighbours
_WIDEST, _NARROWEST = 215, 40
_LONGEST_TITLE, _LONGEST_LINE = 30, 14  # em
_SHARES_A_LINE = 3


class Placed(NamedTuple):
    box: Box
    area: Area
    parent: int | None = None  # its place in the list
    answer: Line | None = None
    label: Area | None = None  # the answer's


def lines_in(box: Box) -> list[Line]:
    lines = [[Run(clipped(box.caption, _LONGEST_LINE), QUIET)]]
    lines.append([Run(clipped(box.title, _LONGEST_TITLE), is_bold=box.kind == "question")])
    for (colour, value), alike in groupby(box.chips, lambda chip: (chip.colour, chip.residual)):
        lines.append([swatch(colour), Run(" ".join(chip.row for chip in alike), QUIET), Run(f"  {value}")])
    for at in range(0, len(box.shares), _SHARES_A_LINE):
        shares = box.shares[at : at + _SHARES_A_LINE]
        lines.append([run for colour, count in shares for run in (swatch(colour), Run(f"{count:,} "))])
    lines += [[Run(clipped(line, _LONGEST_TITLE))] for line in box.lines]
    lines.append([Run(clipped(box.result, _LONGEST_TITLE), ACCENT, is_bold=True)])
    return [Line(runs, align="ctr") for runs in lines if runs[0].text]


class Layouts:
    """Remembers each subtree's, since a fold changes only the boxes above it."""

    def __init__(self) -> None:
        self._known: dict[int, list[Placed]] = {}  # by identity; a layout keeps its box alive

    def of(self, box: Box) -> list[Placed]:
        """Parents first. The root's top middle is at 0, 0."""
        if id(box) not in self._known:
            self._known[id(box)] = _lay_out(box, [self.of(child) for _, child in box.children])
        return self._known[id(box)]


def _lay_out(box: Box, below: list[list[Placed]]) -> list[Placed]:
    lines = lines_in(box)
    width = min(max([_NARROWEST, *(line.width + 1 for line in lines)]), _WIDEST)
    outer = width + 2 * PADDING[0]
    own = Area(-outer / 2, 0, outer, height_of(lines, width) + 2 * PADDING[1])
    placed = [Placed(box, own)]
    reach = _distance(*below) / 2 if len(below) == 2 else 0
    for (word, _), subtree, side in zip(box.children, below, (-1, 1), strict=False):
        first, across, down = len(placed), side * reach, own.bottom + _DROP
        answer = Line([Run(word, QUIET)], align="r" if side < 0 else "l")
        label = Area(0.6 * across + 4 * side, own.bottom, answer.width + 2, SMALLEST * LEADING)
        label = label.moved(-label.width * (side < 0))
        placed.append(Placed(subtree[0].box, subtree[0].area.moved(across, down), 0, answer, label))
        placed += [
            each._replace(
                area=each.area.moved(across, down),
                parent=first + (each.parent or 0),
                label=each.label and each.label.moved(across, down),
            )
            for each in subtree[1:]
        ]
    return placed


def _footprint(placed: list[Placed]) -> Iterator[Area]:
    """Each box with the strip above it where its connector runs, and each label."""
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


def _matters(box: Box) -> bool:
    return any(each.is_new or each.is_lit for each in boxes_in(box))


def folded(root: Box, t: Translator) -> Box | None:
    """One question fewer: the deepest that does not lead to the box in hand, or else the top one."""
    questions = [box for box in boxes_in(root) if box.kind == "question"]
    if len(questions) < 2:
        return None
    if aside := [box for box in questions[1:] if not _matters(box)]:
        return _without(root, max(aside, key=lambda box: len(box.id or "")), t)
    above = t("tree.questions_above", count=len(questions[1].id or ""))
    return Box("folded", above, root.caption, children=[("", questions[1])], is_lit=root.is_lit)


def _without(box: Box, question: Box, t: Translator) -> Box:
    if box is not question:
        children = [(word, _without(child, question, t)) for word, child in box.children]
        is_same = all(new is old for (_, new), (_, old) in zip(children, box.children, strict=True))
        return box if is_same else replace(box, children=children)
    ends = [each for each in boxes_in(box) if not each.children]
    is_known = all(end.kind == "leaf" or isinstance(end, _Counted) for end in ends)
    count = sum(end.count if isinstance(end, _Counted) else 1 for end in ends)
    return (
        _Counted("folded", t("tree.leaf_count", count=count), count=count) if is_known else Box("folded", "…")
    )


@dataclass(frozen=True)
class _Counted(Box):
    count: int = 0  # leaves
