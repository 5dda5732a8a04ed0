"""The parts of the Data page that are Streamlit's own. `session/pages/data.py` has the rest."""

from functools import partial

import streamlit as st

from gbdt_app.exports.table_csv import typed_csv
from gbdt_app.hosts.streamlit import widgets
from gbdt_app.hosts.streamlit.connection import act, connection, current_session
from gbdt_app.hosts.streamlit.downloads import file_button
from gbdt_app.hosts.streamlit.uploads import uploader
from gbdt_app.project import costs
from gbdt_app.render import web_files
from gbdt_app.session.editor import editor_view
from gbdt_app.session.host import Job
from gbdt_app.session.pages import data
from gbdt_app.session.state import Session


def page() -> None:
    session = current_session()
    t, table = session.t, session.project.table
    job = Job(partial(typed_csv, table), costs.of_cells(table.cell_count))
    slots: widgets.Slots = {
        "upload": lambda: uploader(
            "upload", t("data.upload"), partial(act, "open_file"), label_visibility="collapsed"
        ),
        "paste": lambda: _paste(session),
        # The editor answers this click itself, so that keys typed straight after it are not lost.
        "blank": lambda: st.button(t("data.blank"), "blank", icon=":material/add:"),
        "editor": lambda: _editor(session),
        "table": lambda: file_button(
            "table", t("data.download"), job, (table, id(table)), "table.csv", "text/csv"
        ),
    }
    widgets.draw(data.page(session), slots)


def _paste(session: Session) -> None:
    t, count = session.t, connection().widgets.get("count-paste", 0)  # a new key closes the popover

    def read() -> None:
        act("open_file", name="", content=st.session_state["pasted"].encode(errors="replace"))
        connection().widgets["count-paste"] = count + 1

    popover = st.popover(
        t("data.paste"), icon=":material/content_paste:", key=f"paste-{count}", on_change="rerun"
    )
    with popover, st.form("paste", border=False):
        st.text_area(t("data.paste_here"), key="pasted", height=180, width=420)
        st.form_submit_button(t("data.read_pasted"), on_click=read, type="primary")


def _editor(session: Session) -> None:
    delivery = editor_view(session) | {"entry": "editor.js"}
    delivery["sources"] = None if session.browser.held_columns else web_files.sources("editor")
    st.components.v2.component("editor", js=web_files.loader(), isolate_styles=False)(
        key="editor", data=delivery
    )
