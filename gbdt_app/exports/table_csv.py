"""A CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.views.prediction import with_answers
from gbdt_app.tables.cells import FORMULA_START, Cell, as_text
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import cells_of
from gbdt_engine._inspect import Floats

_UNGUARDED = re.compile(rf"(^|;){FORMULA_START}")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def to_csv(columns: Mapping[str, Sequence[object]]) -> bytes:
    """Writes UTF-8, with the byte-order mark that Excel needs."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_field, row) for row in (columns, *zip(*columns.values(), strict=True)))
    return output.getvalue().encode("utf-8-sig", "replace")


def values_csv(table: Table) -> bytes:
    return to_csv({name: cells_of(column) for name, column in table.values.items()})


def answers_csv(lesson: Lesson, rows: Table, scores: Floats, threshold: float) -> bytes:
    return values_csv(with_answers(lesson, rows, scores, threshold))


def typed_csv(table: Table) -> bytes:
    return to_csv(typed_cells(table))


def typed_cells(table: Table) -> dict[str, list[Cell]]:
    """Returns the cells as typed. Dates and decimal commas are normalised, lest they be misread next time."""
    cells = {}
    for column in table.columns:
        kind, unread = table.kind(column.name), table.typed.columns[column.name].unread
        is_respelt = kind == "date" or (kind == "number" and table.typed.decimal == "comma")
        pairs = zip(column.cells, cells_of(table.values[column.name]), strict=True)
        cells[column.name] = [
            plain if is_respelt and typed not in unread else typed for typed, plain in pairs
        ]
    return cells


def _field(value: object) -> str:
    text = as_text(value) if isinstance(value, float) else str(value)
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _UNGUARDED.sub(r"\1'", text)
