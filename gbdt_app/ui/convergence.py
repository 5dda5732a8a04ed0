"""The Convergence page."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.advice import diagnose
from gbdt_app.project import costs
from gbdt_app.ui import display, waiting
from gbdt_app.ui.controls import chosen, class_picker, pick, row, tabs
from gbdt_app.ui.pickers import follow_picker
from gbdt_app.ui.state import visitor
from gbdt_app.ui.waiting import Task


def page() -> None:
    if (lesson := display.current_lesson()) is None:
        return
    t, count, picked = lesson.t, lesson.outline.round_count, 0
    display.heading(t("convergence.title"))
    names = [
        name
        for name in lesson.chapter.convergence
        if lesson.target.classes or not lesson.chapter.convergence[name].needs_classes
    ]
    more: list[int] = []
    with row():
        view = lesson.chapter.convergence[tabs("convergence", names, "convergence.view")]
        if view.takes in ("output", "row"):
            follow_picker(visitor(), lesson)
        if view.takes == "column":
            names_of = {-1: t("convergence.leading_column")}
            names_of |= {each: lesson.rules.column_name(each) for each in range(len(lesson.data.features))}
            column = pick("dependence", t("word.column"), [*names_of], names_of.__getitem__, width=190)
            more = [column] if column >= 0 else []
        if view.takes in ("output", "column"):
            picked = class_picker(lesson, "convergence-class")
    if view.takes == "round":
        picked = chosen(st.slider, "confusion-round", t("axis.trees"), count, min_value=0, max_value=count)
    task = Task(
        partial(view.build, lesson, picked, *more),
        costs.of_sending(lesson.trace, view.rows_sent(lesson)) if view.rows_sent else 0,
    )
    inputs = (visitor().project, t, view, picked, lesson.rows.followed, *more)
    display.show(waiting.result("convergence", inputs, task) or [])
    elsewhere = ("ties",) if view is lesson.chapter.convergence["loss"] else ("ties", "try_going_on")
    display.show(display.told(note for note in diagnose(lesson.trace) if note.code not in elsewhere))
