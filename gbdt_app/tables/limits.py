"""Limits how large a table may be. docs/input.md gives the same figures to the reader."""

MAX_FILE_BYTES = 30 * 2**20
MAX_UNPACKED_BYTES = 150 * 2**20
MAX_WORKBOOK_MEMORY = 768 * 2**20
MAX_WORKBOOK_SECONDS = 15
MAX_ROWS = 50_000
MAX_COLUMNS = 200
MAX_CELLS = 2_000_000
MAX_CLASSES = 20
