"""Reads bytes into cells, and cells into a typed table, with notes on what was assumed.

Start at `files/reader.py`. A file goes through `decoding` and `delimited` (or `workbook`) to become rows,
through `layout` to become named columns, and through `column.py` to get their kinds.
"""

from gbdt_app.tables.column import Column
from gbdt_app.tables.files.options import ENCODINGS, SEPARATORS, Reading, ReadOptions
from gbdt_app.tables.files.reader import read_table
from gbdt_app.tables.new_rows import NewRows, read_new_rows
from gbdt_app.tables.notation.numbers import parse_number
from gbdt_app.tables.notation.spelling import BLANKS
from gbdt_app.tables.size import check_size
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import KINDS

__all__ = [
    "BLANKS",
    "ENCODINGS",
    "KINDS",
    "SEPARATORS",
    "Column",
    "NewRows",
    "ReadOptions",
    "Reading",
    "Table",
    "check_size",
    "parse_number",
    "read_new_rows",
    "read_table",
]
