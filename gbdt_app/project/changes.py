"""Applies the table editor's edits to a project. `web/editor/types.d.ts` has their shapes."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gbdt_app.locales import Translator
from gbdt_app.project import Project, editing
from gbdt_app.project.opening import project_from_reading, warmed, with_rows_held_out, without_identifiers
from gbdt_app.project.roles import LARGE_TABLE_ROWS, identifier_columns, why_identifier
from gbdt_app.tables import KINDS, Reading, ReadOptions, read_table
from gbdt_app.tables.cells import excerpt, fold
from gbdt_app.tables.values import is_blank, values_of
from gbdt_engine import InputError, Settings

Edit = dict[str, Any]
_PERSONAL = ("identifier_named", "identifier_email")


class Pasted(NamedTuple):
    """A block of cells that is read as a file."""

    content: bytes
    options: ReadOptions
    reading: Reading


def cells_read(project: Project, edit: Edit) -> int:
    """Estimates an edit's cost in cells. A column is read again when any of its cells changes or moves."""
    rows, columns = len(project.table), len(project.table.names)
    if edit["do"] != "write":
        return rows * columns if edit["do"] in ("rows", "names") else rows
    height, width = edit["row"] + len(edit["block"]), max(map(len, edit["block"]), default=0)
    return int(max(rows, height) * (max(columns, width) if height > rows else width))


def changed(project: Project, edit: Edit, fresh: Settings, t: Translator) -> tuple[Project, Pasted | None]:
    """Applies one edit. A whole table that is pasted into an empty one gets the `fresh` settings."""
    _check_rows_unmoved(project, edit)
    if edit["do"] != "write":
        return warmed(_edited(project, edit, t)), None
    row, column, block = edit["row"], edit["column"], edit["block"]
    fills_empty_table = len(block) > 1 and all(is_blank(each).all() for each in project.table.values.values())
    is_whole = fills_empty_table and row <= 0 and column == 0
    if is_whole and (pasted := _with_header(block, project.table.names, is_on_header=row < 0)):
        return warmed(with_rows_held_out(project_from_reading(pasted.reading, fresh))), pasted
    written = editing.with_target_kept_last(project, _edited(project, edit, t), t)
    if fills_empty_table:
        return warmed(with_rows_held_out(without_identifiers(written))), None
    return warmed(_without_typed_identifiers(project, written)), None


def _without_typed_identifiers(before: Project, after: Project) -> Project:
    """Leaves out a typed column of names or addresses, as for a file, when it can first be recognised."""
    if len(after.table) >= LARGE_TABLE_ROWS:
        return after
    known = {
        at for at, name in enumerate(before.table.names) if why_identifier(before.table, name) in _PERSONAL
    }
    notes = identifier_columns(after.table, after.target, after.left_out)
    names = (note.details["column"] for note in notes if note.code in _PERSONAL)
    new = (
        name for name in names if after.table.names.index(name) not in known and not editing.is_unnamed(name)
    )
    return replace(after, left_out=(*after.left_out, *new))


def _check_rows_unmoved(project: Project, edit: Edit) -> None:
    """Refuses an edit if the editor mispredicted the table's height, since its row numbers are then off."""
    height = len(project.table)
    if edit.get("height", height) == height:
        return
    if edit["do"] in ("rows", "names"):
        raise InputError("rows_moved")
    if edit["do"] == "write" and edit["row"] < height and edit["row"] + len(edit["block"]) > 0:
        raise InputError("rows_moved_under_text", text=excerpt(*edit["block"][0]))


def _edited(project: Project, edit: Edit, t: Translator) -> Project:
    action, column = edit["do"], edit.get("column", 0)
    if action == "write":
        row, block = edit["row"], edit["block"]
        if row < 0:  # the header
            project, row, block = editing.rename_columns(project, column, block[0], t), 0, block[1:]
        return editing.write_cells(project, row, column, block, t)
    if action == "rows":
        return editing.splice_rows(project, edit["row"], edit["removed"], edit["added"], edit.get("copyOf"))
    if action == "names":
        return editing.names_from_first_row(project, t) if len(project.table) else project
    if action == "addColumn":
        return editing.add_column(project, column, t)
    if column >= len(project.table.names):  # an undo has taken it away since
        return project
    if action == "removeColumn":
        return editing.remove_column(project, column)
    if action == "role":
        return editing.set_role(project, column, edit["role"])
    if action == "case":
        return editing.read_column_as(project, column, match_case=bool(edit["matchCase"]))
    return editing.read_column_as(project, column, kind=edit["kind"] if edit["kind"] in KINDS else None)


def _with_header(block: list[list[str]], names: Sequence[str], is_on_header: bool) -> Pasted | None:
    """Reads the block as a pasted file. Returns None unless its first line plainly names its columns."""
    is_on_header |= [*map(fold, block[0])] == [*map(fold, names)]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(block)
    is_split = max(map(len, block)) > 1  # or else it may be the lines of a CSV
    content = (text.getvalue() if is_split else "\n".join(line[0] for line in block)).encode(errors="replace")
    options = ReadOptions(separator="tab" if is_split else None, header=is_on_header or None)
    try:
        reading = read_table(content, "", options)
    except InputError:
        return None
    table = reading.table
    has_values = any(table.kind(name) != "category" for name in table.names)
    if all(map(editing.is_unnamed, names)):
        # Over words that never repeat, a first line could as well be data.
        shows_it = has_values or any(len(set(values_of(each))) < len(each) for each in table.values.values())
    else:  # the reader's own names give way only to a line that cannot be data
        shows_it = has_values and all(note.code != "header_unsure" for note in reading.file_notes)
    is_table = reading.assumed.header and len(table.names) > 1 and reading.assumed.separator != "spaces"
    return Pasted(content, options, reading) if is_table and (shows_it or is_on_header) else None
