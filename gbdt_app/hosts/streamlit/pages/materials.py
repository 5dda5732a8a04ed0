"""The Share page's cards, one for each file that can be downloaded."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.exports import EXPORTS
from gbdt_app.exports.class_set import USUAL_STUDENTS, names_in
from gbdt_app.exports.workbook.plan import brief_rounds
from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.connection import current_session, home
from gbdt_app.hosts.streamlit.controls import chosen, row, ticks
from gbdt_app.hosts.streamlit.downloads import download
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.steps import extras
from gbdt_app.locales.names import short_names
from gbdt_app.session.state import HIDE_RESULTS

GROUPS = {
    "materials": ("slides", "pptx", "solution"),
    "sheets": ("worksheet", "class_set"),
    "code": ("workbook", "script", "lab"),
}
_USUAL_ROUNDS: dict[str, Callable[[Lesson], list[int]]] = {
    "materials": lambda lesson: lesson.outline.brief_rounds(),
    "sheets": lambda lesson: lesson.outline.default_rounds(),
    "code": brief_rounds,
}


def show(group: str, lesson: Lesson) -> None:
    t, names = lesson.t, GROUPS[group]
    default = ", ".join(map(str, _USUAL_ROUNDS[group](lesson)))
    own = {option for name in names for option in EXPORTS[name].options}
    with row():
        details = {"placeholder": default, "help": t("cli.rounds"), "width": 190}
        rounds = chosen(st.text_input, "rounds", t("export.rounds"), "", **details)
        shared: dict[str, Any] = {"written_rounds": rounds}
        if "seed" in own:
            limits = {"min_value": 0, "max_value": 10**9, "width": 190}
            shared["seed"] = chosen(st.number_input, "worksheet-seed", t("word.seed"), 1, **limits)
    if "extras" in own:
        shared["extras"] = ticks("view-extras", t("share.extras"), extras.offered(lesson), ())
    controls = _controls(lesson)
    for name, card in zip(names, st.columns(len(names), border=True), strict=True):
        with card:
            about = [
                Text(t(f"material.{name}.name"), "heading"),
                Text(t(f"material.{name}.about"), "caption"),
                Text(t(f"material.{name}.holds"), "caption"),
            ]
            display.show(about)
            options = shared | {
                each: controls[each]() for each in EXPORTS[name].options if each not in shared
            }
            if "students" in options:
                options["address"] = home()
            download(name, name, t(f"material.{name}.download"), lesson.trace, **options)
    project = current_session().project
    if unused := [name for name in project.table.names if name in project.left_out]:
        display.caption(t("share.files_leave_out", columns=short_names(unused)))


def _controls(lesson: Lesson) -> dict[str, Callable[[], Any]]:
    t, listed = lesson.t, current_session().choices.get("view-names", "")
    usual = len(names_in(listed)) or USUAL_STUDENTS
    count = {"value": None, "step": 1, "format": "%d", "placeholder": str(usual), "width": 190}
    return {
        "hide_results": partial(
            chosen,
            st.toggle,
            "view-hide-in-slides",
            t("export.hide_results"),
            current_session().choices.get(HIDE_RESULTS, False),
        ),
        "solutions": partial(chosen, st.toggle, "view-solutions", t("export.solutions"), False),
        "students": partial(chosen, st.number_input, "view-students", t("class_set.students"), None, **count),
        "names": partial(chosen, st.text_area, "view-names", t("class_set.names"), ""),
    }
