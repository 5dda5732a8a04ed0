"""Diagrams as Graphviz DOT.

Boxes are light cards with dark text, so they read on any page. Chinese is left-aligned in cells whose
width is set here, because Graphviz measures it too narrow when it has no font for it.
"""

import html
import itertools
import unicodedata
from collections.abc import Sequence

from gbdt_app.lesson.blocks import Box, Chip, Diagram, Result
from gbdt_app.render.measure import em_width, wrapped
from gbdt_app.render.palette import ROLES, colour_of

FONT_SIZE = 15
BOLD_FACE = "Arial Bold"  # Graphviz leaks memory on every <B>
INK = "#1c2130"
RESULT_INK = "#4527b0"  # marks what slides can hide
PAGE_INK = "#4a5266"  # text outside the cards, which a dark page recolours
_SOFT_INK = "#555d70"
_LIT_FILL = "#fff3c4"
_FILLS = {"question": "#ece7ff", "leaf": "#f7f8fb", "folded": "#e6e9f0"}
_LEFT = ' ALIGN="LEFT"'
_WIDEST_LINE = 17  # em


def to_dot(diagram: Diagram) -> str:
    writer = _Writer()
    tops = [writer.box(item) if isinstance(item, Box) else writer.sign(item) for item in diagram.items]
    # Chained leaves keep yes on the left. So would ordering=out, but Graphviz leaks memory on it.
    rows = [writer.bottom_row] + ([tops] if len(tops) > 1 else [])
    return "\n".join(
        [
            "digraph tree {",
            'graph [bgcolor="transparent" ranksep=0.14 nodesep=0.14 pad=0.04 tooltip=" "]',
            f'node [shape=box style="rounded,filled" margin="0.09,0.05" width=0.1 height=0.1'
            f' fontname=Arial fontsize={FONT_SIZE} fontcolor="{INK}" tooltip=" "]',
            f'edge [color="{ROLES["muted"]}" fontcolor="{PAGE_INK}" fontname=Arial fontsize={FONT_SIZE}'
            ' arrowhead=none penwidth=1.4 tooltip=" "]',
            *writer.statements,
            *("{rank=same " + " -> ".join(row) + " [style=invis]}" for row in rows if len(row) > 1),
            "}",
        ]
    )


class _Writer:
    def __init__(self) -> None:
        self.statements: list[str] = []
        self.bottom_row: list[str] = []
        self._names = (f"n{number}" for number in itertools.count())

    def sign(self, text: str) -> str:
        name = next(self._names)
        self.statements.append(
            f'{name} [shape=plain style="" label={_label([_line(text, PAGE_INK, bold=True)])}]'
        )
        return name

    def box(self, box: Box, depth: int = 0, is_hidden: bool = False) -> str:
        name = next(self._names)
        is_hidden = is_hidden or box.is_new
        outline = (
            ROLES["followed"] if box.is_lit else ROLES["accent"] if box.is_new or box.is_forced else "#b9c0cf"
        )
        style = "rounded,filled" + (",dashed" if box.is_pruned or box.kind == "folded" else "")
        named = "" if box.id is None else f' id="path-{box.id}"'
        thickness = 2.6 if box.is_lit or box.is_new else 1
        fill = "#fbe3dc" if box.is_pruned else _LIT_FILL if box.is_lit else _FILLS[box.kind]
        self.statements.append(
            f'{name} [label={_label(_rows(box))} style="{style}" fillcolor="{fill}" color="{outline}"'
            f' penwidth={thickness} class="{"result" if is_hidden else box.kind}"{named}]'
        )
        if depth and not box.children:
            self.bottom_row.append(name)
        for answer, child in box.children:
            look = f' color="{ROLES["followed"]}" penwidth=3.2' if child.is_lit else ""
            look += " style=dashed" if child.is_pruned and box.is_pruned else ""
            look += ' class="result"' if is_hidden else ""
            label = _label([_line(f"\u00a0{answer}", PAGE_INK)]) if answer else '""'
            self.statements.append(f"{name} -> {self.box(child, depth + 1, is_hidden)} [label={label}{look}]")
        return name


def _rows(box: Box) -> list[str]:
    is_question = box.kind == "question"
    ink = INK if is_question else _SOFT_INK
    rows = [_line(box.caption, _SOFT_INK, centred=True)] if box.caption else []
    if box.title:
        rows.append(_line(box.title, ink, bold=is_question, centred=is_question))
    if box.shares:
        total = sum(count for _, count in box.shares)
        cells = "".join(
            f'<TD BGCOLOR="{colour_of(colour)}" WIDTH="{max(2, round(84 * count / total))}" HEIGHT="6"></TD>'
            for colour, count in box.shares
        )
        bar = _table([f"<TR>{cells}</TR>"])
        rows.append(f'<TR><TD CELLPADDING="2">{bar}</TD></TR>')
    if box.chips:
        rows.append(f"<TR><TD>{_chips(box.chips)}</TD></TR>")
    rows += [_line(line, RESULT_INK if isinstance(line, Result) else _SOFT_INK) for line in box.lines]
    if box.result:
        ink = RESULT_INK if isinstance(box.result, Result) else INK
        rows.append(_line(box.result, ink, bold=True, centred=not box.lines))
    return rows


def _chips(chips: Sequence[Chip]) -> str:
    """Each row as a stripe in its class's colour, its number and its residual."""

    def cells(chip: Chip) -> str:
        fill = _LEFT + (' BGCOLOR="#ffdd66"' if chip.followed else "")
        stripe = f'<TD BGCOLOR="{colour_of(chip.colour)}" WIDTH="4" HEIGHT="19" FIXEDSIZE="TRUE"></TD>'
        return stripe + _cell(chip.row, _SOFT_INK, more=fill) + _cell(chip.residual, INK, more=fill)

    across = -(-len(chips) // 2)
    lines = [chips[at : at + across] for at in range(0, len(chips), across)]
    return _table([f"<TR>{''.join(map(cells, line))}</TR>" for line in lines], spacing=2)


def _table(rows: list[str], spacing: int = 0) -> str:
    return f'<TABLE BORDER="0" CELLSPACING="{spacing}" CELLPADDING="0">{"".join(rows)}</TABLE>'


def _label(rows: list[str]) -> str:
    return f"<{_table(rows)}>"


def _line(text: str, ink: str, bold: bool = False, centred: bool = False) -> str:
    is_latin = all(unicodedata.east_asian_width(character) not in "WF" for character in text)
    more = "" if centred and is_latin else _LEFT
    return "".join(f"<TR>{_cell(piece, ink, bold, more)}</TR>" for piece in wrapped(text, _WIDEST_LINE))


def _cell(text: str, ink: str, bold: bool = False, more: str = "") -> str:
    escaped = html.escape(text).replace("\\", "\\\\").replace("]", "&#93;")
    width = round(FONT_SIZE * em_width(text) * (1.05 if bold else 1)) + 3
    font = f'COLOR="{ink}"' + (f' FACE="{BOLD_FACE}"' if bold else "")
    return f'<TD WIDTH="{width}" HEIGHT="19"{more}><FONT {font}>{escaped}</FONT></TD>'
