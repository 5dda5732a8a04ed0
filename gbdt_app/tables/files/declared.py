"""Reads formats that declare their columns: Weka's ARFF and Orange's headers."""

import csv
import re
from dataclasses import replace

from gbdt_app.tables.cells import Cell, as_text
from gbdt_app.tables.files.grid import CellGrid, collect_rows
from gbdt_engine import InputError
from gbdt_engine._inspect import Kind

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""", re.I)
_ORANGE_TYPES = {"", "c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_ROLES = {"class": "target", "meta": "left_out", "ignore": "left_out", "weight": "left_out"}
_ORANGE_PREFIX = re.compile(r"([cmiw]?)([CDST]?)#(.+)")


def read_arff(lines: list[str]) -> CellGrid | None:
    """Returns None if the text is not ARFF."""
    content = ((number, line.strip()) for number, line in enumerate(lines, 1))
    content = ((number, line) for number, line in content if line and not line.startswith("%"))
    if not next(content, (0, ""))[1].lower().startswith("@relation"):
        return None
    declared: dict[str, str] = {}
    for start, line in content:  # noqa: B007
        if found := _ATTRIBUTE.match(line):
            declared[found[1] or found[2] or found[3] or ""] = found[4]
        elif line.lower().startswith("@data") and declared:
            break
    else:
        raise InputError("empty_file")

    def cells(number: int, line: str) -> tuple[int, list[Cell]]:
        if line.startswith("{"):
            raise InputError("sparse_arff", line=number)
        quote = '"' if re.search(r'(^|,)\s*"', line) else "'"
        try:
            [row] = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
        except csv.Error:
            raise InputError("cell_too_long", line=number) from None
        return number, [cell.strip() for cell in row]

    rows = collect_rows([(start, [*declared])]) + collect_rows(cells(*each) for each in content)
    kinds: dict[str, Kind] = {name: "category" for name, kind in declared.items() if kind.startswith("{")}
    return CellGrid(rows, header_line=start, kinds=tuple(kinds.items()))


def with_orange_header(grid: CellGrid) -> CellGrid:
    """Applies any Orange header: names, types and roles on three lines, or on one, as in cD#iris."""
    (top, *body), width = grid.rows, len(grid.rows[0].cells)
    names = [as_text(cell) for cell in top.cells]
    lines = {row.line - top.line: [as_text(row.cell(at)) for at in range(width)] for row in body[:2]}
    types, flags = lines.get(1, []), lines.get(2, [""] * width)
    roles = [
        next((role for word, role in _ORANGE_ROLES.items() if flag in (word, word[0])), "") for flag in flags
    ]
    # A discrete column may list its values in place of a type.
    are_types = any(types) and all(each in _ORANGE_TYPES or " " in each for each in types)
    is_marked = not _ORANGE_ROLES.keys().isdisjoint(flags) or (not any(flags) and set(types) <= _ORANGE_TYPES)
    prefixed = [
        found if (found := _ORANGE_PREFIX.fullmatch(name)) and any(found.group(1, 2)) else None
        for name in names
    ]
    if are_types and is_marked and len(body) > 2:
        body = [row._replace(empty_above=0) for row in body if row.line > top.line + 2]
    elif any(found and found[1] == "c" for found in prefixed):
        names = [found[3] if found else name for found, name in zip(prefixed, names, strict=True)]
        roles = [{"": "", "c": "target"}.get(found[1], "left_out") if found else "" for found in prefixed]
        types = [found[2].lower() if found else "" for found in prefixed]
    else:
        return grid
    kinds: dict[str, Kind] = {
        name: "category"
        for name, each in zip(names, types, strict=True)
        if each in ("d", "discrete") or " " in each
    }
    marked = tuple((name, role) for name, role in zip(names, roles, strict=True) if role)
    rows = [top._replace(cells=[*names]), *body]
    return replace(grid, rows=rows, header_line=top.line, kinds=tuple(kinds.items()), roles=marked)
