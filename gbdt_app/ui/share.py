"""The Share page: a link, the project file, and everything to take away."""

from collections.abc import Callable
from functools import partial

import segno
import streamlit as st

from gbdt_app.exports import EXPORTS
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.diagrams import tree_diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.project.storage import MAX_LINK_CHARS
from gbdt_app.render import pictures
from gbdt_app.ui import address, display
from gbdt_app.ui.controls import chosen, class_picker, pick, row, tabs
from gbdt_app.ui.downloads import download, file_button
from gbdt_app.ui.present import hide_toggle
from gbdt_app.ui.reading import open_file, refusal, uploader
from gbdt_app.ui.state import Visitor, visitor
from gbdt_engine._inspect import Note

_CARDS_ACROSS = 3
_PICTURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "dot": "text/vnd.graphviz"}


def page() -> None:
    current = visitor()
    display.heading(current.t("share.title"))
    view = tabs("share", ["link", "materials", "pictures"], "share.view")
    if view == "link":
        _link_and_file(current)
    elif (lesson := display.current_lesson()) is not None:
        (_materials if view == "materials" else _pictures)(lesson)


def _link_and_file(current: Visitor) -> None:
    t = current.t
    words, code = st.columns([0.58, 0.42], gap="large")
    with words:
        page_name = pick(
            "link-page", t("share.opens_on"), address.PAGES, lambda name: t(f"page.{name}"), width=220
        )
        if (link := address.link(current, page_name)) is None:
            display.show([Text(t("share.too_big", limit=MAX_LINK_CHARS), "warning")])
        else:
            st.code(link, language=None)
            is_local = any(f"//{host}" in link for host in ("localhost", "127.0.0.1"))
            display.show(
                [
                    Text(t("share.contains_data"), "note"),
                    *([Text(t("share.local"), "caption")] if is_local else []),
                ]
            )
        display.show([Text(t("share.file"), "heading"), Text(t("share.file_about"))])
        download("project", "project", t("share.save"))
        uploader("open-project", t("share.open"), partial(_open, current))
        refusal(current)
    if link is not None:
        with code:
            _qr_code(current, link)


def _open(current: Visitor, name: str, content: bytes) -> None:
    open_file(current, name, content)
    if current.failed_upload is None:
        current.messages.append(Note("opened", name=name))


def _qr_code(current: Visitor, link: str) -> None:
    try:
        image = current.remember(
            "qr",
            link,
            lambda: segno.make(link, error="l", micro=False).svg_data_uri(light="white", omitsize=True),
        )
    except segno.DataOverflowError:
        display.caption(current.t("share.too_long_for_qr"))
    else:
        st.image(image, width="stretch", alt=current.t("share.qr"))


def _rounds_input(lesson: Lesson) -> str:
    t, default = lesson.t, ", ".join(map(str, lesson.outline.default_rounds()))
    details = {"placeholder": default, "help": t("cli.rounds"), "width": 190}
    return chosen(st.text_input, "rounds", t("export.rounds"), "", **details)


def _materials(lesson: Lesson) -> None:
    t, rounds = lesson.t, _rounds_input(lesson)

    controls: dict[str, Callable[[], object]] = {
        "hide_results": partial(hide_toggle, lesson),
        "solutions": partial(chosen, st.toggle, "view-solutions", t("export.solutions"), False),
        "seed": partial(
            chosen, st.number_input, "worksheet-seed", t("word.seed"), 1, min_value=0, max_value=10**9
        ),
    }
    names = [name for name in EXPORTS if name != "project"]  # which is beside the link
    for first in range(0, len(names), _CARDS_ACROSS):
        across = names[first : first + _CARDS_ACROSS]
        for name, card in zip(across, st.columns(len(across), border=True), strict=True):
            with card:
                display.show(
                    [
                        Text(t(f"material.{name}.name"), "heading"),
                        Text(t(f"material.{name}.about"), "caption"),
                    ]
                )
                options = {option: controls[option]() for option in EXPORTS[name].options}
                download(
                    name, name, t(f"material.{name}.download"), lesson.trace, written_rounds=rounds, **options
                )


def _pictures(lesson: Lesson) -> None:
    t = lesson.t
    with row():
        number = pick("picture-round", t("word.round"), range(1, lesson.outline.round_count + 1), width=110)
        is_owned = len(lesson.trace.owners) > 1
        place = Place("outputs", number, class_picker(lesson, "picture-class") if is_owned else 0)
        whole = tree_diagram(lesson, place, whole=True)
        name = f"tree-{number}" + (f"-{place.output + 1}" if is_owned else "")
        for ending, draw in (("svg", pictures.svg_file), ("png", pictures.png), ("dot", pictures.dot_file)):
            file_button(
                ending, ending.upper(), partial(draw, whole), f"{name}.{ending}", _PICTURE_TYPES[ending]
            )
    warnings = [Text(t("share.no_chinese_font"), "warning")] if pictures.lacks_chinese_font(whole) else []
    display.show([*warnings, whole], "picture")
