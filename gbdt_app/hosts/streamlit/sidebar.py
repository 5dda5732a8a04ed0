"""The settings, on every page."""

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.controls import click
from gbdt_app.hosts.streamlit.downloads import download
from gbdt_app.lesson.blocks import Text
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage.kept import MAX_KEPT_CELLS
from gbdt_app.render import web_files
from gbdt_app.session.controls import controls_view
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange


def show(session: Session) -> None:
    t, settings = session.t, session.project.settings
    delivery = {
        "settings": controls_view(session),
        "entry": "sidebar.js",
        "sources": web_files.sources("settings"),
    }
    st.components.v2.component("settings", js=web_files.loader(), isolate_styles=False)(
        key="settings", data=delivery
    )
    with st.container(key="unsaved"):
        if at_risk := exchange.at_risk(session):
            can_keep = session.browser.can_keep
            cause = t("shelf.too_big", cells=MAX_KEPT_CELLS) if can_keep else t("shelf.refused")
            risk = t("shelf.at_risk", names=[opened.name for opened in at_risk])
            display.show([Text(t.sentences([risk, cause]), "warning")])
        if session.table in at_risk:
            download("project", "sidebar", t("share.save"))
    if count := len(session.project.forced):
        remove = click("remove_forced", places=[*range(count)])
        st.button(t("force.remove_all", count=count), "unforce-all", icon=":material/undo:", on_click=remove)
    if (opened := session.table.origin) in EXAMPLES and settings == example(opened).settings:
        display.caption(t(f"example.{opened}.notice"))
