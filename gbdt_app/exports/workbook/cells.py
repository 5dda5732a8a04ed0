"""Writing cells. Nothing here guesses a cell's type, so text can never turn into a formula or a link."""

import math
from functools import lru_cache
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from gbdt_app.render.plain import text_width

COLUMN_WIDTH = 13

_RULED = {"bottom": 1, "bottom_color": "#E2E6EA"}
_WRAPPED = {"text_wrap": True, "valign": "top"}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12, "font_color": "#1F4E79"},
    "header": {"bold": True, "bg_color": "#DDE8F3", "border": 1, "border_color": "#FFFFFF"}
    | {"align": "center", "valign": "vcenter", "text_wrap": True},
    "note": _WRAPPED,
    "warning": {"font_color": "#9C3D00", **_WRAPPED},
    "rule": {"indent": 1, **_RULED, **_WRAPPED},
    "label": _RULED,
    "cell": {"align": "center", "valign": "top", **_RULED},
    "text": {"num_format": "@"},
    "date": {"num_format": "yyyy-mm-dd"},
    "datetime": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "[h]:mm:ss"},
    "input": {"bg_color": "#FFF2CC", "border": 1, "border_color": "#D6B656"},
    "fixed": {"font_color": "#666666", "italic": True, "bg_color": "#F2F2F2"},
    "result": {"bold": True},
}
_EXACT_DECIMALS = 4
_SMALLEST_FIXED = 0.1
_LINE_POINTS = 15
_TALLEST_ROW_POINTS = 409


class Book:
    """A workbook and its cell formats. A style is a string of names from `_STYLES`, such as "cell input"."""

    def __init__(self, file: Any, decimals: int | None, largest_target: float) -> None:
        self.file = file
        shown = _EXACT_DECIMALS if decimals is None else decimals
        self._styles = _STYLES | {
            "figure": {"num_format": _number_format(shown, largest_target)},
            "product": {"num_format": _number_format(shown if decimals is None else 2 * shown, 1)},
        }
        self._formats: dict[str, Any] = {}

    def sheet(self, name: str) -> "SheetWriter":
        return SheetWriter(self, name)

    def format(self, style: str) -> Any:
        if style not in self._formats:
            merged = {key: value for name in style.split() for key, value in self._styles[name].items()}
            self._formats[style] = self.file.add_format(merged)
        return self._formats[style]


class SheetWriter:
    """Writes the cells of one sheet. Rows and columns count from 0."""

    def __init__(self, book: Book, name: str) -> None:
        self.book = book
        self.page = book.file.add_worksheet(name)
        self.prefix = f"{quote_sheetname(name)}!"
        self.page.hide_gridlines(2)
        self.page.set_landscape()
        self.page.fit_to_pages(1, 0)
        self.page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def text(self, row: int, column: int, text: str, style: str = "cell text") -> None:
        text = text.replace("\r", "␍")  # read as a plain line break, it could merge two categories
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup and write it unescaped.
            self.page.write_rich_string(row, column, text[0], text[1], text[2:], self.book.format(style))
        else:
            self.page.write_string(row, column, text, self.book.format(style))

    def number(self, row: int, column: int, number: float, style: str = "cell") -> None:
        self.page.write_number(row, column, number, self.book.format(style))

    def blank(self, row: int, column: int, style: str = "cell") -> None:
        self.page.write_blank(row, column, None, self.book.format(style))

    def formula(
        self, row: int, column: int, formula: str, value: float | str, style: str = "cell figure"
    ) -> None:
        """Writes a formula and its cached `value`, which a previewer shows since it calculates nothing."""
        self.page.write_formula(row, column, f"={formula}", self.book.format(style), _cached(value))

    def array_formula(
        self, row: int, column: int, formula: str, value: float | str, style: str = "cell"
    ) -> None:
        self.page.write_formula(row, column, f"{{={formula}}}", self.book.format(style), _cached(value))

    def across(self, row: int, columns: range, text: str, style: str) -> None:
        if len(columns) > 1:
            self.page.merge_range(row, columns[0], row, columns[-1], "", self.book.format(style))
        self.text(row, columns[0], text, style)

    def make_room(self, row: int, text: str, width: int, padding: int = 0) -> None:
        """Makes a row tall enough for its text, which spreadsheets do not do for merged cells."""
        lines = sum(math.ceil(text_width(line) / width) or 1 for line in text.split("\n"))
        self.page.set_row(row, min(lines * _LINE_POINTS + padding, _TALLEST_ROW_POINTS))


def _cached(value: float | str) -> float | str:
    return value if isinstance(value, str) else float(value)


def address(row: int, column: int) -> str:
    return str(xl_rowcol_to_cell(row, column))


def anchored(row: int, column: int) -> str:
    return str(xl_rowcol_to_cell(row, column, row_abs=True, col_abs=True))


@lru_cache(256)  # every row's formula names the same few ranges
def column_range(rows: range, column: int) -> str:
    return f"{anchored(rows[0], column)}:{anchored(rows[-1], column)}"


def _number_format(decimals: int, largest: float) -> str:
    """Returns fixed decimals, or General where those would show only zeros or overflow the column as ####."""
    suits = largest >= _SMALLEST_FIXED and len(f"-{largest:.{decimals}f}") < COLUMN_WIDTH
    return f"{0:.{decimals}f}" if suits else "General"
