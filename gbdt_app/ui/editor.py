"""Editing the table in place: cells, rows and columns."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gbdt_app.project import editing
from gbdt_app.tables import KINDS, Kind, Table, convert_column, tidy
from gbdt_app.tables.export import date_text
from gbdt_app.ui import display
from gbdt_app.ui.controls import bound, guarded, pick, row
from gbdt_app.ui.reading import open_file
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError

_VISIBLE_ROWS = 8


@dataclass
class _Sheet:
    """Streamlit reports all edits against `base`, and forgets them if any argument of the editor changes."""

    version: int
    base: Table
    columns: dict[str, Any]
    shows: Table | None  # base plus the edits so far; None to start afresh

    @property
    def key(self) -> str:
        return f"editor-{self.version}"


def cells(current: Visitor) -> None:
    table, sheet = current.project.table, current.choices.get("sheet")
    # Made-up ids, because Streamlit gives some column names a meaning.
    columns = {f"c{place}": _column(current, name) for place, name in enumerate(table.names)}
    if sheet is None or (sheet.shows, sheet.columns) != (table, columns) or sheet.key not in st.session_state:
        sheet = current.choices["sheet"] = _Sheet(sheet.version + 1 if sheet else 0, table, columns, table)
    frame = _editable(sheet.base).set_axis(list(columns), axis=1)
    st.data_editor(
        frame.set_axis(pd.RangeIndex(1, len(frame) + 1)),
        key=sheet.key,
        num_rows="dynamic",
        hide_index=False,
        column_config={"_index": st.column_config.NumberColumn("", disabled=True, width=50)} | columns,
        on_change=guarded(_apply_edits, current, sheet),
        height=35 * (min(len(sheet.base) + 1, _VISIBLE_ROWS) + 2) + 3,
        placeholder="",
    )


def _editable(table: Table) -> pd.DataFrame:
    frame = table.frame.copy()
    for name in table.names:
        if table.kind(name) == "date":
            frame[name] = frame[name].map(date_text, na_action="ignore").astype("str")
    return frame


def _column(current: Visitor, name: str) -> Any:
    project, t = current.project, current.t
    role = (
        "data.target_header"
        if name == project.target
        else "data.left_out_header"
        if name in project.left_out
        else None
    )
    label = t(role, column=name) if role else name
    if project.table.kind(name) == "number":
        return st.column_config.NumberColumn(label, format="plain")
    return st.column_config.TextColumn(label)


def _apply_edits(current: Visitor, sheet: _Sheet) -> None:
    edits, base, sheet.shows = st.session_state[sheet.key], sheet.base, None
    added = dict(enumerate(edits["added_rows"], len(base)))
    frame = _editable(base).astype(object).reindex(range(len(base) + len(added)))
    for place, changes in (edits["edited_rows"] | added).items():
        for column, value in changes.items():
            if column != "_index":
                frame.iloc[int(place), int(column.removeprefix("c"))] = value
    frame = frame.drop(index=edits["deleted_rows"])
    table = tidy(frame, {name: base.kind(name) for name in base.names})
    for name in base.names:
        typed = (
            frame[name].fillna("").astype(str).str.strip().to_numpy() if base.kind(name) == "date" else None
        )
        if typed is not None and (lost := (typed != "") & table.frame[name].isna().to_numpy()).any():
            raise InputError(
                "not_a_date", column=name, row=int(lost.argmax()) + 1, value=typed[lost.argmax()]
            )
    current.edit(editing.with_table(current.project, table))
    # After a deletion the row numbers have shifted, so the sheet starts afresh.
    sheet.shows = None if edits["deleted_rows"] else current.project.table


def kinds_in_words(current: Visitor) -> None:
    t, table = current.t, current.project.table
    blanks = table.frame.isna().sum()
    kinds = [
        t("data.column_kind", column=name, kind=t(f"kind.{table.kind(name)}"), count=int(blanks[name]))
        for name in table.names
    ]
    display.caption(" · ".join(kinds))


def column_picker(current: Visitor, key: str) -> str:
    """By place, so that a renamed column stays picked."""
    names = current.project.table.names
    return names[pick(key, current.t("word.column"), range(len(names)), names.__getitem__, width=220)]


def kind_control(current: Visitor, name: str, key: str) -> None:
    bound(
        st.selectbox,
        key,
        current.t("data.kind"),
        current.project.table.kind(name),
        partial(_change_kind, current, name),
        options=KINDS,
        format_func=lambda kind: current.t(f"kind.{kind}"),
        width=150,
    )


def columns(current: Visitor) -> None:
    t = current.t
    kinds_in_words(current)
    with row():
        name = column_picker(current, "edited-column")

        def rename(new: str) -> None:
            if new.strip() != name:
                current.edit(editing.rename_column(current.project, name, new))

        bound(st.text_input, "column-name", t("data.rename"), name, rename, width=220)
        kind_control(current, name, "column-kind")
        remove = guarded(lambda: current.edit(editing.remove_column(current.project, name)))
        st.button(t("data.remove_column"), "remove-column", icon=":material/delete:", on_click=remove)
    with st.form("add-column", clear_on_submit=True, border=False), row():
        st.text_input(t("data.new_column"), key="new-column-name", width=220)
        kind_key = f"new-column-kind-{t.language}"
        st.selectbox(
            t("data.kind"), KINDS, format_func=lambda kind: t(f"kind.{kind}"), key=kind_key, width=150
        )

        def add() -> None:
            current.edit(
                editing.add_column(
                    current.project, st.session_state["new-column-name"], st.session_state[kind_key]
                )
            )

        st.form_submit_button(t("data.add_column"), icon=":material/add:", on_click=guarded(add))


def _change_kind(current: Visitor, name: str, kind: Kind) -> None:
    upload = current.upload
    if upload and upload.reading and upload.reading.table == current.project.table:
        # Reading the file again brings back cells that the guessed kind had to blank.
        kinds = tuple((dict(upload.options.kinds) | {name: kind}).items())
        open_file(current, upload.name, upload.content, replace(upload.options, kinds=kinds))
        return
    table, notes = convert_column(current.project.table, name, kind)
    current.edit(editing.with_table(current.project, table))
    current.messages += notes
