"""What the stage needs to edit a table in place: where its columns are, and its cells as they were typed."""

from typing import Any

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.project import Project
from gbdt_app.render.scenes.table import page_rows
from gbdt_app.tables import Table
from gbdt_app.tables.cells import as_text
from gbdt_app.tables.values import array_of, cells_of
from gbdt_engine._inspect import Indices, label_text

_MOST_CHOICES = 8  # a column with more categories than this is typed


def add_typed_cells(lesson: Lesson, project: Project, kind: str, part: Any, arguments: list[str]) -> None:
    """The lists have an entry for each feature, and then one for the target."""
    table, names = project.table, [*project.features, project.target]
    if kind == "manifest":
        categories = [*(feature.categories for feature in lesson.data.features), lesson.data.classes]
        choices = [[label_text(each) for each in own if each is not None] for own in categories]
        part["editing"] = {
            "height": len(table),
            "columns": [table.names.index(name) for name in names],
            "choices": [own if len(own) <= _MOST_CHOICES else [] for own in choices],
        }
    elif kind == "cells":
        rows = lesson.data.row_numbers[page_rows(lesson, arguments[0])] - 1
        for row, *typed in zip(part, *(_typed(table, name, rows) for name in names), strict=True):
            shown = [*row["cells"], row["target"]]
            row["typed"] = {at: text for at, text in enumerate(typed) if text != shown[at]}
    else:
        cells = (array_of([cell], table.kind(name)) for name, cell in project.new_cells().items())
        part["newRow"]["typed"] = [as_text(cells_of(cell)[0]) for cell in cells]


def _typed(table: Table, name: str, rows: Indices) -> list[str]:
    cells = (
        [table.known[name].cells[row] for row in rows]
        if name in table.known
        else cells_of(table.values[name][rows])
    )
    return [*map(as_text, cells)]
