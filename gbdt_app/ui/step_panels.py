"""The closed panels under a step: the lesson's views, and trying one's own split."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from gbdt_app.lesson import whys
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.ui import display, own_split
from gbdt_app.ui.controls import chosen, class_picker, page_of, pick
from gbdt_app.ui.pickers import leaf_picker
from gbdt_app.ui.state import Visitor
from gbdt_engine._inspect import Indices


def show(current: Visitor, lesson: Lesson, place: Place) -> None:
    """One row of buttons, which is lighter on the page and on the browser than a stack of expanders."""
    if not (labels := whys.offered(lesson, place)):
        return
    if "why_split" in labels:
        labels = {"why_split": labels["why_split"], "own_split": lesson.t("panel.own_split")} | labels
    details = {"options": list(labels), "format_func": labels.get, "label_visibility": "collapsed"}
    opened: str | None = chosen(st.pills, "panel-step", lesson.t("word.view"), None, **details)
    if opened:
        with st.container(key="opened-panel", border=True):
            if opened == "own_split":
                own_split.show(current, lesson, place)
            else:
                display.show(
                    whys.VIEWS[opened].build(lesson, place, _Controls(current, lesson, place)), opened
                )


@dataclass
class _Controls(whys.Choices):
    current: Visitor
    lesson: Lesson
    place: Place

    def pick(self, name: str, label: str, options: Sequence[str], width: int | None = None) -> int:
        return pick(name, label, range(len(options)), options.__getitem__, width=width or "stretch")

    def output(self, name: str) -> int:
        return class_picker(self.lesson, name)

    def leaf(self, name: str) -> None:
        leaf_picker(self.current, self.lesson, self.place, name)

    def page(self, name: str, rows: Indices) -> Indices:
        return rows[page_of(name, len(rows), whys.ROWS_A_PAGE)]
