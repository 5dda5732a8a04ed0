"""The Share page: a link, the project file, and everything to take away."""

from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from gbdt_app.hosts.streamlit import display, widgets
from gbdt_app.hosts.streamlit.connection import act, current_session
from gbdt_app.hosts.streamlit.controls import class_picker, pick, row, tabs, ticks
from gbdt_app.hosts.streamlit.downloads import download, file_button
from gbdt_app.hosts.streamlit.pages import materials
from gbdt_app.hosts.streamlit.uploads import uploader
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.project import costs
from gbdt_app.render import drawing
from gbdt_app.render.qr import qr_code
from gbdt_app.session import address
from gbdt_app.session.controls import THREE_SLIDERS
from gbdt_app.session.host import Job
from gbdt_app.session.pages import reading
from gbdt_app.session.pages.share import about_link
from gbdt_app.session.pages.widgets import Input
from gbdt_app.session.state import Session

_PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "dot": "text/vnd.graphviz"}
# Links contain these names, so none may be renamed or removed.
_EMBED_CONTROLS = {
    "example": "embed.control.example",
    **{name: f"setting.{name}" for name in ("method", *THREE_SLIDERS)},
    **{name: f"controls.{name}" for name in ("arithmetic", "language")},
    "splits": "embed.control.splits",
}


def page() -> None:
    session = current_session()
    display.heading(session.t("share.title"))
    view = tabs("share", ["link", "site", "embed", *materials.GROUPS, "pictures"], "share.view")
    if with_link := {"link": _link_and_file, "site": _site, "embed": _embed}.get(view):
        words, code = st.columns([0.58, 0.42], gap="large")
        with words:
            link = with_link(session)
        if link is not None and not address.is_local(link):
            with code:
                _qr_code(session, link)
    elif (lesson := display.lesson_or_reason()) is not None:
        (_pictures if view == "pictures" else partial(materials.show, view))(lesson)


def _link_and_file(session: Session) -> str | None:
    t = session.t
    pages = address.SITE_PAGES if address.site_of(session) else address.LISTED_PAGES
    with row():
        page_name = pick("link-page", t("share.opens_on"), pages, lambda name: t(f"page.{name}"), width=170)
        _site_address(session)
    _show_link(session, link := address.link(session, page_name))
    display.show([Text(t("share.file"), "heading"), Text(t("share.file_about"))])
    download("project", "project", t("share.save"))
    uploader("open-project", t("share.open"), partial(act, "open_file", announces=True))
    widgets.draw(reading.refusal(session))
    return link


def _show_link(session: Session, link: str | None) -> None:
    if link:
        st.code(link, language=None)
    widgets.draw(about_link(session, link))


def _site_address(session: Session) -> None:
    t, action = session.t, {"do": "set_site_address"}
    control = Input(
        "text", "site-address", t("share.site_address"), address.site_of(session), action, "typed"
    )
    widgets.draw([replace(control, placeholder="https://…", help=t("share.site_address_help"), width=320)])


def _site(session: Session) -> str | None:
    """Returns the site's own address, which opens its lesson however large the table is."""
    if (lesson := display.lesson_or_reason()) is None:
        return None
    t = session.t
    display.show([Text(t("material.site.about")), Text(t("material.site.holds"), "caption")])
    download("site", "site", t("material.site.download"), lesson.trace)
    display.show([Text(t("share.site_steps"))])
    _site_address(session)
    if link := address.site_of(session):
        st.code(link, language=None)
        if address.is_local(link):
            display.caption(t("share.local"))
        _snippet(session, address.to_site_lesson(session, _embed_controls(session)))
    return link or None


def _embed(session: Session) -> str | None:
    t, controls = session.t, _embed_controls(session)
    _site_address(session)
    if link := address.link(session, address.PAGES[0], controls):
        _snippet(session, link)
        display.show([Text(t("embed.link"))])
    _show_link(session, link)
    return link


def _embed_controls(session: Session) -> tuple[str, ...]:
    labels = {name: session.t(key) for name, key in _EMBED_CONTROLS.items()}
    return ticks("view-embed-controls", session.t("embed.controls"), labels, THREE_SLIDERS)


def _snippet(session: Session, link: str) -> None:
    look = 'style="width:100%;height:720px;border:0" allow="fullscreen" loading="lazy"'
    display.show([Text(session.t("embed.snippet"))])
    snippet = f'<iframe src="{escape(link)}" title="{escape(session.t("app_name"))}" {look}></iframe>'
    st.code(snippet, language=None, wrap_lines=True, height=130)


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
