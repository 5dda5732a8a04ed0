"""The editor's host: it sends the table as it was typed, with what the model makes of each cell."""

from typing import Any

import streamlit as st

from gbdt_app.locales import catalogue
from gbdt_app.project.editing import blank_names, is_unnamed
from gbdt_app.render import player
from gbdt_app.tables import KINDS, Column, limits
from gbdt_app.tables.cells import as_text
from gbdt_app.tables.column import Read
from gbdt_app.ui import edits
from gbdt_app.ui.state import Visitor


def show(current: Visitor) -> None:
    t, work, project = current.t, current.work, current.project
    columns, cells = [], {}
    for column in project.table.columns:
        name, read = column.name, project.table.typed.columns[column.name]
        columns.append(
            {
                "token": read.token,
                "name": name,
                "isUnnamed": is_unnamed(name),
                "kind": project.table.kind(name)
                if column.kind or any(cell != "" for cell in column.cells)
                else None,
                "isChosen": column.kind is not None,
                "matchCase": read.match_case,
                "role": "target"
                if name == project.target
                else "left_out"
                if name in project.left_out
                else "input",
            }
        )
        if read.token not in current.held_columns:
            cells[read.token] = _cells(column, read)
    words = {
        key.removeprefix("editor."): text
        for key, text in catalogue(t.language).items()
        if key.startswith("editor.")
    }
    delivery = {
        **{
            "visit": current.visit,
            "table": work.id,
            "applied": current.applied_edit,
            "columns": columns,
            "cells": cells,
        },
        "done": [step.reshaping for step in work.done],
        "undone": [step.reshaping for step in work.undone],
        "blankNames": blank_names(t),
        "refusal": edits.refusals(current),
        "most": {"rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS},
        "words": words | {f"kind.{kind}": t(f"kind.{kind}") for kind in KINDS},
        "entry": "editor.js",
        "sources": None if current.held_columns else player.editor_sources(),
    }
    st.components.v2.component("editor", js=player.loader(), isolate_styles=False)(
        key="editor", data=delivery
    )


def _cells(column: Column, read: Read) -> dict[str, Any]:
    return {
        "typed": [*map(as_text, column.cells)],
        "readAs": list(column.respelt(read).items()),
        "unread": [*map(as_text, read.unread)],
    }
