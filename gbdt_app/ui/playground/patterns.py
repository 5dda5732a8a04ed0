"""Choosing a pattern, and its size and noise."""

from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.project.examples.patterns import PATTERNS, Recipe
from gbdt_app.ui.borrowing import is_pattern, last_pattern
from gbdt_app.ui.controls import bound
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work


def picker(current: Visitor) -> None:
    """A pattern that has been given points is a table of the visitor's own, so no choice here replaces it."""
    t, is_open = current.t, is_pattern(current.work)
    last = current.work if is_open else last_pattern(current)
    recipe = (last and last.recipe) or Recipe()

    def change(name: str, value: Any) -> None:
        if value is None:
            return
        changed = recipe._replace(**{name: value})
        if last and not is_open and changed == recipe:
            current.open(last)  # with its settings, and any points that were added
            return
        project = changed.project(current.project.settings) if is_open else changed.project()
        current.open(Work(project, t(f"pattern.{changed.name}"), "pattern", recipe=changed))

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
