"""Opening a file, and reading it another way."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Literal

from gbdt_app.project import Project, costs, editing
from gbdt_app.project.editing import with_table
from gbdt_app.project.opening import fresh_settings, project_in
from gbdt_app.session.host import Job
from gbdt_app.session.open_table import OpenTable, Upload
from gbdt_app.session.state import Session
from gbdt_app.tables import BLANKS, Reading, ReadOptions
from gbdt_app.tables.limits import MAX_FILE_BYTES
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

Options = Mapping[str, Any]  # the fields of a `ReadOptions`
# The file that could not be opened, the open table's, or the Predict page's.
WhichFile = Literal["failed", "read", "new-rows"]
NOT_SET = ""  # an option with this value is guessed
_TEXT_OPTIONS = ("encoding", "separator")
LAYOUT: tuple[str, ...] = ("sheet", *_TEXT_OPTIONS, "header", "skip_rows")
SPELLING = ("decimal", "date_order", "blanks")
# The refusals that another way of reading can overcome, and the options that may do it.
REMEDIES: dict[str, tuple[str, ...]] = {
    "wrong_encoding": ("encoding",),
    **dict.fromkeys(("prose", "no_columns", "cell_too_long"), ("separator",)),
    **dict.fromkeys(("too_many_values", "unclosed_quote"), (*_TEXT_OPTIONS, "skip_rows")),
    **dict.fromkeys(("header_only", "all_rows_skipped"), ("header", "skip_rows")),
}


def open_file(
    session: Session, name: str, content: bytes, options: Options | None = None, announces: bool = False
) -> None:
    """Adds a file's table or project to the list. A refusal is shown until it is dismissed."""
    chosen = _read_options(options)
    upload, t = Upload(name, content, chosen, None), session.t

    def finish(opened: Callable[[], tuple[Project, Reading | None]]) -> None:
        try:
            project, reading = opened()
            is_guess = reading is not None and (project.target, "target") not in reading.roles
            source = upload._replace(reading=reading) if reading else None
            title = f"{name} · {chosen.sheet}" if chosen.sheet else name or t("shelf.pasted")
            session.open(OpenTable(project, title, "", source, is_guess))
        except InputError as error:
            failed = upload if error.code in REMEDIES else upload._replace(content=b"")
            session.failed_upload = (failed, copy(error))
        else:
            if announces:
                session.messages.append(Note("opened", name=name))

    read = partial(project_in, content, name, chosen, fresh_settings(session.project.settings))
    session.run(Job(read, costs.of_reading(content), "read"), finish, is_for_project=False)


def read_again(session: Session, options: Options) -> None:
    """Reads the open table's file another way."""
    table, old, chosen = session.table, session.project, _read_options(options)
    assert table.upload is not None
    if chosen.sheet and chosen.sheet != _sheet_of(table):
        _open_sheet(session, table.upload, chosen.sheet)
        return
    spelling = {name: getattr(old.table.spelling, name) for name in SPELLING}
    upload = table.upload._replace(options=replace(chosen, **spelling))

    def finish(opened: Callable[[], tuple[Project, Reading | None]]) -> None:
        project, reading = opened()
        has_same_columns = old.table.names == project.table.names
        session.edit(with_table(old, project.table) if has_same_columns else project)
        table.upload = upload._replace(reading=reading)
        table.is_target_open |= not has_same_columns
        session.failed_upload, session.edit_refusals = None, {}

    read = partial(project_in, upload.content, upload.name, upload.options, fresh_settings(old.settings))
    session.run(Job(read, costs.of_reading(upload.content), "read"), finish)


def _sheet_of(table: OpenTable) -> str | None:
    return table.upload.reading.assumed.sheet if table.upload and table.upload.reading else None


def _open_sheet(session: Session, upload: Upload, sheet: str) -> None:
    """Each sheet of a workbook is a table of its own, with its own edits and its own way of being read."""
    for table in session.tables.listed:
        if table.upload and table.upload.content is upload.content and _sheet_of(table) == sheet:
            return session.open(table)
    return open_file(session, upload.name, upload.content, {"sheet": sheet})


def set_spelling(session: Session, options: Options) -> None:
    """Reads the cells as typed with another decimal mark, order of dates or words for a blank."""
    chosen, table = _read_options(options), session.project.table
    blanks = BLANKS if chosen.blanks is None else chosen.blanks
    spelling = replace(table.spelling, decimal=chosen.decimal, date_order=chosen.date_order, blanks=blanks)
    read = partial(editing.with_spelling, session.project, spelling)
    session.run(Job(read, costs.of_cells(table.cell_count), "read"), lambda result: session.edit(result()))


def open_new_rows(session: Session, name: str, content: bytes, options: Options | None = None) -> None:
    """The Predict page reads the file when it shows it, since the reading depends on the open table."""
    session.new_rows = Upload(name, content[: MAX_FILE_BYTES + 1], _read_options(options), None)


def set_read_option(session: Session, file: WhichFile, field: str, value: Any) -> None:
    """Reads a file again with one option changed."""
    changes = {field: None if value == NOT_SET else value}
    if field == "sheet":  # another sheet has its own titles and header
        changes |= {"header": None, "skip_rows": None}
    if file == "read" and field in SPELLING:
        spelling = session.project.table.spelling
        set_spelling(session, {name: getattr(spelling, name) for name in SPELLING} | changes)
    elif file == "read" and (upload := session.table.upload):
        read_again(session, asdict(upload.options) | changes)
    elif file == "new-rows" and (upload := session.new_rows):
        open_new_rows(session, upload.name, upload.content, asdict(upload.options) | changes)
    elif file == "failed" and session.failed_upload:
        upload, _ = session.failed_upload
        open_file(session, upload.name, upload.content, asdict(upload.options) | changes)


def _read_options(options: Options | None) -> ReadOptions:
    chosen = ReadOptions(**options or {})
    return chosen if chosen.blanks is None else replace(chosen, blanks=tuple(chosen.blanks))
