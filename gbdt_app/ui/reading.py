"""Taking in a file: the uploader, and an override for everything that the reader assumed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gbdt_app.project import storage
from gbdt_app.project.editing import with_table
from gbdt_app.project.opening import project_from
from gbdt_app.tables import BLANKS, ENCODINGS, SEPARATORS, Reading, ReadOptions, read_table
from gbdt_app.tables.options import DATE_ORDERS, DECIMAL_MARKS
from gbdt_app.ui.controls import as_typed, bound, guarded, row
from gbdt_app.ui.state import Upload, Visitor, visitor
from gbdt_engine import InputError, Settings

_NOT_SET = ""


def uploader(
    name: str, label: str, take: Callable[[str, bytes], object], megabytes: int = 40, **details: Any
) -> None:
    """Empties itself after each file, so that the same file can be sent again."""
    choices = visitor().choices
    count = choices.get(f"count-{name}", 0)
    key = f"{name}-{count}"

    def on_change() -> None:
        if (file := st.session_state[key]) is not None:
            choices[f"count-{name}"] = count + 1
            take(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=guarded(on_change), max_upload_size=megabytes, **details)


def open_file(current: Visitor, name: str, content: bytes, options: ReadOptions | None = None) -> None:
    """A table or a project. With `options`, the same file is being read again another way."""
    if storage.looks_like_project(content):
        current.open(storage.from_file(content))
        return
    try:
        reading = read_table(content, name, options or ReadOptions())
    except InputError:
        current.failed_upload = Upload(name, content, options or ReadOptions(), None)
        raise
    old = current.project
    is_same_file = current.upload is not None and current.upload.content is content
    if is_same_file and old.table.names == reading.table.names:
        project = with_table(old, reading.table)
    else:
        project = project_from(reading.table, fresh_settings(old.settings))
    current.open(project, Upload(name, content, options or ReadOptions(), reading))


def fresh_settings(old: Settings) -> Settings:
    """A new table keeps the three sliders and starts with exact arithmetic."""
    return Settings(
        learning_rate=old.learning_rate, max_leaf_nodes=old.max_leaf_nodes, n_estimators=old.n_estimators
    )


def assumptions(reading: Reading) -> list[str]:
    """The main guesses, in a few words."""
    t, assumed = visitor().t, reading.assumed
    header = t("reading.with_header" if assumed.header else "reading.without_header")
    if assumed.encoding is None or assumed.separator is None:
        return [as_typed(assumed.sheet), header] if assumed.sheet else [header]
    return [assumed.encoding.upper(), t(f"reading.separator_{assumed.separator}"), header]


def option_controls(
    name: str, options: ReadOptions, reading: Reading | None, change: Callable[[ReadOptions], object]
) -> None:
    """Shows what was assumed; changing one option leaves the others to be guessed again."""
    t, assumed = visitor().t, reading.assumed if reading else options

    def setter(field: str) -> Callable[[Any], object]:
        def set_to(value: Any) -> None:
            changes: dict[str, Any] = {field: None if value == _NOT_SET else value}
            change(replace(options, **changes))

        return set_to

    def choice(field: str, values: Sequence[Any], shown: Callable[[Any], str] | None = None) -> None:
        current = getattr(assumed, field)
        if current is None and reading is not None and field != "decimal":
            return
        word = shown or (lambda value: t(f"reading.{field}_{value}".lower()))
        bound(
            st.selectbox,
            f"{name}-{field}",
            t(f"reading.{field}"),
            _NOT_SET if current is None else current,
            setter(field),
            options=list(dict.fromkeys([_NOT_SET, *values, *([] if current is None else [current])])),
            format_func=lambda value: t("reading.guess") if value == _NOT_SET else word(value),
            width=170,
        )

    with row():
        if reading and reading.sheets:
            choice("sheet", reading.sheets, str)
        choice("encoding", ENCODINGS, str.upper)
        choice("separator", SEPARATORS)
        choice("header", [True, False])
        bound(
            st.number_input,
            f"{name}-skip",
            t("reading.skip_rows"),
            assumed.skip_rows or 0,
            setter("skip_rows"),
            min_value=0,
            width=170,
        )
        choice("decimal", DECIMAL_MARKS)
        choice("date_order", DATE_ORDERS)
    blanks = list(BLANKS if assumed.blanks is None else assumed.blanks)
    bound(
        st.multiselect,
        f"{name}-blanks",
        t("reading.blanks"),
        blanks,
        lambda words: setter("blanks")(tuple(words)),
        options=list(dict.fromkeys([*BLANKS, "None", "-", *blanks])),
        accept_new_options=True,
        placeholder=t("word.none"),
    )
