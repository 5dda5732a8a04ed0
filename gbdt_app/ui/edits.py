"""Carries out the editor's edits, each once and in the order typed. `editor/types.d.ts` has their shapes."""

import csv
import io
from typing import Any

from gbdt_app.project import editing
from gbdt_app.project.examples.points import with_point, without_point
from gbdt_app.project.opening import project_from_reading
from gbdt_app.tables import KINDS, ReadOptions, read_table
from gbdt_app.ui.reading import fresh_settings
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Upload, Work
from gbdt_engine import InputError

Edit = dict[str, Any]


def apply_all(current: Visitor, edits: list[Edit]) -> None:
    for edit in (edit for edit in edits if edit["serial"] > current.applied_edit):
        current.applied_edit, current.edit_refusal = edit["serial"], None
        for work in (work for work in current.shelf if work.id == edit["table"]):
            try:
                _apply(current, work, edit)
            except InputError as refusal:
                current.edit_refusal = refusal


def _apply(current: Visitor, work: Work, edit: Edit) -> None:
    project, t, action = work.project, current.t, edit["do"]
    if action in ("undo", "redo"):
        return work.undo() if action == "undo" else work.redo()
    if action == "write":
        return _write(current, work, edit["row"], edit["column"], edit["block"])
    if action in ("addPoint", "removePoint"):
        return _change_point(current, work, edit)
    if action == "rows":
        changed = editing.splice_rows(project, edit["row"], edit["removed"], edit["added"])
    elif action == "names":
        changed = editing.names_from_first_row(project, t) if len(project.table) else project
    elif action == "addColumn":
        changed = editing.add_column(project, edit["column"], t)
    elif edit["column"] >= len(project.table.names):  # an undo has taken it away since
        return None
    elif action == "removeColumn":
        changed = editing.remove_column(project, edit["column"])
    elif action == "role":
        changed = editing.set_role(project, edit["column"], edit["role"])
    elif action == "case":
        changed = editing.read_column_as(project, edit["column"], match_case=bool(edit["matchCase"]))
    else:
        changed = editing.read_column_as(
            project, edit["column"], kind=edit["kind"] if edit["kind"] in KINDS else None
        )
    current.edit(changed, work)
    work.is_target_open |= action == "removeColumn" and changed.target != project.target
    return None


def _change_point(current: Visitor, work: Work, edit: Edit) -> None:
    """A pattern stays one, so that the next click works too."""
    if work.origin == "pattern":
        work.edit((with_point if edit["do"] == "addPoint" else without_point)(work.project, edit["point"]))
        work.origin = "pattern"
        if work is current.work:
            current.open(work)  # a borrowed pattern is now theirs


def _write(current: Visitor, work: Work, row: int, column: int, block: list[list[str]]) -> None:
    """Row −1 is the header."""
    project, t = work.project, current.t
    starts_afresh = row <= 0 and column == 0 and len(block) > 1 and project.table.frame.isna().all(axis=None)
    if starts_afresh and (pasted := _with_header(block, is_on_header=row < 0)) and pasted.reading:
        current.edit(project_from_reading(pasted.reading, fresh_settings(project.settings)), work)
        work.upload, work.is_target_open = pasted, True
        return
    if row < 0:
        project, row, block = editing.rename_columns(project, column, block[0], t), 0, block[1:]
    current.edit(editing.write_cells(project, row, column, block, t), work)


def _with_header(block: list[list[str]], is_on_header: bool) -> Upload | None:
    """The block as a pasted file, if its first line plainly names its columns."""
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
    # Over words that never repeat, a first line could as well be data.
    shows_it = any(
        table.kind(name) != "category" or table.frame[name].duplicated().any() for name in table.names
    )
    is_table = reading.assumed.header and len(table.names) > 1 and reading.assumed.separator != "spaces"
    return Upload("", content, options, reading) if is_table and (shows_it or is_on_header) else None
