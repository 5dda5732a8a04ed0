"""A file or pasted text → a table."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

import pandas as pd

from gbdt_app.tables.cells import Cell, blank_spellings, excerpt
from gbdt_app.tables.columns import Typed, type_columns
from gbdt_app.tables.delimited import read_text
from gbdt_app.tables.grid import Grid
from gbdt_app.tables.header import Profile
from gbdt_app.tables.layout import Layout, lay_out
from gbdt_app.tables.options import BLANKS, GUESS, Reading, ReadOptions, check_options
from gbdt_app.tables.size import check_bytes
from gbdt_app.tables.table import Kind, Table
from gbdt_app.tables.workbook import read_workbook
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
_OTHER_FILES = (
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF87a",
    b"GIF89a",
    b"\x1f\x8b",
    b"PAR1\x15",
    b"SQLite format 3\0",
)


def read_table(data: bytes, filename: str = "", options: ReadOptions = GUESS) -> Reading:
    """Raises `InputError` and nothing else. The content decides the format, whatever the name."""
    grid = read_grid(data, filename, options)
    blanks = blank_spellings(blank_words(options))
    start, header, notes = _find_header(grid, options, blanks)
    layout = lay_out(grid, start, header, blanks)
    notes += layout.notes

    kinds = dict(options.kinds)
    notes += [Note("kind_unused", warning=True, name=name) for name in kinds if name not in layout.columns]
    columns = {name: cells for name, cells in layout.columns.items() if cells.count("") < len(cells)}
    if empty := tuple(name for name in layout.columns if name not in columns):
        notes.append(Note("empty_columns", columns=empty))
    if len(layout.columns) == 1 and grid.sheet is None:
        notes.append(Note("one_column", warning=True))
    typed = type_as_told(columns, kinds, blanks, grid, options)
    return reading_of(Table(pd.DataFrame(typed.columns)), grid, layout, typed, options, notes)


def read_grid(data: bytes, filename: str, options: ReadOptions, only_column: str | None = None) -> Grid:
    check_options(options)
    check_bytes(len(data))
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise InputError("old_workbook")
    if data.startswith(_OTHER_FILES):
        raise InputError("not_a_table")
    try:
        grid = (
            read_workbook(data, options) if data.startswith(_ZIP) else read_text(data, options, only_column)
        )
    except InputError as error:
        if error.code == "not_a_table" and PurePath(filename).suffix.lower() == ".xlsx":
            raise InputError("damaged_workbook") from error
        raise
    if not grid.rows:
        raise (
            InputError("all_rows_skipped", count=options.skip_rows)
            if options.skip_rows
            else InputError("empty_file")
        )
    return grid


def blank_words(options: ReadOptions) -> tuple[str, ...]:
    return BLANKS if options.blanks is None else options.blanks


def _find_header(grid: Grid, options: ReadOptions, blanks: frozenset[Cell]) -> tuple[int, bool, list[Note]]:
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
    return (
        start,
        header,
        [Note("header_unsure" if header else "no_header", warning=not sure, text=excerpt(*top.cells))],
    )


def type_as_told(
    columns: Mapping[str, Sequence[Cell]],
    kinds: Mapping[str, Kind],
    blanks: frozenset[Cell],
    grid: Grid,
    options: ReadOptions,
) -> Typed:
    # Spreadsheets save with semicolons where the comma is the decimal mark.
    continental = grid.separator == "semicolon"
    return type_columns(
        columns,
        kinds,
        blanks,
        decimal=options.decimal,
        date_order=options.date_order,
        continental=continental,
    )


def reading_of(
    table: Table, grid: Grid, layout: Layout, typed: Typed, options: ReadOptions, notes: Sequence[Note]
) -> Reading:
    assumed = ReadOptions(
        encoding=grid.encoding,
        separator=grid.separator,
        header=layout.header,
        skip_rows=layout.skip_rows,
        sheet=grid.sheet,
        decimal=typed.decimal,
        date_order=typed.date_order,
        blanks=blank_words(options),
        kinds=tuple((name, table.kind(name)) for name in table.names),
    )
    return Reading(table, assumed, grid.sheets, (*grid.notes, *notes, *typed.notes))
