"""Bytes → a typed table, with notes on what was assumed.

Start at `reader.py`. A file goes through `decoding` and `delimited` (or `workbook`) to become rows,
through `layout` to become named columns, and through `columns` to get their kinds.
"""

from gbdt_app.tables.editing import convert_column, tidy
from gbdt_app.tables.export import to_csv
from gbdt_app.tables.new_rows import read_new_rows
from gbdt_app.tables.numbers import parse_number
from gbdt_app.tables.options import BLANKS, ENCODINGS, SEPARATORS, Reading, ReadOptions
from gbdt_app.tables.reader import read_table
from gbdt_app.tables.roles import giveaway_notes, guess_target, identifier_columns
from gbdt_app.tables.size import check_size
from gbdt_app.tables.table import KINDS, Kind, Table

__all__ = [
    "BLANKS",
    "ENCODINGS",
    "KINDS",
    "SEPARATORS",
    "Kind",
    "ReadOptions",
    "Reading",
    "Table",
    "check_size",
    "convert_column",
    "giveaway_notes",
    "guess_target",
    "identifier_columns",
    "parse_number",
    "read_new_rows",
    "read_table",
    "tidy",
    "to_csv",
]
