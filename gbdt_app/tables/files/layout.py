"""Turns rows into named columns of cells, without the titles, units and totals around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gbdt_app.tables.cells import Cell, as_text, excerpt, unguard
from gbdt_app.tables.files.footer import footer_start
from gbdt_app.tables.files.grid import CellGrid, Row
from gbdt_app.tables.files.header import Profile, is_value
from gbdt_app.tables.size import check_size
from gbdt_engine import InputError
from gbdt_engine._inspect import Note


@dataclass(frozen=True)
class TableLayout:
    columns: dict[str, tuple[Cell, ...]]
    header: bool
    skip_rows: int
    notes: tuple[Note, ...]
    hidden: tuple[str, ...]  # the names of the columns that the workbook hides


def default_name(position: int) -> str:
    return f"column {position + 1}"


def is_headerless(names: Sequence[str]) -> bool:
    return all(re.fullmatch(r"column \d+", name) for name in names)


def unique_names(typed: Sequence[str]) -> tuple[list[str], list[Note]]:
    """An empty name becomes `column 3`, and a second `Age` becomes `Age (2)`."""
    names: list[str] = []
    notes = []
    for position, given in enumerate(typed):
        name = base = given or default_name(position)
        copy = 1
        while name in names or (name != given and name in typed):
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
        if not given:
            notes.append(Note("unnamed_column", column=name))
        elif name != given:
            notes.append(Note("renamed_column", name=given, column=name))
    return names, notes


def lay_out(
    grid: CellGrid,
    start: int,
    header: bool,
    blanks: frozenset[Cell],
    *,
    keep_gaps: bool = False,
    sparse: bool = False,
) -> TableLayout:
    """Cuts the table out of the grid. `start` is the index of its first row.

    `keep_gaps` keeps empty columns, where position gives the name. `sparse` expects rows of one value.
    """
    top, body = grid.rows[start], grid.rows[start + header :]
    if not body:
        raise InputError("header_only", text=excerpt(*top.cells))
    notes = _title_notes(grid.rows[:start], top, header)
    if header:
        body = _without_repeated_header(top, body, notes)
    profile = Profile(body, blanks)
    if header and len(body) > 2 and profile.is_units(body[0], sparse):
        notes.append(Note("units_row", warning=True, line=body[0].line, text=excerpt(*body[0].cells)))
        body = body[1:]
    end = footer_start(body, profile, sparse)
    notes += [Note("footer_row", warning=True, line=row.line, text=excerpt(*row.cells)) for row in body[end:]]
    body = body[:end]
    if header and _lacks_index_name(top, body):
        top = Row(top.line, ["", *top.cells], top.width + 1)
    width = top.width if header else max(profile.width, top.width)
    _check_widths(top, body, width, notes)

    used = {position for row in (top, *body) for position in _filled_positions(row)}
    positions = range(width) if keep_gaps else sorted(used)
    check_size(len(body), len(positions))
    if gaps := [row for row in body if row.empty_above and row is not top]:
        count, line = sum(row.empty_above for row in gaps), gaps[0].line - gaps[0].empty_above
        # With one column, an empty row may be a blank value that was meant to get a prediction.
        notes.append(Note("empty_rows", warning=sparse and len(positions) == 1, count=count, line=line))
    if header:
        typed = [unguard(" ".join(as_text(top.cell(position)).splitlines())) for position in positions]
        names, renamed = unique_names(typed)
        notes += renamed
    else:
        names = [default_name(position) for position in range(len(positions))]
    if len(positions) == width:
        padded = [row.cells + [""] * (width - len(row.cells)) for row in body]
    else:
        padded = [[row.cell(position) for position in positions] for row in body]
    columns = dict(zip(names, zip(*padded, strict=True), strict=True))
    if unseen := [number for number, row in enumerate(body, 1) if row.line in grid.hidden_lines]:
        notes.append(Note("hidden_rows", warning=True, count=len(unseen), row=unseen[0]))
    hidden = tuple(name for name, at in zip(names, positions, strict=True) if at in grid.hidden_columns)
    return TableLayout(columns, header, top.line - 1, tuple(notes), hidden)


def _filled_positions(row: Row) -> Sequence[int]:
    if "" not in row.cells:
        return range(len(row.cells))
    return [position for position, cell in enumerate(row.cells) if cell != ""]


def _title_notes(titles: Sequence[Row], top: Row, header: bool) -> list[Note]:
    if not titles:
        return []
    # Without a header below them, or as full as one, the skipped rows may be part of the table.
    doubtful = not header or any(row.filled >= top.filled for row in titles)
    return [Note("title_rows", warning=doubtful, count=top.line - 1, text=excerpt(*titles[0].cells))]


def _without_repeated_header(top: Row, body: list[Row], notes: list[Note]) -> list[Row]:
    """Drops copies of the header, which files that were joined end to end bring along."""
    kept = [row for row in body if row.cells != top.cells]
    if not kept or len(kept) == len(body) or top.filled < 2 or any(map(is_value, top.cells)):
        return body
    line = next(row.line for row in body if row.cells == top.cells)
    notes.append(Note("repeated_header", warning=True, count=len(body) - len(kept), line=line))
    return kept


def _lacks_index_name(top: Row, body: Sequence[Row]) -> bool:
    """R and a printed DataFrame leave no place in the header for the row labels."""
    if any(row.width != top.width + 1 for row in body) or all(len(row.cells) <= top.width for row in body):
        return False
    labels = [as_text(row.cells[0]) for row in body]
    counts = any(labels == [str(number) for number in range(first, first + len(body))] for first in (0, 1))
    return counts or (len(set(labels)) == len(body) > 2 and not any(map(is_value, labels)))


def _check_widths(top: Row, body: Sequence[Row], width: int, notes: list[Note]) -> None:
    for row in body:
        if len(row.cells) > width:
            raise InputError(
                "too_many_values",
                line=row.line,
                found=len(row.cells),
                expected=width,
                text=excerpt(*row.cells),
            )
    widest = max(len(row.cells) for row in (top, *body))
    short = [number for number, row in enumerate(body, 1) if row.width < widest]
    if short:
        notes.append(Note("short_rows", warning=True, count=len(short), row=short[0]))
