"""The Present page: the exported slides, inside the app."""

import streamlit as st

from gbdt_app.exports import slides
from gbdt_app.exports.job import pick_rounds
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.ui import display
from gbdt_app.ui.controls import chosen, row
from gbdt_app.ui.state import visitor
from gbdt_engine import InputError


def rounds_input(lesson: Lesson) -> str:
    t = lesson.t
    default = ", ".join(map(str, lesson.outline.default_rounds()))
    return chosen(
        st.text_input, "rounds", t("export.rounds"), "", placeholder=default, help=t("cli.rounds"), width=190
    )


def hide_toggle(lesson: Lesson) -> bool:
    return chosen(st.toggle, "view-hide-results", lesson.t("export.hide_results"), False)


def page() -> None:
    current = visitor()
    if (lesson := display.current_lesson()) is None:
        return
    holder = st.container(key="deck")
    with row(vertical_alignment="center"):
        written, hide_results = rounds_input(lesson), hide_toggle(lesson)
        display.caption(lesson.t("present.keys"))
    try:
        rounds = pick_rounds(written, lesson)
        inputs = (lesson.trace, lesson.t, lesson.rows.followed, tuple(rounds), hide_results, current.place)
        deck = current.remember(
            "deck", inputs, lambda: slides.deck(lesson, rounds, hide_results, current.place)
        )
    except InputError as error:
        with holder:
            display.show(display.told([error]))
    else:
        holder.iframe(deck, height=540, alt=lesson.t("page.present"))
