"""Choosing a pattern, and its size and noise."""

from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit.connection import act
from gbdt_app.hosts.streamlit.controls import bound
from gbdt_app.project.examples.patterns import PATTERNS, Recipe
from gbdt_app.session.actions.playground import is_pattern, last_pattern
from gbdt_app.session.state import Session


def picker(session: Session) -> None:
    t, is_open = session.t, is_pattern(session.table)
    last = session.table if is_open else last_pattern(session)
    recipe = (last and last.recipe) or Recipe()

    def change(name: str, value: Any) -> None:
        if value is not None:
            act("set_pattern", **{name: value})

    def control(widget: Any, name: str, label: str, **details: Any) -> None:
        bound(widget, name, label, getattr(recipe, name), partial(change, name), **details)

    bound(
        st.pills,
        "pattern",
        t("playground.pattern"),
        recipe.name if is_open else None,
        partial(change, "name"),
        options=PATTERNS,
        format_func=lambda name: t(f"pattern.{name}"),
        label_visibility="collapsed",
    )
    with st.popover(t("playground.tune"), disabled=not is_open, type="tertiary"):
        control(st.slider, "size", t("playground.size"), min_value=20, max_value=1000, step=20)
        control(st.slider, "noise", t("playground.noise"), min_value=0.0, max_value=0.6, step=0.05)
        control(st.number_input, "seed", t("word.seed"), min_value=0, max_value=10**6)
