"""Edits a project's table, and keeps its other choices in step. Rows and columns count from 0."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project import Project
from gbdt_app.project.roles import why_identifier
from gbdt_app.project.targets import affirmed_class, guess_target
from gbdt_app.tables import Column, Table, check_size
from gbdt_app.tables.cells import as_text, clean
from gbdt_app.tables.files.layout import unique_names
from gbdt_app.tables.notation.spelling import Spelling
from gbdt_app.tables.values import filled
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import label_text

Block = Sequence[Sequence[str]]


class Reshaping(NamedTuple):
    """Says where rows and columns are added. A negative count removes them."""

    row: int
    rows: int
    column: int
    columns: int


def reshaping(before: Table, after: Table) -> Reshaping:
    """Lets the editor show an undo at once, so that typing lands in the row that the reader sees."""
    row = min(len(before), len(after))
    if len(before) != len(after):
        old = {column.name: column.cells for column in before.columns}
        for column in after.columns:
            if column.name in old:
                row = _common_start(old[column.name][:row], column.cells)
    column_at = _common_start(before.names, after.names)
    return Reshaping(row, len(after) - len(before), column_at, len(after.names) - len(before.names))


def _common_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


def with_table(project: Project, table: Table) -> Project:
    """Choices that name something gone are dropped, except forced splits, which are reported instead."""
    edited = replace(
        project,
        table=table,
        left_out=tuple(name for name in project.left_out if name in table.names),
        new_row=tuple((name, cell) for name, cell in project.new_row if name in table.names),
    )
    if project.target not in table.names:
        return edited.with_target(guess_target(table, edited.left_out))
    positive, guessed = project.settings.positive_class, affirmed_class(project.table, project.target)
    is_gone = positive is not None and label_text(positive) not in _target_labels(edited)
    # Unless the reader has chosen a positive class, it follows the labels as they are typed.
    if is_gone or positive == guessed:
        return edited.with_settings(positive_class=affirmed_class(table, project.target))
    return edited


def _target_labels(project: Project) -> list[str]:
    return [label_text(label) for label in dict.fromkeys(filled(project.target_column).tolist())]


def blank_names(t: Translator) -> list[str]:
    return [t(f"blank_table.{column}") for column in ("number", "group", "target")]


def blank_project(settings: Settings, t: Translator) -> Project:
    names = blank_names(t)
    return Project(Table.read([Column(name, ()) for name in names]), names[-1], settings)


def is_unnamed(name: str) -> bool:
    """Tells whether a column still has the name that the app gave it, in any language."""
    number = "".join(filter(str.isdecimal, name))
    return any(
        name in (*blank_names(t), t("blank_table.column", number=number)) for t in map(Translator, LANGUAGES)
    )


def with_target_kept_last(before: Project, after: Project, t: Translator) -> Project:
    """Keeps the target last while a new table is widened by typing, as the reader has yet to reach it."""
    width, names = len(before.table.names), after.table.names
    if len(before.table) > 1 or len(names) == width or before.target != before.table.names[-1]:
        return after
    spare = t("blank_table.column", number=width)
    if is_unnamed(after.target) and is_unnamed(names[-1]) and spare not in names:
        after = rename_columns(after, width - 1, [spare, *names[width:-1], after.target], t)
    return after.with_target(after.table.names[-1])


def names_from_first_row(project: Project, t: Translator) -> Project:
    typed = [" ".join(as_text(column.cells[0]).split()) or column.name for column in project.table.columns]
    return splice_rows(rename_columns(project, 0, unique_names(typed)[0], t), 0, 1, 0)


def _with_columns(project: Project, columns: Sequence[Column]) -> Project:
    return with_table(project, Table.read(columns, project.table.spelling))


def with_spelling(project: Project, spelling: Spelling) -> Project:
    return with_table(project, Table.read(project.table.columns, spelling))


def write_cells(project: Project, top: int, left: int, block: Block, t: Translator) -> Project:
    """Writes a block of cells. The table grows to hold every cell that is not empty."""
    lines = [[clean(cell).strip() for cell in line] for line in block]
    written = [
        (top + down, left + across)
        for down, line in enumerate(lines)
        for across, cell in enumerate(line)
        if cell
    ]
    height = max([len(project.table), *(row + 1 for row, _ in written)])
    width = max([len(project.table.names), *(column + 1 for _, column in written)])
    check_size(height, width)
    columns = list(project.table.columns)
    while len(columns) < width:
        columns.append(_new_column(columns, t))
    for place, column in enumerate(columns):
        cells = [*column.cells, *[""] * (height - len(column.cells))]
        for row, line in enumerate(lines[: max(0, height - top)], top):
            if 0 <= place - left < len(line):
                cells[row] = line[place - left]
        if tuple(cells) != column.cells:
            columns[place] = replace(column, cells=tuple(cells))
    return project if tuple(columns) == project.table.columns else _with_columns(project, columns)


def splice_rows(project: Project, at: int, removed: int, added: int, copy_of: int | None = None) -> Project:
    """The added rows are blank, unless they are a `copy_of` another row."""
    check_size(len(project.table) + added - removed, len(project.table.names))
    columns = []
    for each in project.table.columns:
        new = ("" if copy_of is None else each.cells[copy_of],) * added
        columns.append(replace(each, cells=each.cells[:at] + new + each.cells[at + removed :]))
    return _with_columns(project, columns)


def _new_column(columns: Sequence[Column], t: Translator) -> Column:
    taken = {column.name for column in columns}
    names = (t("blank_table.column", number=number) for number in count(len(columns) + 1))
    return Column(next(name for name in names if name not in taken), ("",) * len(columns[0].cells))


def add_column(project: Project, at: int, t: Translator) -> Project:
    columns = project.table.columns
    check_size(len(project.table), len(columns) + 1)
    return _with_columns(project, [*columns[:at], _new_column(columns, t), *columns[at:]])


def remove_column(project: Project, at: int) -> Project:
    columns = project.table.columns
    if len(columns) == 1:
        raise InputError("last_column")
    return _with_columns(project, columns[:at] + columns[at + 1 :])


def read_column_as(project: Project, at: int, **rules: Any) -> Project:
    """Sets `kind` or `match_case`. The cells stay as they were typed."""
    columns, name = project.table.columns, project.table.names[at]
    edited = _with_columns(project, [*columns[:at], replace(columns[at], **rules), *columns[at + 1 :]])
    # 3 kg and 4.5 kg start left out as text that never repeats. Read as numbers, they are worth using.
    if (
        name in edited.left_out
        and why_identifier(project.table, name)
        and not why_identifier(edited.table, name)
    ):
        return set_role(edited, at, "input")
    return edited


def set_role(project: Project, at: int, role: str) -> Project:
    name = project.table.names[at]
    if role == "target":
        return project if name == project.target else project.with_target(name)
    if name == project.target:
        raise InputError("target_needed", column=name)
    left_out = {*project.left_out, name} if role == "left_out" else set(project.left_out) - {name}
    return replace(project, left_out=tuple(each for each in project.table.names if each in left_out))


def rename_columns(project: Project, left: int, typed: Sequence[str], t: Translator) -> Project:
    """Renames the columns from position `left` on. Names past the last column add columns."""
    given = [" ".join(clean(name).split()) for name in typed]
    if not any(given):
        raise InputError("name_empty")
    columns = list(project.table.columns)
    check_size(len(project.table), left + len(given))
    while len(columns) < left + len(given):
        columns.append(_new_column(columns, t))
    new = {each.name: each.name for each in columns} | {
        columns[place].name: name for place, name in enumerate(given, left) if name
    }
    if repeated := next((name for name in given if [*new.values()].count(name) > 1), None):
        raise InputError("name_taken", column=repeated)
    columns = [
        each if new[each.name] == each.name else replace(each, name=new[each.name]) for each in columns
    ]
    if tuple(columns) == project.table.columns:
        return project
    return replace(
        project,
        table=Table.read(columns, project.table.spelling),
        target=new[project.target],
        left_out=tuple(new.get(name, name) for name in project.left_out),
        forced=tuple(replace(split, column=new.get(split.column, split.column)) for split in project.forced),
        new_row=tuple((new.get(name, name), cell) for name, cell in project.new_row),
    )
