"""Runs as a process of its own, from a pickled request on stdin to a pickled answer on stdout.

calamine allocates a sheet's whole rectangle and a copy of each repeated text, and ends the process if that
fails. This file imports nothing of the app's, so that it starts quickly.
"""

import io
import pickle
import sys
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

_MOST_SHEETS_TRIED = 10


def answer(data: bytes, wanted: str | None, most_cells: int) -> dict[str, Any]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_with_errors_as_text(data)))
    except PasswordError:
        return {"is_locked": True}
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
            chosen = {
                "sheet": name,
                "values": values,
                "merged": sheet.merged_cell_ranges,
                "filled": len(filled),
            }
        if is_table:
            break
    return chosen | {"sheets": names}


def _with_errors_as_text(data: bytes) -> bytes:
    """calamine would make #DIV/0! a blank without a word."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, part.replace(b' t="e"', b' t="str"') if "/worksheets/" in name else part)
    return output.getvalue()


if __name__ == "__main__":
    try:
        pickle.dump(answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except CalamineError as error:
        sys.exit(2 if "limit exceeded" in str(error) else 1)
