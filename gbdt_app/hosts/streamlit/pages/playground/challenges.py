"""Choosing a challenge. The open one is known by its table, so a link carries it too."""

from functools import partial
from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.connection import act
from gbdt_app.hosts.streamlit.controls import bound, click
from gbdt_app.hosts.streamlit.pages.playground import rounds
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.playground.challenges import CHALLENGES, Challenge
from gbdt_app.locales import Translator
from gbdt_app.session.actions.playground import started_table
from gbdt_app.session.state import Session
from gbdt_engine._inspect import Trace


def _current_challenge(session: Session) -> Challenge | None:
    return next((each for each in CHALLENGES if each.is_open_in(session.project)), None)


def picker(session: Session) -> None:
    t, by_name = session.t, {each.name: each for each in CHALLENGES}
    if challenge := _current_challenge(session):
        bound(
            st.pills,
            "challenge",
            t("playground.view.challenges"),
            challenge.name,
            lambda name: act("start_challenge", name=name or challenge.name),
            options=list(by_name),
            format_func=lambda name: t(f"challenge.{name}.name"),
            label_visibility="collapsed",
        )


def _goal(challenge: Challenge, t: Translator, trace: Trace) -> dict[str, Any]:
    is_met, outcome = challenge.outcome(trace, t)
    return {"task": challenge.task(t), "isMet": is_met, "outcome": outcome}


def show(session: Session) -> None:
    t = session.t
    if challenge := _current_challenge(session):
        rounds.show(session, partial(_goal, challenge, t))
        return
    display.heading(t("playground.view.challenges"), t("challenge.intro"))
    for column, each in zip(st.columns(len(CHALLENGES), border=True), CHALLENGES, strict=True):
        with column:
            display.show([Text(t(f"challenge.{each.name}.name"), "heading"), Text(each.task(t))])
            st.space("stretch")
            label = t("challenge.go_on" if started_table(session, each) else "challenge.start")
            start = click("start_challenge", name=each.name, resumes=True)
            st.button(label, f"start-{each.name}", on_click=start, type="primary")
