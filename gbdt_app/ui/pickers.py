"""Choosing a row to follow and a leaf to look at."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.rules import leaf_letters
from gbdt_app.ui.controls import bound
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError

_MOST_ROWS_LISTED = 50


def _follow(current: Visitor, lesson: Lesson, number: int | None) -> None:
    if number and number not in lesson.data.row_numbers:
        raise InputError("row_without_target", row=number)
    current.followed, current.picked_leaf = number or None, None


def follow_picker(current: Visitor, lesson: Lesson) -> None:
    t, follow = lesson.t, partial(_follow, current, lesson)
    number = None if lesson.rows.followed is None else current.followed
    label = t("nav.follow")
    if lesson.rows.count > _MOST_ROWS_LISTED:
        limits = {"min_value": 1, "max_value": lesson.data.table_rows}
        bound(
            st.number_input,
            "follow-typed",
            label,
            number,
            follow,
            value=None,
            placeholder=label,
            label_visibility="collapsed",
            width=119,
            **limits,
        )
        return
    bound(
        st.selectbox,
        "follow",
        label,
        number or 0,
        follow,
        options=[0, *lesson.data.row_numbers.tolist()],
        format_func=lambda row: t("row_number", row=row) if row else label,
        label_visibility="collapsed",
        width=140,
    )


def leaf_picker(current: Visitor, lesson: Lesson, place: Place, name: str) -> None:
    letters = leaf_letters(lesson.replay(place).tree)
    names = [lesson.t("leaf_name", letter=letter) for letter in letters.values()]
    bound(
        st.selectbox,
        name,
        lesson.t("nav.leaf"),
        list(letters).index(lesson.focus_leaf(place)),
        lambda picked: setattr(current, "picked_leaf", picked),
        options=range(len(names)),
        format_func=names.__getitem__,
        width=200,
    )
