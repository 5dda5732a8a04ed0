"""Taking in a file: the uploader, and an override for everything that the reader assumed."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gbdt_app.lesson.blocks import Text
from gbdt_app.project import Project, costs
from gbdt_app.project.editing import with_table
from gbdt_app.project.opening import project_in
from gbdt_app.tables import BLANKS, ENCODINGS, SEPARATORS, NewRows, Reading, ReadOptions
from gbdt_app.tables.options import GUESS
from gbdt_app.tables.spelling import DATE_ORDERS, DECIMAL_MARKS
from gbdt_app.ui import display, waiting
from gbdt_app.ui.controls import as_typed, bound, guarded, row
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.waiting import Task
from gbdt_app.ui.work import Upload, Work
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import Note

_NOT_SET = ""
_OF_TEXT = ("encoding", "separator")
LAYOUT: tuple[str, ...] = ("sheet", *_OF_TEXT, "header", "skip_rows")
SPELLING = ("decimal", "date_order", "blanks")
# The refusals that another way of reading can overcome, and the options that may do it.
REMEDIES: dict[str, tuple[str, ...]] = {
    "wrong_encoding": ("encoding",),
    **dict.fromkeys(("prose", "no_columns", "cell_too_long"), ("separator",)),
    **dict.fromkeys(("too_many_values", "unclosed_quote"), (*_OF_TEXT, "skip_rows")),
    **dict.fromkeys(("header_only", "all_rows_skipped"), ("header", "skip_rows")),
}


def uploader(name: str, label: str, take: Callable[[str, bytes], object], **details: Any) -> None:
    """Empties itself after each file, so that the same file can be sent again."""
    choices = visitor().choices
    count = choices.get(f"count-{name}", 0)
    key = f"{name}-{count}"

    def on_change() -> None:
        # A browser that is behind names the file again, after it was taken and deleted.
        if isinstance(file := st.session_state[key], UploadedFile):
            choices[f"count-{name}"] = count + 1
            if context := get_script_run_ctx():  # or Streamlit would keep it until the visitor has gone
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            take(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=guarded(on_change), **details)


def open_file(
    current: Visitor, name: str, content: bytes, options: ReadOptions = GUESS, announces: bool = False
) -> None:
    """A table or a project joins the visitor's list. A refusal is kept, to be shown until it is dismissed."""
    upload, t = Upload(name, content, options, None), current.t

    def finish(opened: Callable[[], tuple[Project, Reading | None]]) -> None:
        try:
            project, reading = opened()
            is_guess = reading is not None and (project.target, "target") not in reading.roles
            kept = upload._replace(reading=reading) if reading else None
            title = f"{name} · {options.sheet}" if options.sheet else name or t("shelf.pasted")
            current.open(Work(project, title, "", kept, is_guess))
        except InputError as error:
            failed = upload if error.code in REMEDIES else upload._replace(content=b"")
            current.failed_upload = (failed, copy(error))
        else:
            current.messages += [Note("opened", name=name)] * announces

    work = partial(project_in, content, name, options, fresh_settings(current.project.settings))
    waiting.then(current, Task(work, costs.of_reading(content), "read"), finish, of_project=False)


def read_again(current: Visitor, options: ReadOptions) -> None:
    """The open table's file, another way."""
    work, old = current.work, current.project
    assert work.upload is not None
    if options.sheet and options.sheet != _sheet_of(work):
        _open_sheet(current, work.upload, options.sheet)
        return
    spelling = {name: getattr(old.table.spelling, name) for name in SPELLING}
    upload = work.upload._replace(options=replace(options, **spelling))

    def finish(opened: Callable[[], tuple[Project, Reading | None]]) -> None:
        project, reading = opened()
        is_alike = old.table.names == project.table.names
        current.edit(with_table(old, project.table) if is_alike else project)
        work.upload, work.is_target_open = (
            upload._replace(reading=reading),
            work.is_target_open or not is_alike,
        )
        current.failed_upload, current.edit_refusals = None, {}

    read = partial(project_in, upload.content, upload.name, upload.options, fresh_settings(old.settings))
    waiting.then(current, Task(read, costs.of_reading(upload.content), "read"), finish)


def _sheet_of(work: Work) -> str | None:
    return work.upload.reading.assumed.sheet if work.upload and work.upload.reading else None


def _open_sheet(current: Visitor, upload: Upload, sheet: str) -> None:
    """Each sheet of a workbook is a table of its own, with its own edits and its own way of being read."""
    for work in current.shelf:
        if work.upload and work.upload.content is upload.content and _sheet_of(work) == sheet:
            return current.open(work)
    return open_file(current, upload.name, upload.content, ReadOptions(sheet=sheet))


def refusal(current: Visitor) -> None:
    """Why the last file could not be opened, with the controls that could change that."""
    t = current.t
    if current.failed_upload is None:
        return
    upload, error = current.failed_upload
    with row(vertical_alignment="center", wrap=False):
        said = [t("data.failed_upload", name=upload.name or t("shelf.pasted")), t.explain(error)]
        display.show([Text(t.sentences(said), "warning")])
        st.button(t("data.dismiss"), "dismiss", on_click=lambda: setattr(current, "failed_upload", None))
    retry = partial(open_file, current, upload.name, upload.content)
    option_controls("failed", upload.options, None, retry, REMEDIES.get(error.code, ()))


def fresh_settings(old: Settings) -> Settings:
    """A new table keeps the three sliders and starts with exact arithmetic."""
    return Settings(
        learning_rate=old.learning_rate, max_leaf_nodes=old.max_leaf_nodes, n_estimators=old.n_estimators
    )


def assumptions(reading: Reading | NewRows) -> list[str]:
    """The main guesses, in a few words."""
    t, assumed = visitor().t, reading.assumed
    header = t("reading.with_header" if assumed.header else "reading.without_header")
    if assumed.encoding is None or assumed.separator is None:
        return [as_typed(assumed.sheet), header] if assumed.sheet else [header]
    return [assumed.encoding.upper(), t(f"reading.separator_{assumed.separator}"), header]


def option_controls(
    name: str,
    options: ReadOptions,
    reading: Reading | NewRows | None,
    change: Callable[[ReadOptions], object],
    fields: Sequence[str],
) -> None:
    """Shows what was assumed; changing one option leaves the others to be guessed again."""
    t, assumed = visitor().t, reading.assumed if reading else options

    def setter(field: str) -> Callable[[Any], object]:
        def set_to(value: Any) -> None:
            changes: dict[str, Any] = {field: None if value == _NOT_SET else value}
            if field == "sheet":  # another sheet has its own titles and header
                changes |= {"header": None, "skip_rows": None}
            change(replace(options, **changes))

        return set_to

    def choice(field: str, values: Sequence[Any], shown: Callable[[Any], str] | None = None) -> None:
        current = getattr(assumed, field)
        if field not in fields or (current is None and reading is not None and field != "decimal"):
            return
        guess = () if field == "sheet" else (_NOT_SET,)
        word = shown or (lambda value: t(f"reading.{field}_{value}".lower()))
        bound(
            st.selectbox,
            f"{name}-{field}",
            t(f"reading.{field}"),
            _NOT_SET if current is None else current,
            setter(field),
            options=list(dict.fromkeys([*guess, *values, *([] if current is None else [current])])),
            format_func=lambda value: t("reading.guess") if value == _NOT_SET else word(value),
            width=240 if field == "encoding" else 170,
        )

    if not fields:
        return
    with row():
        if reading and reading.sheets:
            choice("sheet", reading.sheets, str)
        choice(
            "encoding", ENCODINGS, lambda name: t(f"encoding.{name}") if name in ENCODINGS else name.upper()
        )
        choice("separator", SEPARATORS)
        choice("header", [True, False])
        if "skip_rows" in fields:
            label, skipped = t("reading.skip_rows"), assumed.skip_rows or 0
            bound(
                st.number_input, f"{name}-skip", label, skipped, setter("skip_rows"), min_value=0, width=170
            )
        choice("decimal", DECIMAL_MARKS)
        choice("date_order", DATE_ORDERS)
        if "blanks" in fields:
            blanks = list(BLANKS if assumed.blanks is None else assumed.blanks)
            bound(
                st.multiselect,
                f"{name}-blanks",
                t("reading.blanks"),
                blanks,
                lambda words: setter("blanks")(tuple(words)),
                options=list(dict.fromkeys([*BLANKS, "None", "-", *blanks])),
                accept_new_options=True,
                max_selections=50,
                placeholder=t("word.none"),
            )
