"""What surrounds every page: navigation, styles, the sidebar and messages."""

import json
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.locales import Translator
from gbdt_app.render.markup import asset
from gbdt_app.ui import (
    address,
    borrowing,
    display,
    downloads,
    embed,
    keeping,
    leaving,
    memory,
    sidebar,
    waiting,
    walkthrough,
)
from gbdt_app.ui.controls import guarded, note_table_shown, row
from gbdt_app.ui.state import Visitor, has_visitor, visitor

_ASSETS = Path(__file__).with_name("assets")
_SCRIPT = "".join(
    (_ASSETS / name).read_text("utf-8")
    for name in (
        "address.js",
        "clicker.js",
        "close_menu.js",
        "full_screen.js",
        "reveal_panels.js",
        "single_click.js",
        "typed_first.js",
    )
)
_HEAD_START_SECONDS = 0.3
_FOR_TEACHING = ("present", "share")
_is_inside_shell = ContextVar("is_inside_shell", default=False)


def show(page: Callable[[], None]) -> None:
    """On a fresh server Streamlit runs a page without `streamlit_app.py`, so each page calls this."""
    if _is_inside_shell.get():
        page()
    else:
        start()


def start() -> None:
    memory.collect_seldom()
    is_new = not has_visitor()
    current = visitor()
    current.begin_page()
    leaving.watch(current)
    if is_new:
        address.open_link(current)
    t = current.t
    st.set_page_config(t("app_name"), str(_ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=264)
    if current.controls is not None:
        _start_embed(current, current.controls)
    else:
        _start_pages(current, is_new)
    current.end_page()


def _start_pages(current: Visitor, is_new: bool) -> None:
    t = current.t
    page = _navigation(t, "top")
    name = page.url_path or address.PAGES[0]
    if is_new:
        address.open_view(current, name, st.query_params.to_dict())
    with st.sidebar:
        st.html(_brand_and_styles(t))
        controls, scripts = st.container(), st.container(key="page-scripts")
    with scripts:
        message_number = keeping.receive(current, name)
    if current.t != t:  # the tab has told its language to a server that had forgotten it
        st.rerun()
    (borrowing.lend_pattern if name == "playground" else borrowing.take_back)(current)
    messages = _tend_chore(current)
    # A newcomer's first picture should not wait behind the sidebar's widgets, whose code loads slowly.
    is_page_first = is_new and name == address.PAGES[0]
    if not is_page_first:
        with controls:
            sidebar.show(current)
    with messages:
        _messages(current)
    token = _is_inside_shell.set(True)
    try:
        page.run()
    finally:
        _is_inside_shell.reset(token)
    if is_page_first:
        time.sleep(_HEAD_START_SECONDS)
        with controls:
            sidebar.show(current)
    with messages:
        downloads.tell_if_dropped()
    with scripts:
        keeping.send(current, message_number, name)
        note_table_shown(current)
        _page_script(current, name)
    current.is_safe_in_tab = not keeping.at_risk(current)


def _start_embed(current: Visitor, controls: tuple[str, ...]) -> None:
    """It keeps nothing in the tab, which other embeds on the same page share."""
    _navigation(current.t, "hidden")
    with st.container(key="page-scripts"):
        st.html(_brand_and_styles(current.t))
        _page_script(current, address.PAGES[0])
    with _tend_chore(current):
        _messages(current)
    embed.show(current, controls)


def _page_script(current: Visitor, page: str) -> None:
    data = address.for_browser(current, page)
    st.components.v2.component("page", js=_SCRIPT)(key="page-script", data=data)


def _tend_chore(current: Visitor) -> DeltaGenerator:
    """Gives the place of the page's messages."""
    messages = st.container(key="messages")
    with messages:
        waiting.tend_chore(current)
    return messages


def _messages(current: Visitor) -> None:
    display.show(display.told(current.messages))
    if current.notices:
        with row(vertical_alignment="center", wrap=False):
            display.show(display.told(current.notices))
            st.button(current.t("data.dismiss"), "dismiss-notices", on_click=guarded(current.notices.clear))
    current.messages.clear()


def _navigation(t: Translator, position: Literal["top", "hidden"]) -> st.Page:
    def page(name: str) -> st.Page:
        return st.Page(f"pages/{name}.py", title=t(f"page.{name}"))

    home, *others = address.PAGES
    # The default page answers only at "/", so a hidden twin answers at its name.
    default = st.Page(f"pages/{home}.py", title=t(f"page.{home}"), url_path="home", default=True)
    twin = st.Page(walkthrough.page, title=t(f"page.{home}"), url_path=home, visibility="hidden")
    groups = {
        "": [default, twin, *(page(name) for name in others if name not in _FOR_TEACHING)],
        t("page.teach"): [page(name) for name in _FOR_TEACHING],
    }
    return st.navigation(groups, position=position)


@cache
def _brand_and_styles(t: Translator) -> str:
    # Streamlit's uploader speaks only English, so the styles put our words in its place.
    words = "".join(
        f"--{name}:{json.dumps(t(f'uploader.{name}'), ensure_ascii=False)};"
        for name in ("browse", "drop", "too_large")
    )
    styles = f":root{{{words}}}{asset('blocks.css')}{(_ASSETS / 'app.css').read_text('utf-8')}"
    brand = f'<div class="lab-brand"><b>{t("app_name")}</b><span>{t("tagline")}</span></div>'
    return f"{brand}<style>{styles}</style>"
