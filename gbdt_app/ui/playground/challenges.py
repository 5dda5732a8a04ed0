"""Choosing a challenge. The open one is known by its table, so a link carries it too."""

from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.playground.challenges import CHALLENGES, Challenge
from gbdt_app.locales import Translator
from gbdt_app.ui import display
from gbdt_app.ui.controls import bound, guarded
from gbdt_app.ui.playground import rounds
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work
from gbdt_engine._inspect import Trace


def _open_one(current: Visitor) -> Challenge | None:
    return next((each for each in CHALLENGES if each.is_open_in(current.project)), None)


def _begun(current: Visitor, challenge: Challenge) -> Work | None:
    begun = (work for work in current.shelf if work.origin == "challenge")
    return next((work for work in begun if challenge.is_open_in(work.project)), None)


def _start(current: Visitor, challenge: Challenge, begun: Work | None = None) -> None:
    """A challenge has a table and settings of its own. `borrowing.py` goes back to those from before it."""
    before = current.before_challenge if current.work.origin == "challenge" else current.work
    fresh = Work(challenge.start, current.t("shelf.challenge"), "challenge", recipe=challenge.recipe)
    current.open(begun or fresh)
    current.before_challenge = before


def picker(current: Visitor) -> None:
    t, by_name = current.t, {each.name: each for each in CHALLENGES}
    if challenge := _open_one(current):
        bound(
            st.pills,
            "challenge",
            t("playground.view.challenges"),
            challenge.name,
            lambda name: _start(current, by_name[name or challenge.name]),
            options=list(by_name),
            format_func=lambda name: t(f"challenge.{name}.name"),
            label_visibility="collapsed",
        )


def _goal(challenge: Challenge, t: Translator, trace: Trace) -> dict[str, Any]:
    is_met, outcome = challenge.outcome(trace, t)
    return {"task": challenge.task(t), "isMet": is_met, "outcome": outcome}


def show(current: Visitor) -> None:
    t = current.t
    if challenge := _open_one(current):
        rounds.show(current, partial(_goal, challenge, t))
        return
    display.heading(t("playground.view.challenges"), t("challenge.intro"))
    for column, each in zip(st.columns(len(CHALLENGES), border=True), CHALLENGES, strict=True):
        with column:
            display.show([Text(t(f"challenge.{each.name}.name"), "heading"), Text(each.task(t))])
            st.space("stretch")
            begun = _begun(current, each)
            label, start = (
                t("challenge.go_on" if begun else "challenge.start"),
                guarded(_start, current, each, begun),
            )
            st.button(label, f"start-{each.name}", on_click=start, type="primary")
