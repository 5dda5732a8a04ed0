"""Grids as tables. What does not fit is left out, and the caption says so."""

from collections.abc import Sequence
from typing import Any

from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.prose import runs_of
from gbdt_app.exports.pptx.text import Line, Run, clipped, height_of, swatch, text_piece, write
from gbdt_app.exports.pptx.theme import PANEL, QUIET, RULE, TEXT
from gbdt_app.lesson.blocks import Answer, Cell, Grid, GridRow, Tagged
from gbdt_app.locales import Translator

_LIGHT_STYLE = "{3B4B98B0-60AC-42C2-AFA5-B58CD77FA1E5}"  # one of PowerPoint's own, in the first accent
_ACROSS, _DOWN = 4, 2  # a cell's margins
_MOST_SPARE, _MOST_AIR = 60, 20  # added to a column and to a row where there is room
_WIDEST_NAME, _WIDEST_WORDS = 11, 24  # em


def _line(cell: Cell, size: int, is_words: bool, row: GridRow | None) -> Line:
    ink = QUIET if row is None else RULE if row.state == "unused" else TEXT
    if isinstance(cell, Answer):
        runs = runs_of([cell])
    elif isinstance(cell, Tagged):
        runs = [swatch(cell.colour), Run(clipped(cell.text, _WIDEST_NAME), ink)]
    else:
        cell = cell.replace(" ≈", "\N{NO-BREAK SPACE}≈")
        runs = [Run(clipped(cell, _WIDEST_WORDS if is_words or row is None else _WIDEST_NAME), ink, not row)]
    return Line(runs, size, "l" if is_words else "ctr")


def _lines(grid: Grid, size: int) -> list[list[Line]]:
    return [
        [_line(cell, size, place in grid.text_columns, row) for place, cell in enumerate(cells)]
        for row, cells in [(None, grid.headers), *((row, row.cells) for row in grid.rows)]
    ]


def _least_widths(lines: list[list[Line]]) -> list[float]:
    """Headers may wrap between words, unless they are short."""
    return [
        2 * _ACROSS
        + 1
        + max(
            header.widest_word,
            header.width / 2,
            min(header.width, 3 * header.size),
            *(cell.width for cell in cells),
        )
        for header, *cells in zip(*lines, strict=True)
    ]


def least_width(grid: Grid, size: int) -> float:
    return sum(_least_widths(_lines(grid, size)))


def table_piece(
    grid: Grid, t: Translator, width: float, room: float, size: int, lit: int | None = None
) -> Piece | None:
    """`lit` is a column to shade."""
    lines = _lines(grid, size)
    widths = _least_widths(lines)
    while sum(widths) > width:
        widths.pop()
    if not widths:
        return None
    for place, header in enumerate(lines[0][: len(widths)]):
        if 0 < (more := header.width + 2 * _ACROSS + 1 - widths[place]) <= width - sum(widths):
            widths[place] += more
    spare = min((width - sum(widths)) / len(widths), _MOST_SPARE)
    widths = [each + spare for each in widths]
    heights = [
        2 * _DOWN
        + max(height_of([line], each - 2 * _ACROSS) for line, each in zip(row, widths, strict=False))
        for row in lines
    ]
    for count in range(len(grid.rows), min(len(grid.rows), 3) - 1, -1):
        said = _caption(grid, t, count, len(widths))
        caption = text_piece([Line([Run(said, QUIET)])] * bool(said), width)
        if (height := sum(heights[: count + 1]) + _DOWN) + caption.height <= room:
            break
    else:
        return None

    def draw(shapes: Shapes, area: Area) -> None:
        air = min((area.height - height - caption.height) / (count + 1), _MOST_AIR)
        placed = Area(area.left, area.top, sum(widths), height + air * (count + 1))
        table = shapes.add_table(count + 1, len(widths), *placed.lengths).table
        for column, each in zip(table.columns, widths, strict=True):
            column.width = Pt(each)
        _fill(table, lines, [each + air for each in heights], grid.rows, lit)
        caption.draw(shapes, area.moved(0, placed.height))

    return Piece(height + caption.height, draw, is_cut=count < len(grid.rows) or len(widths) < len(lines[0]))


def _caption(grid: Grid, t: Translator, rows: int, columns: int) -> str:
    said = [grid.caption] * bool(grid.caption)
    if rows < len(grid.rows):
        said.append(t("deck.rows_cut", shown=rows, count=len(grid.rows)))
    if columns < len(grid.headers):
        said.append(t("deck.columns_cut", count=len(grid.headers) - columns))
    return t.sentences(said)


def _fill(
    table: Any, lines: list[list[Line]], heights: list[float], rows: Sequence[GridRow], lit: int | None
) -> None:
    table.horz_banding = False
    table._tbl.tblPr[0].text = _LIGHT_STYLE
    for place, (row, contents, height) in enumerate(zip(table.rows, lines, heights, strict=False)):
        row.height = Pt(height)
        is_marked = place > 0 and rows[place - 1].state in ("followed", "chosen")
        for column, (cell, line) in enumerate(zip(row.cells, contents, strict=False)):
            write(cell.text_frame, [line])
            cell.margin_left = cell.margin_right = Pt(_ACROSS)
            cell.margin_top = cell.margin_bottom = Pt(_DOWN)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            if is_marked or column == lit:
                PANEL.fill(cell.fill)
