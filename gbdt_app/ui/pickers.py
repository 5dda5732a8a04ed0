"""Choosing a row to follow, where there is no table to click."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.ui.controls import bound
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError

_MOST_ROWS_LISTED = 50


def _follow(current: Visitor, lesson: Lesson, number: int | None) -> None:
    if number and number not in lesson.data.row_numbers:
        raise InputError("row_without_target", row=number)
    current.work.followed = number or None


def follow_picker(current: Visitor, lesson: Lesson) -> None:
    t, follow = lesson.t, partial(_follow, current, lesson)
    number = None if lesson.rows.followed is None else current.work.followed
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
