"""Carries out the editor's edits, each once and in the order typed. `editor/types.d.ts` has their shapes."""

from typing import Any

from gbdt_app.project import editing
from gbdt_app.tables import KINDS
from gbdt_app.tables.header import starts_with_names
from gbdt_app.ui.reading import fresh_settings
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work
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
    if action == "rows":
        changed = editing.splice_rows(project, edit["row"], edit["removed"], edit["added"])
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


def _write(current: Visitor, work: Work, row: int, column: int, block: list[list[str]]) -> None:
    """Row −1 is the header."""
    project, t = work.project, current.t
    if len(project.table) == column == 0 and len(block) > 1 and (row < 0 or starts_with_names(block)):
        current.edit(editing.project_from_block(block, fresh_settings(project.settings), t), work)
        work.is_target_open = True
        return
    if row < 0:
        project, row, block = editing.rename_columns(project, column, block[0], t), 0, block[1:]
    current.edit(editing.write_cells(project, row, column, block, t), work)
