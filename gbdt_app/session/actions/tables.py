"""Choosing among the tables, and saying what to predict and for which row."""

from dataclasses import replace

from gbdt_app.project import Cell, editing, read_moment
from gbdt_app.project.examples import example, opening_example
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.state import Session
from gbdt_app.session.table_list import MOST_REMOVED
from gbdt_app.tables.new_values import column_like
from gbdt_app.tables.notation.times import read_time
from gbdt_engine import InputError


def open_example(session: Session, name: str, is_fresh: bool = False) -> None:
    """Opens an example as the reader left it or, with `is_fresh`, as the gallery has it."""
    left = (table for table in session.tables.listed if table.origin == name and not is_fresh)
    session.open(next(left, None) or OpenTable(example(name), origin=name))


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
        open_example(session, opening_example(session.t.language))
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
    """Reads a cell of the new row as it was typed."""
    project = session.project
    if isinstance(cell, str):
        cell = cell.strip() or None
    if isinstance(cell, str) and project.table.kind(name) == "date":
        if (date := read_moment(cell)) is None:
            raise InputError("typed_date", value=cell)
        cell = date.isoformat()
    elif isinstance(cell, str) and project.table.kind(name) == "time":
        if (seconds := read_time(cell, bool(column_like(project.table, name, [cell]).in_minutes))) is None:
            raise InputError("typed_time", value=cell)
        cell = seconds
    elif isinstance(cell, str):
        known = project.table.distinct(name)
        spellings = {each.casefold(): each for each in known}
        cell = spellings.get(cell.casefold(), cell) if len(spellings) == len(known) else cell
    session.table.project = replace(project, new_row=tuple((dict(project.new_row) | {name: cell}).items()))
