"""Reads an .xlsx, .xls or .ods file as rows of cells, in bounded time and memory."""

import datetime as dt
import io
import math
import pickle
import re
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from gbdt_app.tables import limits
from gbdt_app.tables.cells import Cell, as_text, clean
from gbdt_app.tables.files.grid import CellGrid, collect_rows
from gbdt_app.tables.files.options import ReadOptions
from gbdt_app.tables.notation.times import time_text
from gbdt_app.tables.size import MEGABYTE, check_so_far, check_unpacked
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_ERRORS = {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#N/A", "#SPILL!", "#CALC!"}
_SPREADSHEET_PART = re.compile(
    rb"xl/workbook|opendocument\.spreadsheet|W\0o\0r\0k\0b\0|B\0o\0o\0k\0|E\0n\0c\0r\0y\0"
)
_OUT_OF_MEMORY = re.compile("memory allocation of|MemoryError")  # as Rust and Python say it
_EXCEPTION = re.compile(r"^[\w.]+", re.MULTILINE)  # the lines of a traceback above it are indented


def read_workbook(data: bytes, options: ReadOptions) -> CellGrid:
    if not _SPREADSHEET_PART.search(data):
        raise InputError("not_a_table")
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("damaged_workbook") from None
    check_unpacked(sum(part.file_size for part in parts))
    read = _read_here if sys.platform == "emscripten" else _read_in_subprocess
    found = read(data, options.sheet, 2 * limits.MAX_CELLS)
    if "refusal" in found:
        megabytes = limits.MAX_WORKBOOK_MEMORY // MEGABYTE
        raise InputError(found["refusal"], limit=megabytes, seconds=limits.MAX_WORKBOOK_SECONDS)
    if "far_cell" in found:
        raise InputError("far_cell", **found["far_cell"])
    if not found["sheets"]:
        raise InputError("damaged_workbook")
    if "sheet" not in found:
        raise InputError("unknown_sheet", sheet=options.sheet, sheets=found["sheets"])
    values, sheets, skipped = found["values"], found["sheets"], options.skip_rows or 0
    notes = _fill_merged(values, found["merged"] or [])
    rows = collect_rows((line, [*map(_cell, row)]) for line, row in enumerate(values[skipped:], skipped + 1))
    check_unpacked(sum(len(cell) for row in rows for cell in row.cells if isinstance(cell, str)))
    if errors := [
        (n, at) for n, row in enumerate(values, 1) for at, cell in enumerate(row, 1) if cell in _ERRORS
    ]:
        notes.append(
            Note("error_cells", warning=True, count=len(errors), row=errors[0][0], column=errors[0][1])
        )
    if options.sheet is None and len(sheets) > 1:
        notes.insert(0, Note("sheet_chosen", sheet=found["sheet"], count=len(sheets)))
    sizes = {"row": len(values), "column": max(map(len, values), default=0)}
    hidden = {
        (kind, at) for kind, span in found["hidden"] for at in range(sizes[kind])[span.start : span.stop]
    }
    return CellGrid(
        rows,
        tuple(notes),
        sheet=found["sheet"],
        sheets=sheets,
        hidden_lines=frozenset(at + 1 for kind, at in hidden if kind == "row"),
        hidden_columns=frozenset(at for kind, at in hidden if kind == "column"),
    )


def _read_here(*request: Any) -> Any:
    """A browser has no processes. There Python has a worker to itself, which is replaced if it crashes."""
    from gbdt_app.tables.files.workbook_process import answer

    try:
        return answer(*request)
    except Exception as error:
        raise InputError("workbook_reader_failed", reason=type(error).__name__) from None


def _read_in_subprocess(*request: object) -> Any:
    import psutil

    command, is_stopped = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py"))], False
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        pickle.dump(request, stdin)
        stdin.seek(0)
        process = psutil.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr)
        deadline = time.monotonic() + limits.MAX_WORKBOOK_SECONDS
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [*process.children(), process]  # in a venv on Windows, Python is a launcher's child
                memory = sum(each.memory_info().rss for each in family)
                if memory > limits.MAX_WORKBOOK_MEMORY or time.monotonic() > deadline:
                    is_stopped = True
                    for each in family:
                        each.kill()
            time.sleep(0.01)
        stderr.seek(0)
        error_text = stderr.read().decode(errors="replace")
        is_too_large = stdout.tell() > 2 * limits.MAX_UNPACKED_BYTES
        if is_stopped or is_too_large or _OUT_OF_MEMORY.search(error_text):
            return {"refusal": "workbook_too_costly"}
        if process.returncode:
            # Only the exception's name is passed on, since its message may hold paths of the server's.
            named = _EXCEPTION.findall(error_text.rpartition("Traceback")[2])
            raise InputError("workbook_reader_failed", reason=named[0] if named else process.returncode)
        stdout.seek(0)
        return pickle.load(stdout)


def _fill_merged(values: list[list[Any]], merged: list[Any]) -> list[Note]:
    """A cell merged down a column holds its value in the top row alone, but means it for each."""
    areas, cells = [], 0
    for (top, column), (bottom, right) in merged:
        if column == right and top < min(bottom, len(values) - 1) and column < len(values[top]):
            check_so_far(0, cells := cells + len(covered := values[top + 1 : bottom + 1]))
            for row in covered:
                row[column] = values[top][column] if row.count("") < len(row) else ""
            letters = (chr(64 + column // 26) if column > 25 else "") + chr(65 + column % 26)
            if values[top][column] != "":
                areas.append(f"{letters}{top + 1}:{letters}{bottom + 1}")
    return [Note("merged_cells", area=areas[0])] if areas else []


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | int):
        return float(value) if math.isfinite(value) else as_text(value)
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, dt.timedelta):
        return time_text(round(value.total_seconds(), 3), in_full=True)
    return "" if value in _ERRORS else clean(str(value)).replace("\r\n", "\n").strip()
