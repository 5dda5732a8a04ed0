"""Runs as a process of its own, from a pickled request on stdin to a pickled answer on stdout.

calamine allocates a sheet's whole rectangle and a copy of each repeated text, and ends the process if that
fails. This file imports nothing of the app's, so that it starts quickly.

A fault of the file is an answer, under "refusal". Any other exception ends the process, and the caller then
knows that the reader failed and not the file.
"""

import io
import pickle
import posixpath
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    XmlError,
    ZipError,
)

Parts = dict[str, bytes]  # the files in a workbook's zip archive; .xls has none
Hidden = Iterator[tuple[str, range]]  # "row" or "column", and which of them, counted from 0

_MOST_SHEETS_TRIED = 10
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_XLSX_LINE = re.compile(rb"<(?:\w+:)?(col|row)((?:\s[^>]*)?)>")
_XLSX_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")


def answer(data: bytes, wanted: str | None, most_cells: int) -> dict[str, Any]:
    try:
        parts = _unzipped(data)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        return {"refusal": "damaged_workbook"}
    except RuntimeError:  # zipfile raises this for an archive that is encrypted
        return {"refusal": "locked_workbook"}
    try:
        return _read_sheet(data, parts, wanted, most_cells)
    except PasswordError:
        return {"refusal": "locked_workbook"}
    except CalamineError as error:
        # Its other subclasses say that we asked for something that calamine does not offer.
        if type(error) not in (CalamineError, XmlError, ZipError):
            raise
        return {"refusal": "workbook_too_costly" if "limit exceeded" in str(error) else "damaged_workbook"}


def _read_sheet(data: bytes, parts: Parts, wanted: str | None, most_cells: int) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(_with_errors_as_text(parts) if parts else data))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible] or names
    tried = visible[:_MOST_SHEETS_TRIED] if wanted is None else [name for name in names if name == wanted]
    chosen: dict[str, Any] = {}
    for name in tried:
        sheet = book.get_sheet_by_name(name)
        rows, columns = (last + 1 for last in sheet.end or (0, 0))
        if rows * columns > most_cells:
            return {"far_cell": {"sheet": name, "row": rows, "column": columns}}
        values = sheet.to_python(skip_empty_area=False)
        filled = [count for row in values if (count := len(row) - row.count(""))]
        # A cover sheet or a page of remarks often comes first.
        is_table = sum(count > 1 for count in filled) > 2
        if is_table or len(filled) > chosen.get("filled", -1):
            merged = [] if "content.xml" in parts else sheet.merged_cell_ranges  # calamine has none for .ods
            chosen = {"sheet": name, "values": values, "merged": merged, "filled": len(filled)}
        if is_table:
            break
    if chosen:
        chosen["hidden"] = list(_hidden(data, parts, chosen["sheet"]))
    return chosen | {"sheets": names}


def _unzipped(data: bytes) -> Parts:
    if not data.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        return {name: source.read(name) for name in source.namelist()}


def _with_errors_as_text(parts: Parts) -> bytes:
    """calamine would make #DIV/0! a blank without a word."""
    with zipfile.ZipFile(output := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, part.replace(b' t="e"', b' t="str"') if "/worksheets/" in name else part)
    return output.getvalue()


def _hidden(data: bytes, parts: Parts, sheet: str) -> Hidden:
    """calamine does not tell which rows and columns are hidden, so each format is asked in its own way."""
    if "content.xml" in parts:
        yield from _hidden_in_ods(parts["content.xml"], sheet)
    elif "xl/workbook.xml" in parts:
        yield from _hidden_in_xlsx(_xlsx_sheet(parts, sheet))
    elif not parts:
        yield from _hidden_in_xls(data, sheet)


def _xlsx_sheet(parts: Parts, name: str) -> bytes:
    """The workbook gives each sheet a relationship's id, and that relationship gives the sheet's file."""
    sheets = ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet")
    ids = {
        value
        for sheet in sheets
        for key, value in sheet.items()
        if sheet.get("name") == name and key.endswith("}id")
    }
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    paths = {
        posixpath.normpath(posixpath.join("/xl", link.attrib["Target"]))[1:].lower()
        for link in links
        if link.get("Id") in ids
    }
    return next((part for path, part in parts.items() if path.lower() in paths), b"")


def _hidden_in_xlsx(sheet: bytes) -> Hidden:
    """The tags are searched for, since parsing the XML would visit every cell a second time."""
    if not re.search(rb"""hidden=["'][1t]|width=["']0["']""", sheet):
        return
    row = 0
    for tag in _XLSX_LINE.finditer(sheet):
        attributes = dict(_XLSX_ATTRIBUTE.findall(tag[2]))
        is_hidden = attributes.get(b"hidden") in (b"1", b"true") or attributes.get(b"width") == b"0"
        if tag[1] == b"row":
            row = int(attributes.get(b"r", row + 1))
            if is_hidden:
                yield "row", range(row - 1, row)
        elif is_hidden:
            yield "column", range(int(attributes[b"min"]) - 1, int(attributes[b"max"]))


def _hidden_in_ods(content: bytes, sheet: str) -> Hidden:
    if not re.search(rb"""visibility=["'](collapse|filter)""", content):
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    for table in (each for each in tables if each.get(f"{_ODS}name") == sheet):
        for kind in ("row", "column"):
            end = 0
            for line in table.iter(f"{_ODS}table-{kind}"):
                start, end = end, end + int(line.get(f"{_ODS}number-{kind}s-repeated", 1))
                if line.get(f"{_ODS}visibility", "visible") != "visible":
                    yield kind, range(start, end)


def _hidden_in_xls(data: bytes, name: str) -> Hidden:
    import xlrd  # type: ignore[import-untyped]

    options = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    sheet = xlrd.open_workbook(file_contents=data, logfile=sys.stderr, **options).sheet_by_name(name)
    for kind, lines in (("row", sheet.rowinfo_map), ("column", sheet.colinfo_map)):
        yield from ((kind, range(at, at + 1)) for at, line in lines.items() if line.hidden)


if __name__ == "__main__":
    pickle.dump(answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
