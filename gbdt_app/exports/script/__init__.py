"""A Python script that fits the same table with scikit-learn or xgboost, and compares the predictions.

Users' text enters the templates only through `repr` or JSON, and never in a comment.
"""

import json
import textwrap
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.script.library import FLOAT32_SAFE, LibraryScript
from gbdt_app.lesson.chapters import method_class_in
from gbdt_engine import InputError
from gbdt_engine._inspect import Feature, Floats, Trace, label_text

MAX_ENCODED_CELLS = 50_000_000  # the script gives every category a column of its own
MOST_LITERAL_CELLS = 20_000  # Python needs about a kilobyte to compile each, so more go in as JSON
_LINE_WIDTH = 100


def check(request: ExportRequest) -> None:
    """Refuses a table that the library could not take."""
    data, limit = request.lesson.data, _script_class(request).largest_target
    width = sum(len(feature.categories) or 1 for feature in data.features)
    if len(data.observed) * width > MAX_ENCODED_CELLS:
        widest = max(data.features, key=lambda feature: len(feature.categories))
        raise InputError("script_too_many_categories", column=widest.name, count=len(widest.categories))
    if max(np.abs(data.observed).max(), np.abs(request.lesson.trace.start).max()) > limit:
        raise InputError("script_target_too_large", column=data.target, limit=limit)
    if request.lesson.settings.criterion == "error":
        raise InputError("no_script_for_least_error")
    if request.lesson.trace.stopped_by == "chance" and request.lesson.outline.round_count == 1:
        raise InputError("script_no_better_than_chance")


def write(request: ExportRequest) -> bytes:
    check(request)
    lesson, data, new_cells = request.lesson, request.lesson.data, request.project.new_cells()
    values = np.hstack([data.values, request.project.new_values(data)])
    library = _script_class(request)(lesson)
    fields = {
        "name": library.package,
        "start": lesson.settings.base_prediction,
        "rounds": lesson.outline.round_count,
        "label": lesson.target.classes[data.task.output_classes[0]].text if data.classes else "",
        "kinds": {feature.kind for feature in data.features},
        "has_blanks": np.isnan(values).any(),
        "has_huge_numbers": (np.abs(values) > FLOAT32_SAFE).any(),
        "as_json": values.size > MOST_LITERAL_CELLS,
        "caveats": library.caveats(values),
        "columns": [(feature.name, feature.kind) for feature in data.features],
        "classes": [*map(label_text, data.classes)],
        "held_out": set(data.row_numbers[lesson.trace.held_out].tolist()),
        "rows": _rows(lesson.trace, values, new_cells),
    }
    template = _TEMPLATES.get_template(library.template)
    return template.render(fields, t=request.t, data=data, settings=lesson.settings, library=library).encode()


def _script_class(request: ExportRequest) -> type[LibraryScript]:
    return method_class_in("script", request.lesson.settings.method, LibraryScript)


def _rows(trace: Trace, values: Floats, new_cells: dict[str, Any]) -> list[tuple[Any, ...]]:
    data = trace.data
    columns = [
        _cells(f, cells, new_cells[str(f.name)]) for f, cells in zip(data.features, values, strict=True)
    ]
    if data.classes:
        targets: list[Any] = [label_text(data.classes[code]) for code in data.class_of_row]
    else:
        targets = [_plain(number) for number in data.observed[:, 0].tolist()]
    predictions = trace.scoring.predictions(trace.ensemble.final_scores(values)).tolist()
    ours = [[float(f"{figure:.12g}") for figure in row] for row in predictions]
    numbers = [*data.row_numbers.tolist(), None]
    return list(zip(numbers, map(list, zip(*columns, strict=True)), [*targets, None], ours, strict=True))


def _cells(feature: Feature, cells: Floats, new_cell: Any) -> list[Any]:
    if feature.kind == "category":
        known = [feature.categories[int(code)] for code in cells[:-1]]
        return [*known, new_cell if new_cell and new_cell.strip() else None]
    write = _date if feature.kind == "date" else _plain
    return [None if np.isnan(number) else write(number) for number in cells.tolist()]


def _date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s")).removesuffix("T00:00:00")


def _plain(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e16 else number


def _listed(items: list[Any]) -> str:
    return "[\n" + "".join(f"    {item!r},\n" for item in items) + "]"


def _loaded(rows: list[Any]) -> str:
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows).replace("'", "\\u0027")
    return f"json.loads(r'''[\n{lines}\n]''')"


def _comment(text: str, indent: int = 0) -> str:
    start = " " * indent + "# "
    return textwrap.fill(text, _LINE_WIDTH, initial_indent=start, subsequent_indent=start)


_TEMPLATES = Environment(
    loader=PackageLoader("gbdt_app", ""),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters.update(repr=repr, comment=_comment, listed=_listed, loaded=_loaded)
