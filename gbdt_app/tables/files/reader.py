"""Reads a file or pasted text as a table."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from gbdt_app.tables.cells import Cell, as_text, blank_spellings, excerpt
from gbdt_app.tables.column import Column
from gbdt_app.tables.files.declared import with_orange_header
from gbdt_app.tables.files.delimited import read_text
from gbdt_app.tables.files.grid import CellGrid
from gbdt_app.tables.files.header import Profile
from gbdt_app.tables.files.layout import TableLayout, lay_out
from gbdt_app.tables.files.options import GUESS, Reading, ReadOptions, check_options
from gbdt_app.tables.files.workbook import read_workbook
from gbdt_app.tables.notation.spelling import BLANKS, Spelling
from gbdt_app.tables.size import check_bytes
from gbdt_app.tables.table import Table
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    **{b"%PDF-": "PDF", b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"GIF87a": "GIF", b"GIF89a": "GIF"},
    **{b"{\\rtf": "RTF", b"\x1f\x8b": "gzip", b"PAR1\x15": "Parquet", b"SQLite format 3\0": "SQLite"},
}


def read_table(data: bytes, filename: str = "", options: ReadOptions = GUESS) -> Reading:
    """Raises `InputError` and nothing else. The content decides the format, whatever the name."""
    grid = read_grid(data, filename, options)
    spelling = spelling_of(grid, options)
    blanks = blank_spellings(spelling.blanks)
    if grid.encoding and options.separator is None and _is_prose(grid):
        raise InputError("prose", text=excerpt(*grid.rows[0].cells))
    start, header, notes = _find_header(grid, options, blanks)
    layout = lay_out(grid, start, header, blanks)
    notes += layout.notes

    notes += [
        Note("kind_unused", warning=True, name=name)
        for name, _ in options.kinds
        if name not in layout.columns
    ]
    filled = {name: cells for name, cells in layout.columns.items() if cells.count("") < len(cells)}
    if empty := tuple(name for name in layout.columns if name not in filled):
        notes.append(Note("empty_columns", columns=empty))
    if len(layout.columns) == 1 and grid.sheet is None:
        notes.append(Note("one_column", warning=True))
    if hidden := tuple(name for name in layout.hidden if name in filled):
        notes.append(Note("hidden_columns", columns=hidden))
    kinds = dict(grid.kinds + options.kinds)
    table = Table.read([Column(name, cells, kinds.get(name)) for name, cells in filled.items()], spelling)
    return reading_of(table, grid, layout, notes)


def read_grid(data: bytes, filename: str, options: ReadOptions, only_column: str | None = None) -> CellGrid:
    check_options(options)
    check_bytes(len(data))
    if other := next((name for start, name in _OTHER_FILES.items() if data.startswith(start)), None):
        raise InputError("other_format", format=other)
    try:
        is_workbook = data.startswith(_WORKBOOKS)
        grid = read_workbook(data, options) if is_workbook else read_text(data, options, only_column)
    except InputError as error:
        if error.code == "not_a_table" and PurePath(filename).suffix.lower() in (".xlsx", ".ods"):
            raise InputError("damaged_workbook") from error
        raise
    if not grid.rows and options.skip_rows:
        raise InputError("all_rows_skipped", count=options.skip_rows)
    if not grid.rows:
        raise InputError("empty_file")
    return grid if grid.header_line or options.header is False else with_orange_header(grid)


def spelling_of(grid: CellGrid, options: ReadOptions) -> Spelling:
    blanks = BLANKS if options.blanks is None else options.blanks
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    return Spelling(blanks, options.decimal, options.date_order, continental=grid.separator == "semicolon")


def _is_prose(grid: CellGrid) -> bool:
    """Tells whether the lines are sentences, which no separator cuts into the same columns."""
    rows = grid.rows[:100]
    cells = [cell for row in rows for cell in row.cells if cell != ""]
    widths = [len(row.cells) for row in rows]
    words = sum(
        len(as_text(cell).split()) + len(re.findall(r"[\u3040-\u9fff]{2}", as_text(cell))) for cell in cells
    )
    is_even = max(widths.count(width) if width > 1 else 0 for width in widths) > 0.6 * len(rows)
    return not is_even and words > 2.5 * len(cells) and not Profile(rows, frozenset({""})).typed


def _find_header(
    grid: CellGrid, options: ReadOptions, blanks: frozenset[Cell]
) -> tuple[int, bool, list[Note]]:
    for index, row in enumerate(grid.rows if grid.header_line else ()):
        if row.line == grid.header_line:
            return index, options.header is not False, []
    profile = Profile(grid.rows, blanks)
    start = profile.first_row() if options.skip_rows is None else 0
    if options.header is not None:
        return start, options.header, []
    top = grid.rows[start]
    header, sure = profile.is_header(top)
    if header and sure:
        return start, True, []
    note = Note("header_unsure" if header else "no_header", warning=not sure, text=excerpt(*top.cells))
    return start, header, [note]


def reading_of(table: Table, grid: CellGrid, layout: TableLayout, notes: Sequence[Note]) -> Reading:
    assumed = ReadOptions(
        encoding=grid.encoding,
        separator=grid.separator,
        header=layout.header,
        skip_rows=layout.skip_rows,
        sheet=grid.sheet,
        decimal=table.typed.decimal,
        date_order=table.typed.date_order,
        blanks=table.spelling.blanks,
        kinds=tuple((name, table.kind(name)) for name in table.names),
    )
    marked = (*grid.roles, *((name, "left_out") for name in layout.hidden))
    roles = tuple((name, role) for name, role in marked if name in table.names)
    return Reading(table, assumed, grid.sheets, (*grid.notes, *notes), roles)
