"""An xlsx file → rows of cells.

calamine is fast, but it allocates a sheet's whole rectangle and a copy of each repeated text, and it
ends the process if that fails. So every part is measured as a stream before calamine sees it.
"""

import datetime as dt
import io
import math
import posixpath
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from xml.parsers import expat

from gbdt_app.tables import limits
from gbdt_app.tables.cells import Cell, as_text, clean
from gbdt_app.tables.grid import Grid, Row, collect_rows
from gbdt_app.tables.options import ReadOptions
from gbdt_app.tables.size import SHEET_ROWS, check_so_far, check_unpacked
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_Start = Callable[[str, dict[str, str]], None]
_LARGEST_RECTANGLE = 2 * limits.MAX_CELLS
_MOST_SHARED_TEXTS = 10 * limits.MAX_CELLS
_MOST_SHEETS_TRIED = 10
_DOWN_A_COLUMN = re.compile(r"([A-Z]{1,3})(\d+):\1(\d+)")


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        return _read(data, options)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # Zip, zlib, XML and calamine fail in many ways, and a Rust panic is no Exception.
        raise InputError("damaged_workbook") from error


def _read(data: bytes, options: ReadOptions) -> Grid:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data))
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("not_a_table")
    if archive.testzip() is not None:  # also catches a part that is larger than it claims
        raise InputError("damaged_workbook")
    text_lengths = _shared_text_lengths(archive)
    parts = _sheet_parts(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    if options.sheet is not None and options.sheet not in names:
        raise InputError("unknown_sheet", sheet=options.sheet, sheets=names)

    def grid_of(name: str) -> Grid:
        errors, merged = _measure_sheet(archive, parts[name], name, text_lengths)
        values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        skipped = options.skip_rows or 0
        rows = collect_rows(
            (line, [*map(_cell, row)]) for line, row in enumerate(values[skipped:], skipped + 1)
        )
        notes = (
            [Note("error_cells", warning=True, count=len(errors), row=errors[0][0], column=errors[0][1])]
            if errors
            else []
        )
        return Grid(rows, (*notes, *_fill_merged(rows, merged)), sheet=name, sheets=names)

    if options.sheet is not None:
        return grid_of(options.sheet)
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible] or names
    chosen = Grid([], sheet=visible[0], sheets=names)
    for name in visible[:_MOST_SHEETS_TRIED]:
        candidate = grid_of(name)
        # A cover sheet or a page of remarks often comes first.
        is_table = sum(row.filled > 1 for row in candidate.rows) > 2
        if is_table or len(candidate.rows) > len(chosen.rows):
            chosen = candidate
        if is_table:
            break
    notes = (Note("sheet_chosen", sheet=chosen.sheet, count=len(names)),) if len(names) > 1 else ()
    return replace(chosen, notes=(*notes, *chosen.notes))


def _fill_merged(rows: list[Row], merged: list[str]) -> list[Note]:
    """A cell merged down a column holds its value in the top row alone, but means it for each."""
    lines = [row.line for row in rows]
    filled: list[str] = []
    cells = characters = 0
    for area in merged:
        if not (found := _DOWN_A_COLUMN.fullmatch(area)):
            continue
        position, first = _column_number(found[1]) - 1, int(found[2])
        covered = rows[bisect_left(lines, first) : bisect_right(lines, int(found[3]))]
        cells += len(covered)
        check_so_far(0, cells)
        if len(covered) < 2 or covered[0].line != first or (value := covered[0].cell(position)) == "":
            continue
        characters += len(covered) * len(as_text(value))
        check_unpacked(characters)
        filled.append(area)
        for row in covered[1:]:
            row.cells.extend([""] * (position + 1 - len(row.cells)))
            row.cells[position] = value
    return [Note("merged_cells", area=filled[0])] if filled else []


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return float(value)
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds")
    return clean(str(value)).replace("\r\n", "\n").strip()


def _scan(
    archive: zipfile.ZipFile, part: str, start: _Start, text: Callable[[str], None] | None = None
) -> None:
    def refuse_doctype(*_: object) -> None:  # its entities could expand without bound
        raise InputError("damaged_workbook")

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    with archive.open(part) as stream:
        while chunk := stream.read(2**20):
            parser.Parse(chunk)


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where each sheet is kept in the archive."""
    members = {name.lower(): name for name in archive.namelist()}
    targets: dict[str, str] = {}
    parts: dict[str, str] = {}

    def relationship(_: str, attributes: dict[str, str]) -> None:
        if "Id" in attributes:
            target = attributes["Target"].lstrip("/").removeprefix("xl/")
            targets[attributes["Id"]] = posixpath.normpath(f"xl/{target}").lower()

    def sheet(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "sheet":
            key = next(value for name, value in attributes.items() if name.endswith(":id"))
            parts.setdefault(attributes["name"], members.get(targets.get(key, ""), ""))

    _scan(archive, "xl/_rels/workbook.xml.rels", relationship)
    _scan(archive, "xl/workbook.xml", sheet)
    return parts


def _shared_text_lengths(archive: zipfile.ZipFile) -> list[int]:
    lengths = [0]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("si"):
            lengths.append(0)
        elif int(attributes.get("uniqueCount", 0)) > _MOST_SHARED_TEXTS:
            raise InputError("damaged_workbook")

    def text(piece: str) -> None:
        lengths[-1] += len(piece)

    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            _scan(archive, name, start, text)
    return lengths[1:]


def _measure_sheet(
    archive: zipfile.ZipFile, part: str, sheet: str, text_lengths: list[int]
) -> tuple[list[tuple[int, int]], list[str]]:
    """Refuses a sheet past the limits. Gives its error cells, which calamine blanks, and merged areas.

    Only cells with a value count: formatting often runs to the edge of a sheet.
    """
    errors: list[tuple[int, int]] = []
    merged: list[str] = []
    row = column = last_row = last_column = rows = values = characters = 0
    shared = reading_index = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, last_row, last_column, rows, values, shared, reading_index
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            kind = attributes.get("t")
            shared = kind == "s"
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                row, column = int(address[len(letters) :]), _column_number(letters[:4])
            else:
                column += 1
            if kind == "e":
                errors.append((row, column))
                check_so_far(0, len(errors))
        elif tag == "v" or tag == "is":
            reading_index = shared
            values += 1
            if row > last_row or column > last_column:
                rows += row > last_row
                last_row, last_column = max(row, last_row), max(column, last_column)
                check_so_far(rows, values)
                if last_row * last_column > _LARGEST_RECTANGLE or last_row > SHEET_ROWS:
                    raise InputError("far_cell", sheet=sheet, row=last_row, column=last_column)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "mergeCell":
            merged.append(attributes.get("ref", ""))
            check_so_far(0, len(merged))

    def text(piece: str) -> None:
        nonlocal characters, reading_index
        if reading_index and piece.isdigit():
            reading_index = False
            characters += text_lengths[int(piece)]
            check_unpacked(characters)

    # Short texts cannot add up to the limit, and following them doubles the time.
    may_overflow = max(text_lengths, default=0) * limits.MAX_CELLS > limits.MAX_UNPACKED_BYTES
    _scan(archive, part, start, text if may_overflow else None)
    check_so_far(rows, values)
    return errors, merged
