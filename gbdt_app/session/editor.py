"""What the table editor is sent: the cells as typed, with what the model makes of each."""

from typing import Any

from gbdt_app.project.editing import blank_names, is_unnamed
from gbdt_app.session.actions import edits
from gbdt_app.session.state import Session
from gbdt_app.tables import KINDS, Column, limits
from gbdt_app.tables.cells import as_text
from gbdt_app.tables.column import Read


def editor_view(session: Session) -> dict[str, Any]:
    t, table, project = session.t, session.table, session.project
    columns, cells = [], {}
    for column in project.table.columns:
        name, read = column.name, project.table.typed.columns[column.name]
        has_kind = column.kind or any(cell != "" for cell in column.cells)
        role = "left_out" if name in project.left_out else "input"
        columns.append(
            {
                "token": read.token,
                "name": name,
                "isUnnamed": is_unnamed(name),
                "kind": project.table.kind(name) if has_kind else None,
                "isChosen": column.kind is not None,
                "matchCase": read.match_case,
                "role": "target" if name == project.target else role,
            }
        )
        if read.token not in session.browser.held_columns:
            cells[read.token] = _cells(column, read)
    return {
        "visit": session.browser.visit,
        "table": table.id,
        "applied": session.applied_edit,
        "columns": columns,
        "cells": cells,
        "done": [step.reshaping for step in table.done],
        "undone": [step.reshaping for step in table.undone],
        "blankNames": blank_names(t),
        "refusal": edits.refusals(session),
        "most": {"rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS},
        "words": t.section("editor") | {f"kind.{kind}": t(f"kind.{kind}") for kind in KINDS},
    }


def _cells(column: Column, read: Read) -> dict[str, Any]:
    return {
        "typed": [*map(as_text, column.cells)],
        "readAs": list(column.respelt(read).items()),
        "unread": [*map(as_text, read.unread)],
    }
