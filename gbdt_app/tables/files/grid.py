"""A file's rows before anything is known about their meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gbdt_app.tables.cells import Cell
from gbdt_app.tables.size import check_so_far
from gbdt_engine._inspect import Kind, Note


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[Cell]  # without the empty ones at the end
    width: int  # how many cells there were, the empty ones included
    empty_above: int = 0  # how many empty rows came just before this one

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, position: int) -> Cell:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True)
class CellGrid:
    """A file's rows, without the empty ones. `header_line` is set where the format marks the header."""

    rows: list[Row]
    notes: tuple[Note, ...] = ()
    encoding: str | None = None
    separator: str | None = None
    header_line: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    kinds: tuple[tuple[str, Kind], ...] = ()  # as the format declares them, by name
    roles: tuple[tuple[str, str], ...] = ()
    hidden_lines: frozenset[int] = frozenset()  # of a workbook's sheet, counted as `Row.line` is
    hidden_columns: frozenset[int] = frozenset()  # by position, from 0


def collect_rows(records: Iterable[tuple[int, list[Cell]]]) -> list[Row]:
    """Returns the rows that hold something. Stops reading as soon as a limit is passed."""
    rows: list[Row] = []
    total = empty = 0
    for line, cells in records:
        width = len(cells)
        if cells.count("") == width:
            empty += 1
            continue
        while cells[-1] == "":
            cells.pop()
        rows.append(Row(line, cells, width, empty))
        empty = 0
        total += len(cells)
        check_so_far(len(rows), total)
    return rows
