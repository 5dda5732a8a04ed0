"""A Python script that fits the same table with scikit-learn or xgboost, and compares the predictions.

`templates` holds its code, `models` the library's part and `caveats` the reasons for
a difference. Users' text enters it only through `repr` or JSON, and never in a comment.
"""

import json
import re
import textwrap
from string import Template
from typing import Any

import numpy as np

from gbdt_app.exports.script import templates
from gbdt_app.exports.script.caveats import FLOAT32_SAFE, caveats
from gbdt_app.exports.script.models import library_part
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import InputError
from gbdt_engine._inspect import Feature, Floats, Trace, label_text

MAX_ENCODED_CELLS = 50_000_000  # the script gives every category a column of its own

_MOST_LITERAL_CELLS = 20_000  # Python needs about a kilobyte to compile each, so more go in as JSON
_COMMENT = re.compile(r"^( *)# @(\w+)$", re.MULTILINE)
_LINE_WIDTH = 100


def python_script(project: Project, trace: Trace, t: Translator) -> str:
    """Raises InputError for a table that the library could not take."""
    data, is_xgboost = trace.data, trace.settings.method == "xgboost"
    check_table(trace)
    new_cells = project.new_cells()
    values = np.hstack([data.values, data.encode(project.frame_of(new_cells))])
    library = "xgboost" if is_xgboost else "scikit-learn"
    model = library_part(trace)
    code = templates.SCRIPT.replace("@encoders", _encoders(trace, values)).replace("@model", model.code)
    commented = _COMMENT.sub(lambda found: _comment(t(f"script.comment.{found[2]}"), found[1]), code)
    return Template(commented).substitute(
        model.fields,
        title=_comment(t("script.title", library=library)),
        install=_comment(t("script.install", command=f"pip install numpy {library}")),
        imports=model.imports,
        json_import="import json\n" if values.size > _MOST_LITERAL_CELLS else "",
        heading=repr(t(f"script.heading.{data.task.name}", target=data.target, label=_positive_label(trace))),
        row_heading=repr(t("script.row")),
        new_row=repr(t("script.new_row")),
        library=repr(library),
        largest_in_training=repr(t("script.largest_in_training")),
        largest_elsewhere=repr(t("script.largest_elsewhere")),
        caveats_heading=repr(t("script.caveats")),
        caveats=_listed([repr(caveat) for caveat in caveats(trace, values, t)]),
        columns=_listed([repr((feature.name, feature.kind)) for feature in data.features]),
        classes=repr([label_text(label) for label in data.classes]),
        held_out=repr(set(data.row_numbers[trace.held_out].tolist())),
        table=_table(trace, values, new_cells),
    )


def check_table(trace: Trace) -> None:
    data = trace.data
    if (
        len(data.observed) * sum(len(feature.categories) or 1 for feature in data.features)
        > MAX_ENCODED_CELLS
    ):
        widest = max(data.features, key=lambda feature: len(feature.categories))
        raise InputError("script_too_many_categories", column=widest.name, count=len(widest.categories))
    largest = max(np.abs(data.observed).max(), np.abs(trace.start).max())
    if trace.settings.method == "xgboost" and largest > FLOAT32_SAFE:
        raise InputError("script_target_too_large", column=data.target, limit=FLOAT32_SAFE)


def _positive_label(trace: Trace) -> str:
    return label_text(trace.data.classes[-1]) if trace.data.classes else ""


def _encoders(trace: Trace, values: Floats) -> str:
    """Only the lines that this table needs."""
    kinds = {feature.kind for feature in trace.data.features}
    needs_twins = trace.settings.method == "classic" and bool(np.isnan(values).any())
    parts = [
        (templates.CATEGORIES, "category" in kinds),
        (templates.DATES, "date" in kinds),
        (templates.NUMBERS, True),
        (templates.HUGE_NUMBERS, bool((np.abs(values) > FLOAT32_SAFE).any())),
        (templates.BLANK_NUMBERS, needs_twins),
    ]
    return "".join(code for code, is_needed in parts if is_needed).rstrip("\n")


def _table(trace: Trace, values: Floats, new_cells: dict[str, Any]) -> str:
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
    rows = list(zip(numbers, map(list, zip(*columns, strict=True)), [*targets, None], ours, strict=True))
    if values.size <= _MOST_LITERAL_CELLS:
        return _listed([repr(row) for row in rows])
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows).replace("'", "\\u0027")
    return f"json.loads(r'''[\n{lines}\n]''')"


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


def _listed(items: list[str]) -> str:
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"


def _comment(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _LINE_WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")
