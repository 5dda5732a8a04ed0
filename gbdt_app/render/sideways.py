"""Lays a tree on its side out as labels, strokes and spots, which Graphviz and PowerPoint then draw.

Lengths are in points from the top left corner.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from gbdt_app.lesson.blocks import Branch, Colour, Sideways

Point = tuple[float, float]
Shape = Literal["square", "circle", "diamond", "triangle"]
SHAPES: tuple[Shape, ...] = ("square", "circle", "diamond", "triangle")
OPACITY = 0.8  # of spots, which may cover one another
_INDENT, _GAP, _BESIDE_CONNECTOR = 12, 10, 4
_BAR, _WIDEST_AXIS, _NARROWEST_AXIS = 64, 220, 110
_SMALLEST_SPOT = 3
# At these widths the shapes have equal areas.
_WIDTHS = {"square": 0.8, "circle": 0.903, "diamond": 1.131, "triangle": 1.131}


class Label(NamedTuple):
    text: str
    left: float
    middle: float
    width: float
    tone: Literal["plain", "quiet", "accent"] = "plain"
    is_bold: bool = False
    is_right_aligned: bool = False
    fill: Literal["new", "lit", "pruned"] | None = None
    node: str | None = None  # the path of the node that it names


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    kind: Literal["faint", "plain", "lit"]
    is_dashed: bool = False


class Spot(NamedTuple):
    """A filled shape, placed by its centre."""

    shape: Shape
    colour: Colour
    x: float
    y: float
    width: float
    height: float


def shape_for(colour: Colour) -> Shape:
    return SHAPES[colour % len(SHAPES)] if isinstance(colour, int) else "circle"


class Columns:
    """Says where each column starts. The axis is what gives way when there is less than `room`."""

    def __init__(
        self, tree: Sideways, measure: Callable[[str], float], room: float, is_tight: bool = False
    ) -> None:
        self.measure, self.indent = measure, _INDENT / 2 if is_tight else _INDENT
        ends = tree.root.ends

        def widest(*texts: str) -> float:
            return max(measure(text) if text else 0 for text in texts)

        asked = [self.indent * (depth + 1) + measure(each.text) for each, depth in tree.root.questions()]
        self.letters = max([measure(tree.key), *asked]) + _BESIDE_CONNECTOR + _GAP
        self.rows = self.letters + widest(*(end.text for end in ends))
        self.rows_width = widest(tree.rows_heading, *(end.rows for end in ends))
        self.axis = self.rows + self.rows_width + 2 * _GAP
        self.bar_width = _BAR if any(end.value is not None for end in ends) else 0
        self.output_width = widest(*(end.output for end in ends))
        last = max(self.output_width + self.bar_width + _BESIDE_CONNECTOR, widest(tree.output_heading))
        least = max(_NARROWEST_AXIS, measure(tree.axis_heading) + 2 * widest("", *tree.axis_ends) + _GAP)
        self.axis_width = max(least, min(_WIDEST_AXIS, room - self.axis - 2 * _GAP - last))
        self.output = self.axis + self.axis_width + 2 * _GAP
        self.width = self.output + last


class Layout:
    """Holds a line of headings, and then one line for each leaf. Lines are `pitch` apart."""

    def __init__(self, tree: Sideways, columns: Columns, pitch: float) -> None:
        self.labels: list[Label] = []
        self.strokes: list[Stroke] = []
        self.spots: list[Spot] = []
        self._tree, self._columns, self._pitch = tree, columns, pitch
        ends = tree.root.ends
        self._line_of = {end.path: pitch * (line + 1.5) for line, end in enumerate(ends)}
        self.height = pitch * (len(ends) + 1)
        self._largest_spot = min(0.9 * pitch, 22)
        self._add_headings()
        self._add_branch(tree.root, 0, ((0, self._height_of(tree.root)),))
        self.strokes.sort(key=lambda stroke: stroke.kind == "lit")
        self._add_marks(ends)
        self._add_outputs(ends)

    def _write(self, text: str, left: float, middle: float) -> Label:
        return Label(text, left, middle, self._columns.measure(text), "quiet")

    def _add_headings(self) -> None:
        tree, at, y = self._tree, self._columns, self._pitch / 2
        centred = at.axis + (at.axis_width - at.measure(tree.axis_heading)) / 2
        self.labels += [
            Label(tree.key, 0, y, at.rows, "quiet"),
            Label(tree.rows_heading, at.rows, y, at.rows_width, "quiet", is_right_aligned=True),
            self._write(tree.axis_heading, centred, y),
        ]
        if tree.axis_ends:
            low, high = tree.axis_ends
            last = self._write(high, at.axis + at.axis_width - at.measure(high), y)
            self.labels += [self._write(low, at.axis, y), last._replace(is_right_aligned=True)]
            for position in (0, 1) if tree.axis_zero is None else (0, tree.axis_zero, 1):
                self._add_rule(self._on_axis(position))
        if tree.output_heading:
            self.labels.append(self._write(tree.output_heading, at.output, y))

    def _add_rule(self, x: float) -> None:
        self.strokes.append(Stroke(((x, self._pitch), (x, self.height)), "faint"))

    def _height_of(self, branch: Branch) -> float:
        if not branch.children:
            return self._line_of[branch.path]
        return self._line_of[branch.children[0].ends[-1].path] + self._pitch / 2

    def _add_branch(self, branch: Branch, depth: int, way: tuple[Point, ...]) -> None:
        """Adds a node and all below it. `way` leads from its parent to its own height."""
        at, y = self._columns, way[-1][1]
        x = at.indent * (depth + 1) if branch.children else at.letters - _BESIDE_CONNECTOR
        self.strokes.append(Stroke((*way, (x, y)), "lit" if branch.is_lit else "plain", branch.is_pruned))
        # A question gets all the room that there is, so that it does not wrap in a wider font.
        left, right = x + _BESIDE_CONNECTOR, at.letters - _BESIDE_CONNECTOR if branch.children else at.rows
        self.labels.append(
            Label(
                branch.text,
                left,
                y,
                right - left,
                tone="accent" if branch.is_new or branch.is_forced else "plain",
                is_bold=branch.is_new or not branch.children,
                fill=_fill(branch),
                node=branch.path,
            )
        )
        if not branch.children:
            self.labels.append(Label(branch.rows, at.rows, y, at.rows_width, "quiet", is_right_aligned=True))
        for child in branch.children:
            self._add_branch(child, depth + 1, ((x, y), (x, self._height_of(child))))

    def _on_axis(self, position: float) -> float:
        inset = self._largest_spot / 2
        return self._columns.axis + inset + position * (self._columns.axis_width - 2 * inset)

    def _add_marks(self, ends: list[Branch]) -> None:
        most = max((mark.rows for end in ends for mark in end.marks), default=1)
        # Where a few rows are all that any mark has, the largest size would only make neighbours merge.
        unit = min(self._largest_spot / math.sqrt(most), 7)
        for end in ends:
            y = self._line_of[end.path]
            for colour, position, rows in sorted(end.marks, key=lambda mark: -mark.rows):
                shape = shape_for(colour)
                side = _WIDTHS[shape] * max(unit * math.sqrt(rows), _SMALLEST_SPOT)
                self.spots.append(Spot(shape, colour, self._on_axis(position), y, side, side))
            left, total = self._columns.axis, sum(amount for _, amount in end.amounts)
            for colour, amount in end.amounts:
                width = self._columns.axis_width * amount / total
                self._add_bar(colour, left, left + width, y)
                left += width

    def _add_outputs(self, ends: list[Branch]) -> None:
        at = self._columns
        values = [0.0, *(end.value for end in ends if end.value is not None)]
        scale = at.bar_width / (max(values) - min(values) or 1)
        zero = at.output + at.output_width + _BESIDE_CONNECTOR - min(values) * scale
        if at.bar_width:
            self._add_rule(zero)
        for end in ends:
            y = self._line_of[end.path]
            if end.output:
                self.labels.append(Label(end.output, at.output, y, at.output_width, "accent", True, True))
            if end.value:
                self._add_bar("accent", zero, zero + end.value * scale, y)

    def _add_bar(self, colour: Colour, start: float, end: float, y: float) -> None:
        height = min(0.55 * self._pitch, 12)
        self.spots.append(Spot("square", colour, (start + end) / 2, y, abs(end - start), height))


def _fill(branch: Branch) -> Literal["new", "lit", "pruned"] | None:
    if branch.is_pruned and branch.children:
        return "pruned"
    if branch.is_new:
        return "new"
    return "lit" if branch.is_lit and not branch.children else None
