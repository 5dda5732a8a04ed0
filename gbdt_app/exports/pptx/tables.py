"""Grids as tables. What does not fit is left out, and the caption says so."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.prose import runs_of
from gbdt_app.exports.pptx.shapes import add_table, cell_xml
from gbdt_app.exports.pptx.text import (
    LEADING,
    Line,
    TextRun,
    clipped,
    height_of,
    paragraphs,
    swatch,
    text_piece,
)
from gbdt_app.exports.pptx.theme import PANEL, QUIET, RULE, TEXT, Ink
from gbdt_app.lesson.blocks import Answer, Cell, Grid, Tagged
from gbdt_app.locales import Translator

_LIGHT_STYLE = "{3B4B98B0-60AC-42C2-AFA5-B58CD77FA1E5}"  # the id of a built-in table style, in accent 1
_ACROSS, _DOWN = 4, 2  # a cell's margins
_MOST_EXTRA_WIDTH, _MOST_EXTRA_HEIGHT = 60, 20  # added to a column and to a row where there is room
_WIDEST_NAME, _WIDEST_WORDS = 11, 24  # in em


class _MeasuredColumn(NamedTuple):
    lines: list[Line]  # the header, then a line for each row
    least_width: float


def _line(cell: Cell, size: int, is_words: bool, ink: Ink, is_header: bool = False) -> Line:
    if isinstance(cell, Answer):
        runs = runs_of([cell])
    elif isinstance(cell, Tagged):
        runs = [swatch(cell.colour), TextRun(clipped(cell.text, _WIDEST_NAME), ink)]
    else:
        cell = cell.replace(" ≈", "\N{NO-BREAK SPACE}≈")
        widest = _WIDEST_WORDS if is_words or is_header else _WIDEST_NAME
        runs = [TextRun(clipped(cell, widest), ink, is_header)]
    return Line(runs, size, "l" if is_words else "ctr")


@lru_cache(256)  # a layout tries many tables, and the steps of a tree show much the same columns
def _column(
    name: Cell, cells: tuple[Cell, ...], inks: tuple[Ink, ...], size: int, is_words: bool
) -> _MeasuredColumn:
    """Measures a column. Its header may wrap between words, unless it is short. Its cells never wrap."""
    header = _line(name, size, is_words, QUIET, is_header=True)
    lines = [_line(cell, size, is_words, ink) for cell, ink in zip(cells, inks, strict=True)]
    wrapped = max(header.words.widest, header.width / 2, min(header.width, 3 * size))
    widest = max([wrapped, *(line.width for line in lines)])
    return _MeasuredColumn([header, *lines], 2 * _ACROSS + 1 + widest)


def _columns(grid: Grid, size: int) -> list[_MeasuredColumn]:
    inks = tuple(RULE if row.state == "unused" else TEXT for row in grid.rows)
    columns = zip(grid.headers, *(row.cells for row in grid.rows), strict=True)
    return [
        _column(cells[0], cells[1:], inks, size, place in grid.text_columns)
        for place, cells in enumerate(columns)
    ]


def least_width(grid: Grid, size: int) -> float:
    return sum(column.least_width for column in _columns(grid, size))


def table_piece(
    grid: Grid, t: Translator, width: float, room: float, size: int, shaded: int | None = None
) -> Piece | None:
    """Fits the grid into the space, or returns None if it cannot. `shaded` is a column to highlight."""
    columns = _columns(grid, size)
    widths = [column.least_width for column in columns]
    lines = [*zip(*(column.lines for column in columns), strict=True)]
    while sum(widths) > width:
        widths.pop()
    if not widths:
        return None
    for place, header in enumerate(lines[0][: len(widths)]):
        if 0 < (more := header.width + 2 * _ACROSS + 1 - widths[place]) <= width - sum(widths):
            widths[place] += more
    spare = min((width - sum(widths)) / len(widths), _MOST_EXTRA_WIDTH)
    widths = [each + spare for each in widths]
    head = max(height_of([line], each - 2 * _ACROSS) for line, each in zip(lines[0], widths, strict=False))
    heights = [2 * _DOWN + each for each in (head, *[size * LEADING] * len(grid.rows))]
    for count in range(len(grid.rows), min(len(grid.rows), 3) - 1, -1):
        text = _caption(grid, t, count, len(widths))
        caption = text_piece([Line([TextRun(text, QUIET)])] if text else [], width)
        if (height := sum(heights[: count + 1]) + _DOWN) + caption.height <= room:
            break
    else:
        return None

    def draw(shapes: Shapes, area: Area) -> None:
        extra = min((area.height - height - caption.height) / (count + 1), _MOST_EXTRA_HEIGHT)
        cells = [_cells(lines[n][: len(widths)], grid, n, shaded) for n in range(count + 1)]
        rows = [(own + extra, xml) for own, xml in zip(heights, cells, strict=False)]
        add_table(shapes, area, _LIGHT_STYLE, widths, rows)
        caption.draw(shapes, area.moved(0, height + extra * (count + 1)))

    return Piece(height + caption.height, draw, is_cut=count < len(grid.rows) or len(widths) < len(lines[0]))


def _caption(grid: Grid, t: Translator, rows: int, columns: int) -> str:
    sentences = [grid.caption] if grid.caption else []
    if rows < len(grid.rows):
        sentences.append(t("deck.rows_cut", shown=rows, count=len(grid.rows)))
    if columns < len(grid.headers):
        sentences.append(t("deck.columns_cut", count=len(grid.headers) - columns))
    return t.sentences(sentences)


def _cells(lines: Sequence[Line], grid: Grid, place: int, shaded: int | None) -> str:
    is_marked = place > 0 and grid.rows[place - 1].state in ("followed", "chosen")
    return "".join(
        cell_xml(paragraphs([line]), (_ACROSS, _DOWN), PANEL if is_marked or column == shaded else None)
        for column, line in enumerate(lines)
    )
