"""A Jupyter notebook in which a student codes one round, and the engine checks each step.

Users' text enters only the notebook's code cells, through `repr`. The notebook calls only the public API.
"""

import json
import re
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales import Translator
from gbdt_engine import InputError
from gbdt_engine._inspect import Indices, label_text

MOST_ROWS, MOST_COLUMNS = 400, 200  # after one-hot encoding, since a student's search is brute force
_STAND_IN_RATE = 0.5  # replaces a learning rate of 1, which a student could forget and still pass
_CELL = re.compile(r"^# %% (\w+)\n", re.MULTILINE)
_TEMPLATES = Environment(loader=PackageLoader(__name__, ""), trim_blocks=True, undefined=StrictUndefined)
_TEMPLATES.filters.update(repr=repr)


def check(request: ExportRequest) -> None:
    data, cells = request.lesson.data, request.lesson.data.values[:, _rows(request.lesson)]
    distinct = [len(np.unique(own[~np.isnan(own)])) for own in cells]
    widths = [
        count if each.kind == "category" else 1 for each, count in zip(data.features, distinct, strict=True)
    ]
    if sum(widths) > MOST_COLUMNS:
        widest = data.features[int(np.argmax(widths))]
        raise InputError("lab_too_wide", column=widest.name, limit=MOST_COLUMNS)
    if max(distinct) < 2:
        raise InputError("lab_nothing_to_split")


def write(request: ExportRequest) -> bytes:
    check(request)
    lesson, t, rate = request.lesson, Translator(request.t.language), request.lesson.settings.learning_rate
    rows, data, count = _rows(lesson), lesson.data, lesson.rows.count
    fields = {
        "task": data.task.name,
        "columns": _columns(lesson, rows),
        "target": str(data.target),
        "classes": [*map(label_text, data.classes)],
        "rate": rate if rate < 1 else _STAND_IN_RATE,
        "leaves": lesson.settings.max_leaf_nodes,
        "sampled": t("lab.sampled", shown=len(rows), count=count) if len(rows) < count else "",
        "has_dates": any(feature.kind in ("date", "time") for feature in data.features),
    }
    source = _TEMPLATES.get_template("lab.jinja").render(fields, t=t, solved=request.solutions)
    _, *parts = _CELL.split(source)
    cells = [_cell(at, *each) for at, each in enumerate(zip(parts[::2], parts[1::2], strict=True))]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _cell(place: int, kind: str, source: str) -> dict[str, Any]:
    cell = {"id": f"cell-{place}", "source": source.strip()}
    if kind == "markdown":
        return cell | {"cell_type": "markdown", "metadata": {}}
    folded = {"jupyter": {"source_hidden": True}} if kind == "folded" else {}
    return cell | {"cell_type": "code", "metadata": folded, "execution_count": None, "outputs": []}


def _rows(lesson: Lesson) -> Indices:
    """Picks the rows that go into the notebook: an even spread, with a row of every class."""
    firsts = np.unique(lesson.data.class_of_row, return_index=True)[1]
    if lesson.rows.count <= MOST_ROWS:
        return np.arange(lesson.rows.count)
    return np.union1d(firsts, np.linspace(0, lesson.rows.count - 1, MOST_ROWS - len(firsts)).astype(np.intp))


def _columns(lesson: Lesson, rows: Indices) -> dict[str, list[Any]]:
    data, columns = lesson.data, dict[str, list[Any]]()
    for feature, cells in zip(data.features, data.values[:, rows], strict=True):
        if feature.kind == "category":
            columns[str(feature.name)] = [feature.categories[int(code)] for code in cells]
        else:
            numbers = cells / 86_400 if feature.kind == "date" else cells
            columns[str(feature.name)] = [None if np.isnan(each) else each for each in numbers.tolist()]
    labels = [label_text(data.classes[code]) for code in data.class_of_row[rows]] if data.classes else []
    return columns | {str(data.target): labels or data.observed[rows, 0].tolist()}
