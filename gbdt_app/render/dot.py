"""Diagrams as Graphviz DOT.

The background is white, so the dark text reads on any page. Chinese is left-aligned in cells whose
width is set here, because Graphviz measures it too narrow when it has no font for it.
"""

import html
import itertools
import math
import unicodedata
from collections.abc import Sequence

import graphviz

from gbdt_app.lesson.blocks import Box, Chip, Colour, Diagram, Sideways
from gbdt_app.render.measure import em_width, wrapped
from gbdt_app.render.palette import ROLES, colour_of
from gbdt_app.render.sideways import OPACITY, Columns, Label, Layout, Spot, Stroke, shape_for

FONT_SIZE = 15
BOLD_FACE = "Arial Bold"  # Graphviz leaks memory on every <B>
_INK = "#1c2130"
_RESULT_INK = "#4527b0"
_SOFT_INK = "#555d70"
_LIT_FILL = "#fff3c4"
_FILLS = {"question": "#ece7ff", "leaf": "#f7f8fb", "folded": "#e6e9f0"}
_LEFT = ' ALIGN="LEFT"'
_WIDEST_LINE = 17  # em
_BAR_WIDTH = 96  # points
_COUNTS_ACROSS = 3
_PRUNED_FILL = "#fbe3dc"
_PITCH, _PAGE_WIDTH = 21, 770  # points
_TONES = {"plain": _INK, "quiet": _SOFT_INK, "accent": _RESULT_INK}
_LABEL_FILLS = {"new": _FILLS["question"], "lit": _LIT_FILL, "pruned": _PRUNED_FILL}
_PENS = {"faint": ("#d5d9e3", 1), "plain": ("#a3abbb", 1), "lit": (ROLES["followed"], 2.6)}


def to_dot(diagram: Diagram) -> str:
    if diagram.sideways:
        return _sideways_dot(diagram.sideways)
    writer = _Writer()
    tops = [writer.box(item) if isinstance(item, Box) else writer.sign(item) for item in diagram.items]
    # Chained leaves keep yes on the left. So would ordering=out, but Graphviz leaks memory on it.
    writer.chain(writer.bottom_row)
    writer.chain(tops)
    return str(writer.graph.source)


class _Writer:
    def __init__(self) -> None:
        text = {"fontname": "Arial", "fontsize": str(FONT_SIZE), "tooltip": " "}
        self.graph = graphviz.Digraph("tree")
        self.graph.attr("graph", bgcolor="white", ranksep="0.14", nodesep="0.14", pad="0.04", tooltip=" ")
        self.graph.attr("node", shape="box", margin="0.09,0.05", width="0.1", height="0.1", **text)
        self.graph.attr("edge", color=ROLES["muted"], arrowhead="none", penwidth="1.4", **text)
        self.bottom_row: list[str] = []
        # Nodes get made-up names, because the package's quoting does not keep users' text as text.
        self._names = (f"n{number}" for number in itertools.count())

    def chain(self, names: list[str]) -> None:
        if len(names) > 1:
            row = graphviz.Digraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"})
            row.edges(itertools.pairwise(names))
            self.graph.subgraph(row)

    def sign(self, text: str) -> str:
        name = next(self._names)
        self.graph.node(name, _label([_line(text, _SOFT_INK, bold=True)]), shape="plain")
        return name

    def box(self, box: Box, depth: int = 0) -> str:
        name = next(self._names)
        outline = (
            ROLES["followed"] if box.is_lit else ROLES["accent"] if box.is_new or box.is_forced else "#b9c0cf"
        )
        self.graph.node(
            name,
            _label(_rows(box)),
            id=None if box.id is None else f"path-{box.id}",
            style="rounded,filled" + (",dashed" if box.is_pruned or box.kind == "folded" else ""),
            fillcolor=_PRUNED_FILL if box.is_pruned else _LIT_FILL if box.is_lit else _FILLS[box.kind],
            color=outline,
            penwidth="2.6" if box.is_lit or box.is_new else "1",
            **{"class": box.kind},
        )
        if depth and not box.children:
            self.bottom_row.append(name)
        for answer, child in box.children:
            self.graph.edge(
                name,
                self.box(child, depth + 1),
                _label([_line(f"\u00a0{answer}", _SOFT_INK)]) if answer else None,
                style="dashed" if child.is_pruned and box.is_pruned else None,
                **({"color": ROLES["followed"], "penwidth": "3.2"} if child.is_lit else {}),
            )
        return name


def _sideways_dot(tree: Sideways) -> str:
    """Writes a graph in which everything is already placed. Its `layout` tells Graphviz to keep it so."""
    columns = Columns(tree, lambda text: _cell_width(_one_line(text), bold=True), _PAGE_WIDTH)
    layout = Layout(tree, columns, _PITCH)
    labels, spots, x, y = layout.labels, layout.spots, 0.0, layout.height + _PITCH * 0.7
    for name, colour in tree.classes:
        width = columns.measure(name)
        if x and x + _PITCH + width > columns.width:
            x, y = 0, y + _PITCH
        spots.append(Spot(shape_for(colour), colour, x + 6, y, 10, 10))
        labels.append(Label(name, x + 15, y, width, "quiet"))
        x += width + 25
    # Statements are written directly, since the package takes longer to quote them than Graphviz to draw.
    lines = [
        'graph [layout=nop2 overlap=true outputorder=edgesfirst bgcolor=white pad=0.03 tooltip=" "]',
        f'node [shape=plain fontname=Arial fontsize={FONT_SIZE} penwidth=0 tooltip=" "]',
        'edge [tooltip=" "]',
        *(f"t{number} [{_label_attributes(label)}]" for number, label in enumerate(labels)),
        'node [label="" style=filled fixedsize=true]',
        *(f"s{number} [{_spot_attributes(spot)}]" for number, spot in enumerate(spots)),
        # An edge needs two ends, but follows its own `pos`.
        *(f"t0 -- t1 [{_stroke_attributes(stroke)}]" for stroke in layout.strokes),
    ]
    return "graph tree {\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


def _one_line(text: str) -> str:
    return wrapped(text, math.inf)[0]


def _point(x: float, y: float) -> str:
    return f"{x:.1f},{-y:.1f}"


def _label_attributes(label: Label) -> str:
    text = _one_line(label.text)
    more = ' ALIGN="RIGHT"' if label.is_right_aligned else _LEFT
    more += f' BGCOLOR="{_LABEL_FILLS[label.fill]}"' if label.fill and label.text else ""
    cell = _cell(text, _TONES[label.tone], label.is_bold, more, round(label.width), _PITCH - 4)
    named = "" if label.node is None else f' id="path-{label.node}"'
    centre = _point(label.left + label.width / 2, label.middle)
    return f'pos="{centre}" label={_label([f"<TR>{cell}</TR>"])}{named}'


def _spot_attributes(spot: Spot) -> str:
    shape = {"square": "box", "circle": "ellipse"}.get(spot.shape, spot.shape)
    size = f"width={spot.width / 72:.4f} height={spot.height / 72:.4f}"
    fill = f"{colour_of(spot.colour)}{round(255 * OPACITY):02x}"
    return f'pos="{_point(spot.x, spot.y)}" shape={shape} {size} color="#00000000" fillcolor="{fill}"'


def _stroke_attributes(stroke: Stroke) -> str:
    """A Bézier curve is straight where its control points lie on its ends."""
    corners = [_point(*point) for point in stroke.points]
    curve = " ".join([corners[0], *(f"{start} {end} {end}" for start, end in itertools.pairwise(corners))])
    colour, width = _PENS[stroke.kind]
    return f'pos="{curve}" color="{colour}" penwidth={width}' + (" style=dashed" if stroke.is_dashed else "")


def _rows(box: Box) -> list[str]:
    is_question = box.kind == "question"
    ink = _INK if is_question else _SOFT_INK
    rows = [_line(box.caption, _SOFT_INK, centred=True)] if box.caption else []
    if box.title:
        rows.append(_line(box.title, ink, bold=is_question, centred=is_question))
    if box.shares:
        rows.append(f'<TR><TD CELLPADDING="2">{_bar(box.shares)}</TD></TR>')
        rows.append(f"<TR><TD>{_counts(box.shares)}</TD></TR>")
    if box.chips:
        rows.append(f"<TR><TD>{_chips(box.chips)}</TD></TR>")
    rows += [_line(line, _SOFT_INK) for line in box.lines]
    if box.result:
        rows.append(_line(box.result, _RESULT_INK, bold=True, centred=not box.lines))
    return rows


def _bar(shares: Sequence[tuple[Colour, int]]) -> str:
    """Draws the classes' shares. Its size is fixed, or Graphviz would widen each class by the same amount."""
    totals = [0, *itertools.accumulate(count for _, count in shares)]
    # Widths are whole points. Rounding the edges keeps their sum exact.
    edges = [round(_BAR_WIDTH * total / totals[-1]) for total in totals]
    cells = "".join(
        _patch(colour, right - left, 6)
        for (colour, _), (left, right) in zip(shares, itertools.pairwise(edges), strict=True)
        if right > left
    )
    return _table([f"<TR>{cells}</TR>"], more=f' FIXEDSIZE="TRUE" WIDTH="{_BAR_WIDTH}" HEIGHT="6"')


def _counts(shares: Sequence[tuple[Colour, int]]) -> str:
    """Lists each class's count beside its colour, since a rare class may be too thin to see in the bar."""
    # The swatch is a character, because Graphviz stretches a filled cell that is aligned right.
    cells = [
        _cell("■", colour_of(colour), more=' ALIGN="RIGHT"') + _cell(f"{count:,}", _SOFT_INK, more=_LEFT)
        for colour, count in shares
    ]
    lines = [cells[at : at + _COUNTS_ACROSS] for at in range(0, len(cells), _COUNTS_ACROSS)]
    return _table([f"<TR>{''.join(line)}</TR>" for line in lines], spacing=2)


def _patch(colour: Colour, width: int, height: int) -> str:
    return f'<TD BGCOLOR="{colour_of(colour)}" WIDTH="{width}" HEIGHT="{height}" FIXEDSIZE="TRUE"></TD>'


def _chips(chips: Sequence[Chip]) -> str:
    """Draws each row as a stripe in its class's colour, its number and its residual."""

    def cells(chip: Chip) -> str:
        fill = _LEFT + (' BGCOLOR="#ffdd66"' if chip.followed else "")
        stripe = _patch(chip.colour, 4, 19)
        return stripe + _cell(chip.row, _SOFT_INK, more=fill) + _cell(chip.residual, _INK, more=fill)

    across = -(-len(chips) // 2)
    lines = [chips[at : at + across] for at in range(0, len(chips), across)]
    return _table([f"<TR>{''.join(map(cells, line))}</TR>" for line in lines], spacing=2)


def _table(rows: list[str], spacing: int = 0, more: str = "") -> str:
    return f'<TABLE BORDER="0" CELLSPACING="{spacing}" CELLPADDING="0"{more}>{"".join(rows)}</TABLE>'


def _label(rows: list[str]) -> str:
    return f"<{_table(rows)}>"


def _line(text: str, ink: str, bold: bool = False, centred: bool = False) -> str:
    is_latin = all(unicodedata.east_asian_width(character) not in "WF" for character in text)
    more = "" if centred and is_latin else _LEFT
    return "".join(f"<TR>{_cell(piece, ink, bold, more)}</TR>" for piece in wrapped(text, _WIDEST_LINE))


def _cell_width(text: str, bold: bool) -> int:
    return round(FONT_SIZE * em_width(text) * (1.05 if bold else 1)) + 3


def _cell(text: str, ink: str, bold: bool = False, more: str = "", width: int = 0, height: int = 19) -> str:
    escaped = html.escape(text).replace("\\", "\\\\").replace("]", "&#93;")
    width = width or _cell_width(text, bold)
    font = f'COLOR="{ink}"' + (f' FACE="{BOLD_FACE}"' if bold else "")
    return f'<TD WIDTH="{width}" HEIGHT="{height}"{more}><FONT {font}>{escaped}</FONT></TD>'
