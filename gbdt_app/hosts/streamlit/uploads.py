"""The file uploader, and the controls that override each guess about how to read a file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.connection import act, connection, current_session
from gbdt_app.hosts.streamlit.controls import as_typed, bound, click, redrawing, row
from gbdt_app.lesson.blocks import Text
from gbdt_app.session.actions.files import REMEDIES
from gbdt_app.session.state import Session
from gbdt_app.tables import BLANKS, ENCODINGS, SEPARATORS, NewRows, Reading, ReadOptions
from gbdt_app.tables.notation.spelling import DATE_ORDERS, DECIMAL_MARKS

_NOT_SET = ""


def uploader(name: str, label: str, send: Callable[..., object], **details: Any) -> None:
    """Draws an uploader that empties itself after each file, so that the same file can be sent again."""
    widgets = connection().widgets
    count = widgets.get(f"count-{name}", 0)
    key = f"{name}-{count}"

    def on_change() -> None:
        # A browser that is behind names the file again, after it was taken and deleted.
        if isinstance(file := st.session_state[key], UploadedFile):
            widgets[f"count-{name}"] = count + 1
            if context := get_script_run_ctx():  # otherwise Streamlit keeps the file until the session ends
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            send(name=file.name, content=file.getvalue())

    st.file_uploader(label, key=key, on_change=redrawing(on_change), **details)


def refusal(session: Session) -> None:
    """Shows why the last file could not be opened, with the controls that could change that."""
    t = session.t
    if session.failed_upload is None:
        return
    upload, error = session.failed_upload
    with row(vertical_alignment="center", wrap=False):
        said = [t("data.failed_upload", name=upload.name or t("shelf.pasted")), t.explain(error)]
        display.show([Text(t.sentences(said), "warning")])
        st.button(t("data.dismiss"), "dismiss", on_click=click("dismiss", what="failed_upload"))
    retry = partial(act, "open_file", name=upload.name, content=upload.content)
    option_controls("failed", upload.options, None, retry, REMEDIES.get(error.code, ()))


def assumptions(reading: Reading | NewRows) -> list[str]:
    """Returns the main guesses about a file, each in a few words."""
    t, assumed = current_session().t, reading.assumed
    header = t("reading.with_header" if assumed.header else "reading.without_header")
    if assumed.encoding is None or assumed.separator is None:
        return [as_typed(assumed.sheet), header] if assumed.sheet else [header]
    return [assumed.encoding.upper(), t(f"reading.separator_{assumed.separator}"), header]


def option_controls(
    name: str,
    options: ReadOptions,
    reading: Reading | NewRows | None,
    send: Callable[..., object],
    fields: Sequence[str],
) -> None:
    """Shows what was assumed; changing one option leaves the others to be guessed again."""
    t, assumed = current_session().t, reading.assumed if reading else options

    def set_option(field: str, value: Any) -> None:
        changes: dict[str, Any] = {field: None if value == _NOT_SET else value}
        if field == "sheet":  # another sheet has its own titles and header
            changes |= {"header": None, "skip_rows": None}
        send(options=asdict(options) | changes)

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
            partial(set_option, field),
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
            change = partial(set_option, "skip_rows")
            bound(st.number_input, f"{name}-skip", label, skipped, change, min_value=0, width=170)
        choice("decimal", DECIMAL_MARKS)
        choice("date_order", DATE_ORDERS)
        if "blanks" in fields:
            blanks = list(BLANKS if assumed.blanks is None else assumed.blanks)
            bound(
                st.multiselect,
                f"{name}-blanks",
                t("reading.blanks"),
                blanks,
                lambda words: set_option("blanks", tuple(words)),
                options=list(dict.fromkeys([*BLANKS, "None", "-", *blanks])),
                accept_new_options=True,
                max_selections=50,
                placeholder=t("word.none"),
            )
