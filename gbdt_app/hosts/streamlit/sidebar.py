"""The settings, on every page."""

from functools import partial

import streamlit as st

from gbdt_app.hosts.streamlit import widgets
from gbdt_app.hosts.streamlit.downloads import download
from gbdt_app.render import web_files
from gbdt_app.session.controls import controls_view
from gbdt_app.session.pages.frame import under_settings
from gbdt_app.session.state import Session


def show(session: Session) -> None:
    delivery = {
        "settings": controls_view(session),
        "entry": "sidebar.js",
        "sources": web_files.sources("settings"),
    }
    st.components.v2.component("settings", js=web_files.loader(), isolate_styles=False)(
        key="settings", data=delivery
    )
    save = partial(download, "project", "sidebar", session.t("share.save"))
    widgets.draw(under_settings(session), {"project": save})
