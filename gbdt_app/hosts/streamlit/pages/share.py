"""The Share page: a link, the project file, and everything to take away."""

from contextlib import suppress
from functools import partial
from html import escape

import streamlit as st

from gbdt_app.hosts.streamlit import display, embed
from gbdt_app.hosts.streamlit.connection import act, current_session
from gbdt_app.hosts.streamlit.controls import class_picker, pick, row, tabs, ticks
from gbdt_app.hosts.streamlit.downloads import download, file_button
from gbdt_app.hosts.streamlit.pages import materials
from gbdt_app.hosts.streamlit.uploads import refusal, uploader
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.locales.names import short_names
from gbdt_app.project import costs
from gbdt_app.project.storage import MAX_LINK_CHARS
from gbdt_app.render import drawing
from gbdt_app.render.qr import qr_code
from gbdt_app.session import address
from gbdt_app.session.controls import THREE_SLIDERS
from gbdt_app.session.host import Job, fit_job
from gbdt_app.session.state import Session
from gbdt_engine import InputError

_PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "dot": "text/vnd.graphviz"}


def page() -> None:
    session = current_session()
    display.heading(session.t("share.title"))
    view = tabs("share", ["link", "embed", *materials.GROUPS, "pictures"], "share.view")
    if view in ("link", "embed"):
        words, code = st.columns([0.58, 0.42], gap="large")
        with words:
            link = (_link_and_file if view == "link" else _embed)(session)
        if link is not None:
            with code:
                _qr_code(session, link)
    elif (lesson := display.lesson_or_reason()) is not None:
        (_pictures if view == "pictures" else partial(materials.show, view))(lesson)


def _link_and_file(session: Session) -> str | None:
    t = session.t
    label = t("share.opens_on")
    page_name = pick("link-page", label, address.LISTED_PAGES, lambda name: t(f"page.{name}"), width=220)
    _show_link(session, link := address.link(session, page_name))
    display.show([Text(t("share.file"), "heading"), Text(t("share.file_about"))])
    download("project", "project", t("share.save"))
    uploader("open-project", t("share.open"), partial(act, "open_file", announces=True))
    refusal(session)
    return link


def _show_link(session: Session, link: str | None) -> None:
    t = session.t
    if link is None:
        display.show([Text(t("share.too_big", limit=MAX_LINK_CHARS), "warning")])
        return
    st.code(link, language=None)
    is_local = any(f"//{host}" in link for host in ("localhost", "127.0.0.1"))
    project = session.project
    said = [t("share.contains_data", columns=short_names([*project.features, project.target]))]
    if unused := [name for name in project.table.names if name in project.left_out]:
        said.append(t("share.link_leaves_out", columns=short_names(unused)))
    display.show([Text(t.sentences(said), "note")])
    if is_local:
        display.caption(t("share.local"))
    with suppress(InputError):  # a table that cannot be trained can still be shared
        if fit_job(session.project).seconds > costs.LONG:
            display.show([Text(t("share.slow"), "warning")])


def _embed(session: Session) -> str | None:
    t, labels = session.t, embed.labels(session)
    controls = ticks("view-embed-controls", t("embed.controls"), labels, THREE_SLIDERS)
    if link := address.link(session, address.PAGES[0], controls):
        display.show([Text(t("embed.snippet"))])
        st.code(embed.snippet(link, t), language=None, wrap_lines=True, height=130)
        display.show([Text(t("embed.link"))])
    _show_link(session, link)
    return link


def _qr_code(session: Session, link: str) -> None:
    """Draws the link's QR code. `web/page/full_screen.js` enlarges it on a click."""
    t = session.t
    if image := session.cache.get("qr", link, lambda: qr_code(link)):
        st.html(f'<button class="lab-qr"><img src="{image}" alt="{escape(t("share.qr"))}"></button>')
    display.caption(t("share.qr_hint" if image else "share.too_long_for_qr"))


def _pictures(lesson: Lesson) -> None:
    t = lesson.t
    with row():
        number = pick("picture-round", t("word.round"), range(1, lesson.outline.round_count + 1), width=110)
        is_owned = len(lesson.trace.owners) > 1
        place = Place("outputs", number, class_picker(lesson, "picture-class") if is_owned else 0)
        whole = tree_diagram(lesson, place, whole=True)
        name = f"tree-{number}" + (f"-{place.output + 1}" if is_owned else "")
        for ending, draw in (("svg", drawing.svg_file), ("png", drawing.png), ("dot", drawing.dot_file)):
            seconds = costs.of_picture(lesson.replay(place).tree) if ending == "png" else 0
            job = Job(partial(draw, whole), seconds)
            inputs = (current_session().project, t, place, lesson.rows.followed)
            file_button(ending, ending.upper(), job, inputs, f"{name}.{ending}", _PICTURE_TYPES[ending])
    blocks: list[Block] = [whole]
    if missing := drawing.missing_font(whole):
        blocks.insert(0, Text(t("share.no_font" if missing == "any" else "share.no_chinese_font"), "warning"))
    with st.container(key="tree-picture"):
        display.show(blocks, "picture")
    display.caption(t("share.picture_holds"))
