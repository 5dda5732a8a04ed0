"""A project as a JSON document."""

import json
import math
from typing import Any

import numpy as np

from gbdt_app.project import Project
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS
from gbdt_app.tables.table import Table
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import DEFAULTS, ForcedSplit


def choices_of(project: Project) -> dict[str, Any]:
    """Everything but the table."""
    if project.target not in project.table.names:
        raise InputError("project_unknown_target", column=project.target)
    return {
        "target": project.target,
        "left_out": list(project.left_out),
        "settings": {name: vars(project.settings)[name] for name in DEFAULT_SETTINGS}
        | changed_settings(project.settings),
        "forced_splits": [_forced_split(split) for split in project.forced],
        "new_row": {name: _short(cell) for name, cell in project.new_row},
    }


def changed_settings(settings: Settings) -> dict[str, Any]:
    """A setting added since version 1 is written only here, so files that do not use it stay as they were."""
    unsaid = DEFAULTS | DEFAULT_SETTINGS
    return {name: value for name, value in vars(settings).items() if value != unsaid[name]}


def columns_of(table: Table) -> list[dict[str, Any]]:
    return [{"name": name, "kind": table.kind(name), "values": _values(table, name)} for name in table.names]


def as_json(value: Any, indent: int | None = None) -> bytes:
    separators = (",", ": " if indent else ":")
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, separators=separators)
        return text.encode()
    except ValueError:  # an infinite number, or half of a surrogate pair
        raise InputError("project_not_plain") from None


def _forced_split(split: ForcedSplit) -> dict[str, Any]:
    return {
        "round": split.round,
        "class": split.tree_class,
        "path": split.path,
        "column": split.column,
        "test": split.test,
        "value": _short(split.value),
        "blank_is_yes": bool(split.blank_is_yes),
    }


def _values(table: Table, name: str) -> list[Any]:
    column = table.frame[name]
    if table.kind(name) == "date":
        cells = [text.removesuffix("T00:00:00") for text in np.datetime_as_string(column.to_numpy()).tolist()]
    else:
        cells = column.tolist()
    blanks = column.isna().tolist()
    return [None if blank else _short(cell) for cell, blank in zip(cells, blanks, strict=True)]


def _short(cell: Any) -> Any:
    """12, not 12.0. −0.0 stays as it is, or it would lose its sign."""
    if not (isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16):
        return cell
    return cell if cell == 0 and math.copysign(1, cell) < 0 else int(cell)
