"""Choosing among the tables, and saying what to predict and for which row."""

from dataclasses import replace
from datetime import datetime
from typing import cast

from gbdt_app.project import Cell, Project, editing, read_moment
from gbdt_app.project.examples import example
from gbdt_app.session.open_table import SITE_LESSON, OpenTable
from gbdt_app.session.state import Session
from gbdt_app.session.table_list import MOST_REMOVED
from gbdt_app.tables import Column, Table
from gbdt_app.tables.cells import Cell as TypedCell
from gbdt_app.tables.cells import blank_spellings, clean, excerpt, fold
from gbdt_app.tables.new_values import column_like, on_the_tables_scale
from gbdt_app.tables.notation.spelling import DATE_ORDERS, DECIMAL_MARKS
from gbdt_app.tables.values import ValueArray, is_blank, values_of
from gbdt_engine import InputError

_COPIED = "copied-row"


def open_example(session: Session, name: str, is_fresh: bool = False) -> None:
    """Opens an example, or a site's lesson, as the reader left it or, with `is_fresh`, as it was made."""
    left = (table for table in session.tables.listed if table.origin == name and not is_fresh)
    project = (name == SITE_LESSON and session.host.site_lesson) or example(name)
    session.open(next(left, None) or OpenTable(project, origin=name))


def open_table(session: Session, id: str) -> None:
    """Opens a listed table, or brings back one that was removed."""
    tables = (*session.tables.listed, *session.tables.removed)
    if table := next((each for each in tables if each.id == id), None):
        session.open(table)


def remove_table(session: Session, id: str) -> None:
    tables = session.tables
    if (gone := tables.find(id)) is None:
        return
    tables.listed.remove(gone)
    if tables.own:
        session.open(tables.own[-1])
    else:
        open_example(session, session.opening)
    tables.removed = [gone, *tables.removed][:MOST_REMOVED]
    tables.trim_history(gone, session.host.on_free)


def rename_table(session: Session, id: str, name: str) -> None:
    if table := session.tables.find(id):
        session.tables.rename(table, name, session.t)


def set_target(session: Session, name: str | None) -> None:
    if name in (names := session.project.table.names):
        session.edit(editing.set_role(session.project, names.index(name), "target"))
        session.table.is_target_open = False


def set_new_cell(session: Session, name: str, cell: Cell) -> None:
    """Sets a cell of the new row. Text is read as the table reads that column's cells."""
    table = session.project.table
    if name not in table.names:
        raise InputError("unknown_column", column=name, columns=table.names)
    _set_new_cells(session, {name: _read_cell(table, name, cell) if isinstance(cell, str) else cell})


def copy_row(session: Session, row: int) -> None:
    """Fills the new row from the row that has this number in the table."""
    count = len(session.project.table)
    if not 1 <= row <= count:
        raise InputError("no_row_to_copy", row=row, count=count)
    _set_new_cells(session, _cells_of_row(session.project, row))
    session.choices[_COPIED] = row
    # A click that is already on its way repeats the old cells, and a jump marks those as out of date.
    session.go(session.table.place)


def copied_row(session: Session) -> int | None:
    """Returns the number of the row that was copied, for as long as the new row has the same cells."""
    project, row = session.project, session.choices.get(_COPIED)
    is_same = row and row <= len(project.table) and _cells_of_row(project, row) == project.new_cells()
    return row if is_same else None


def _set_new_cells(session: Session, cells: dict[str, Cell]) -> None:
    project = session.project
    session.table.project = replace(project, new_row=tuple((dict(project.new_row) | cells).items()))


def _cells_of_row(project: Project, row: int) -> dict[str, Cell]:
    return {name: _cell_at(project.table.values[name], row - 1) for name in project.features}


def _cell_at(values: ValueArray, index: int) -> Cell:
    [value] = values_of(values[[index]])
    return value.isoformat() if isinstance(value, datetime) else cast(Cell, value)


def _read_cell(table: Table, name: str, typed: str) -> Cell:
    kind, text, blanks = table.kind(name), clean(typed).strip(), blank_spellings(table.spelling.blanks)
    known: list[str] = table.distinct(name) if kind == "category" else []
    if typed in known:
        return typed
    if text in blanks:
        return None
    if kind == "category":
        spellings = {fold(each): each for each in known}
        return spellings.get(fold(text), text) if len(spellings) == len(known) else text
    if kind == "date" and (moment := read_moment(text)):
        return moment.isoformat()

    own, new = table.columns[table.names.index(name)], column_like(table, name, [text])
    readings = [_read_as(table, new, way) for way in _conventions(table, own, new, blanks)]
    if readings[0] is None or len(set(readings)) > 1:
        examples = (
            cell for cell, gap in zip(own.cells, is_blank(table.values[name]), strict=True) if not gap
        )
        example = excerpt(next(examples, "12"))
        raise InputError(f"typed_{kind}", column=name, value=excerpt(text), example=example)
    return readings[0]


def _conventions(table: Table, own: Column, new: Column, blanks: frozenset[TypedCell]) -> tuple[str, ...]:
    """Returns the column's decimal mark or date order, or both orders if nothing settles which it is."""
    chosen, overall = table.spelling.decimal, table.typed.decimal
    if new.kind == "date":
        chosen, overall = table.spelling.date_order, table.typed.date_order
    # As in the editor, the new cell decides only where the column's own cells could be read either way.
    votes = own.look(blanks).evidence[0] or new.look(blanks).evidence[0]
    settled = chosen or max(votes, key=lambda way: (votes[way], way == overall), default=overall)
    return (settled,) if settled else DATE_ORDERS if new.kind == "date" else DECIMAL_MARKS


def _read_as(table: Table, new: Column, convention: str) -> Cell:
    """Returns None if the cell cannot be read, or has a unit that is not the column's."""
    read = new.read(frozenset(), convention)
    values, notes = read.values, list(read.notes)
    if new.kind == "number":
        values, scale_notes = on_the_tables_scale(table, new, values)
        notes += scale_notes
    has_other_unit = any(
        note.code == "other_unit" or (note.code == "unit_dropped" and not new.unit) for note in notes
    )
    return None if has_other_unit else _cell_at(values, 0)
