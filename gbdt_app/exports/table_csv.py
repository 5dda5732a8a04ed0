"""A CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

import pandas as pd

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.views.prediction import with_answers
from gbdt_app.tables.cells import FORMULA_START, as_text
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import cells_of
from gbdt_engine._inspect import Floats

_UNGUARDED = re.compile(rf"(^|;){FORMULA_START}")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. The index is not written."""
    output = io.StringIO()
    columns = [[name, *cells_of(column)] for name, column in frame.items()]
    csv.writer(output).writerows(map(_field, row) for row in zip(*columns, strict=True))
    return output.getvalue().encode("utf-8-sig", "replace")


def answers_csv(lesson: Lesson, frame: pd.DataFrame, scores: Floats, threshold: float) -> bytes:
    return to_csv(with_answers(lesson, frame, scores, threshold))


def typed_csv(table: Table) -> bytes:
    return to_csv(typed_frame(table))


def typed_frame(table: Table) -> pd.DataFrame:
    """The cells as typed, but for dates and decimal commas, which might be read another way next time."""
    cells = {}
    for column in table.columns:
        kind, unread = table.kind(column.name), table.typed.columns[column.name].unread
        is_respelt = kind == "date" or (kind == "number" and table.typed.decimal == "comma")
        pairs = zip(column.cells, cells_of(table.frame[column.name]), strict=True)
        cells[column.name] = [
            plain if is_respelt and typed not in unread else typed for typed, plain in pairs
        ]
    return pd.DataFrame(cells, dtype=object)


def _field(value: object) -> str:
    text = as_text(value) if isinstance(value, float) else str(value)
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _UNGUARDED.sub(r"\1'", text)
