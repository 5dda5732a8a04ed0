"""Refuses files and tables that are past the limits."""

from gbdt_app.tables import limits
from gbdt_engine import InputError

MEGABYTE = 2**20
# A spreadsheet's own bounds: an export may be padded this far with empty rows and columns.
SHEET_ROWS = 2**20
SHEET_COLUMNS = 2**14
# Title, header and total rows are no data, but they are only told apart after reading.
SPARE_ROWS = 100


def check_size(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS:
        raise InputError("too_many_rows", limit=limits.MAX_ROWS)
    if columns > limits.MAX_COLUMNS:
        raise InputError("too_many_columns", limit=limits.MAX_COLUMNS)
    if rows * columns > limits.MAX_CELLS:
        raise InputError("too_many_cells", limit=limits.MAX_CELLS)


def check_bytes(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError("file_too_large", limit=limits.MAX_FILE_BYTES // MEGABYTE)


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError("workbook_too_large", limit=limits.MAX_UNPACKED_BYTES // MEGABYTE)


def check_so_far(rows: int, cells: int) -> None:
    """Checks a file that is still being read, whose columns are not known yet."""
    check_size(rows - SPARE_ROWS, 1)
    if cells > limits.MAX_CELLS + SPARE_ROWS * limits.MAX_COLUMNS:
        raise InputError("too_many_cells", limit=limits.MAX_CELLS)
