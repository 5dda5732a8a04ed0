"""The Practice page: one problem at a time, with a hint first and then the worked answer."""

import streamlit as st

from gbdt_app.hosts.streamlit import display
from gbdt_app.hosts.streamlit.connection import act, current_session
from gbdt_app.hosts.streamlit.controls import as_code, click, row, tabs
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.practice.choosing import LEVELS
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.sheet import Level
from gbdt_app.locales.names import short_name
from gbdt_app.session.actions.practice import sheet_for
from gbdt_app.session.scores import Attempt, PracticeProgress
from gbdt_engine import InputError


def page() -> None:
    session = current_session()
    if (lesson := display.lesson_or_reason()) is None:
        return
    t, level = lesson.t, tabs("practice", LEVELS, "practice.level")
    progress = session.scores.of(session.project, level)
    try:
        sheet = sheet_for(session, level)
    except InputError as error:
        display.show_notes([error])
        return
    asked = sheet.problems
    progress.index = min(progress.index, len(asked) - 1)
    problem, attempt = asked[progress.index], progress.attempts.setdefault(progress.index, Attempt())
    _toolbar(lesson, level, progress, len(asked))
    kind = t(f"practice.kind.{problem.kind}")
    title = t("practice.title", number=progress.index + 1, count=len(asked), kind=kind)
    display.heading(title, problem.prompt, kicker=problem.where)
    work, beside = st.columns([0.42, 0.58], gap="medium")
    with beside:
        display.show(sheet.givens, "scene")
    with work:
        if not attempt.is_closed:
            _answer_form(lesson, problem, attempt, level, progress)
        feedback = _feedback(lesson, problem, attempt, progress.is_caught_up)
        display.show(feedback[:1], "verdict")
        if len(progress.closed) == len(asked):
            _finished(lesson, progress, level)
        with st.container(key="feedback"):
            display.show(feedback[1:], "feedback")


def _finished(lesson: Lesson, progress: PracticeProgress, level: Level) -> None:
    t, harder = lesson.t, LEVELS[LEVELS.index(level) + 1 :]
    right = sum(attempt.is_right for attempt in progress.closed)
    display.show([Text(t("practice.finished", right=right, count=len(progress.closed)), "note")])
    if harder:
        go_on = click("choose", name="view-practice", value=harder[0])
        st.button(t("practice.harder"), "harder", on_click=go_on, type="primary")


def _toolbar(lesson: Lesson, level: Level, progress: PracticeProgress, count: int) -> None:
    t = lesson.t
    right = [attempt for attempt in progress.closed if attempt.is_right]
    at_first_try = sum(not each.misses for each in right)
    with row("toolbar", vertical_alignment="center"):
        st.button(
            t("nav.back"),
            "back",
            on_click=click("turn_problem", level=level, by=-1),
            icon=":material/arrow_back:",
            disabled=progress.index == 0,
            size="small",
        )
        st.button(
            t("nav.next"),
            "next",
            on_click=click("turn_problem", level=level, by=1),
            icon=":material/arrow_forward:",
            icon_position="right",
            disabled=progress.index + 1 == count,
            size="small",
        )
        score = t("practice.score", right=len(right), count=len(progress.closed), first=at_first_try)
        display.show([Text(score)])
        st.button(t("practice.again"), "again", on_click=click("ask_again", level=level), size="small")
        st.button(
            t("practice.new"),
            "new-exercise",
            t("practice.new_help"),
            click("new_exercise"),
            icon=":material/casino:",
            size="small",
        )


def _answer_form(
    lesson: Lesson, problem: Problem, attempt: Attempt, level: Level, progress: PracticeProgress
) -> None:
    t, index = lesson.t, progress.index
    key = f"answer-{level}-{progress.seed}-{index}-{t.language}"
    with st.form("answer", border=False):
        if problem.choices:
            labels = [as_code(short_name(choice)) for choice in problem.choices]
            st.radio(t("practice.answer"), range(len(labels)), None, labels.__getitem__, key, horizontal=True)
        with row():
            if not problem.choices:
                st.text_input(t("practice.answer"), key=key, width=220, autocomplete="off")
            st.form_submit_button(
                t("practice.check"),
                type="primary",
                on_click=lambda: act("answer", level=level, index=index, typed=str(st.session_state[key])),
            )
            kind, label = ("answer", "practice.reveal") if attempt.has_hint else ("hint", "practice.ask_hint")
            st.form_submit_button(t(label), on_click=click("help", level=level, index=index, kind=kind))


def _feedback(lesson: Lesson, problem: Problem, attempt: Attempt, is_caught_up: bool) -> list[Block]:
    t, blocks = lesson.t, list[Block]()
    if len(attempt.verdicts) > 1:
        blocks.append(Text(t("practice.either")))
    for verdict in attempt.verdicts:
        named = "pick_one" if problem.choices and verdict == "unreadable" else verdict
        blocks.append(Text(t(f"verdict.{named}"), "verdict" if attempt.is_right else "warning"))
    if attempt.is_closed:
        return [
            *blocks,
            Text(t("practice.answer_is", answer=problem.answer_text), "heading"),
            *(problem.worked if is_caught_up else [Text(t("practice.working_waits"), "caption")]),
        ]
    if attempt.has_hint:
        blocks.append(Text(problem.hint, "note"))
    if attempt.misses:  # a second miss closes the question
        blocks.append(Text(t("practice.last_try"), "caption"))
    return blocks
