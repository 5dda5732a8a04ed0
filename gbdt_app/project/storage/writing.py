"""Writes a project as a JSON document."""

import json
import math
from typing import Any

from gbdt_app.project import Project
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS
from gbdt_app.tables.cells import as_text
from gbdt_app.tables.notation.spelling import PLAIN
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import cells_of, values_of
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import DEFAULTS, ForcedSplit


def choices_of(project: Project) -> dict[str, Any]:
    """Returns the document's keys for everything but the table."""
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
    defaults = DEFAULTS | DEFAULT_SETTINGS
    return {name: value for name, value in vars(settings).items() if value != defaults[name]}


def table_of(table: Table, with_typing: bool = True) -> dict[str, Any]:
    """Returns the document's keys for the table."""
    columns = columns_of(table)
    if not with_typing:
        return {"table": columns}
    numeric = (column for name, column in table.known.items() if table.kind(name) == "number")
    has_commas = any("," in cell for column in numeric for cell in set(column.cells) if isinstance(cell, str))
    typings = [_typing(table, name, has_commas) for name in table.names]
    chosen = {name: value for name, value in vars(table.given_spelling).items() if value != vars(PLAIN)[name]}
    spelling = {"spelling": chosen} if any(typings) and chosen else {}
    return spelling | {"table": [column | typing for column, typing in zip(columns, typings, strict=True)]}


def columns_of(table: Table) -> list[dict[str, Any]]:
    return [{"name": name, "kind": table.kind(name), "values": _values(table, name)} for name in table.names]


def _typing(table: Table, name: str, has_commas: bool) -> dict[str, Any]:
    """Returns how a column was typed, where its values do not show that.

    Beside 1,200, a typed 1.5 settles the decimal mark, so with `has_commas` such a cell is written too.
    """
    if (column := table.known.get(name)) is None:
        return {}
    plain = cells_of(table.values[name])
    typed = [
        None
        if cell == own or (as_text(cell) == as_text(own) and not (has_commas and "." in str(cell)))
        else cell
        for cell, own in zip(column.cells, plain, strict=True)
    ]
    parts = {
        "typed": typed if typed.count(None) < len(typed) else None,
        "kind_is_chosen": column.kind and True,
        "match_case": column.match_case,
    }
    return {key: part for key, part in parts.items() if part is not None}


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
    values = values_of(table.values[name])
    if table.kind(name) == "date":
        return [value and value.isoformat().removesuffix("T00:00:00") for value in values]
    return [*map(_short, values)]


def _short(cell: Any) -> Any:
    """Turns 12.0 into 12. −0.0 stays as it is, or it would lose its sign."""
    if not (isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16):
        return cell
    return cell if cell == 0 and math.copysign(1, cell) < 0 else int(cell)
