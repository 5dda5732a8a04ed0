"""Validates a JSON document and makes a project of it. Nothing in the document is trusted."""

from datetime import datetime
from typing import Annotated, Any, Literal, NoReturn

from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, TypeAdapter, ValidationError

from gbdt_app.project import Cell, Project
from gbdt_app.project.examples import example
from gbdt_app.project.storage.schema import DEFAULT_SETTINGS, SITE_TABLE
from gbdt_app.tables.cells import excerpt
from gbdt_app.tables.column import Column
from gbdt_app.tables.notation.spelling import BLANKS, Spelling
from gbdt_app.tables.size import check_size
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, array_of, cells_of
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import DEFAULTS, ForcedSplit, Kind, Test

# With a least length, pydantic reads each text, and so refuses half of a surrogate pair.
_STRICT = ConfigDict(strict=True, allow_inf_nan=False, str_min_length=0)
_DATE = Field(pattern=r"^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?$")
_CELLS = {
    "number": list[float | None],
    "category": list[str | None],
    "date": list[Annotated[str, _DATE, AfterValidator(datetime.fromisoformat)] | None],
    "time": list[Annotated[float, Field(gt=-1e10, lt=1e10)] | None],
}


class _Part(BaseModel):
    # A misspelt key would otherwise give other numbers in silence.
    model_config = _STRICT | ConfigDict(extra="forbid")


class _StoredColumn(_Part):
    name: str
    kind: Kind
    values: list[Any]  # checked once their number is known to be within the limits
    typed: list[Any] | None = None
    kind_is_chosen: bool = False
    match_case: bool | None = None


class _Spelling(_Part):
    blanks: Annotated[list[str], Field(max_length=100)] = [*BLANKS]
    decimal: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    continental: bool = False


class _ForcedSplit(_Part):
    round: int = Field(ge=1)
    tree_class: str | None = Field(None, alias="class")
    path: str = Field(pattern="^[yn]*$")
    column: str
    test: Test
    value: Cell = None
    blank_is_yes: bool = False


class _Document(_Part):
    table: Any
    spelling: _Spelling = _Spelling()
    target: str
    left_out: Annotated[list[str], FailFast()] = []
    settings: dict[str, Any] = {}
    forced_splits: Annotated[list[_ForcedSplit], FailFast()] = []
    new_row: dict[str, Cell] = {}


def project_from(written: Any, site_table: Table | None = None) -> Project:
    document = _read(_Document, written)
    if site_table is not None and document.table == SITE_TABLE:
        table = site_table
    else:
        table = example(document.table).table if isinstance(document.table, str) else _table(document)
    if document.target not in table.names:
        raise InputError("project_unknown_target", column=excerpt(document.target))
    forced = tuple(ForcedSplit(**dict(split)) for split in document.forced_splits)
    settings, new_row = _settings(document.settings), tuple(document.new_row.items())
    return Project(table, document.target, settings, tuple(document.left_out), forced, new_row)


def _table(document: _Document) -> Table:
    written, known = document.table, []
    columns: dict[str, ValueArray] = {}
    for at, column in enumerate(_read(Annotated[list[_StoredColumn], FailFast()], written, "table")):
        check_size(len(column.values), len(written))
        if column.name in columns:
            raise InputError("project_repeated_column", column=excerpt(column.name))
        if len(column.values) != len(next(iter(columns.values()), column.values)):
            raise InputError("project_ragged_column", column=excerpt(column.name))
        cells = _read(Annotated[_CELLS[column.kind], FailFast()], column.values, "table", at, "values")
        columns[column.name] = array_of(cells, column.kind)
        if column.typed is not None or column.kind_is_chosen or column.match_case is not None:
            known.append(_as_typed(column, columns[column.name], at))
    stored = document.spelling
    spelling = Spelling(tuple(stored.blanks), stored.decimal, stored.date_order, stored.continental)
    return Table(columns, known, spelling)


def _as_typed(column: _StoredColumn, values: ValueArray, at: int) -> Column:
    cells = cells_of(values)
    if column.typed is not None:
        if len(column.typed) != len(cells):
            raise InputError("project_ragged_column", column=excerpt(column.name))
        typed = _read(Annotated[list[Cell], FailFast()], column.typed, "table", at, "typed")
        cells = [plain if own is None else own for plain, own in zip(cells, typed, strict=True)]
    return Column(
        column.name, tuple(cells), column.kind if column.kind_is_chosen else None, column.match_case
    )


def _settings(written: dict[str, Any]) -> Settings:
    if unknown := [name for name in written if name not in DEFAULTS]:
        _refuse("settings", unknown[0])
    # Settings checks every field but this one.
    _read(bool | Cell, written.get("positive_class"), "settings", "positive_class")
    try:
        return Settings(**DEFAULT_SETTINGS | written)
    except InputError as error:
        _refuse("settings", error.details.get("name", "n_iter_no_change"))


def _read(shape: Any, written: Any, *place: str | int) -> Any:
    try:
        return TypeAdapter(tuple[shape], config=_STRICT).validate_python((written,))[0]
    except ValidationError as error:
        # An unknown key comes first, since it is most likely the missing one misspelt.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        unreadable_key = ["\ufffd"] if fault["type"] == "string_unicode" else []
        _refuse(*place, *fault["loc"][1:], *unreadable_key)


def _refuse(part: str | int = "", *inside: str | int) -> NoReturn:
    """Raises an InputError that names the faulty part down to its key, such as table[2].kind."""
    depth = {"table": 2, "forced_splits": 2, "settings": 1, "spelling": 1}.get(str(part), 0)
    steps = (f"[{step}]" if isinstance(step, int) else f".{excerpt(step)}" for step in inside[:depth])
    place = excerpt(str(part)) + "".join(steps)
    raise InputError("project_bad_part", place=place) if place else InputError("project_damaged")
