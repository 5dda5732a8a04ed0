"""The Practice page: one problem at a time, with a hint first and then the worked answer."""

from functools import partial

import streamlit as st

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.practice.choosing import LEVELS, practice_sheet
from gbdt_app.lesson.practice.exercise import exercise
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.sheet import Level
from gbdt_app.ui import display
from gbdt_app.ui.controls import as_typed, guarded, row, tabs
from gbdt_app.ui.models import fitted_part
from gbdt_app.ui.sittings import Attempt, Sitting
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.work import Work
from gbdt_engine import InputError


def page() -> None:
    current = visitor()
    if (lesson := display.current_lesson()) is None:
        return
    t, level = lesson.t, tabs("practice", LEVELS, "practice.level")
    sitting = current.sittings.of(current.project, level)
    try:
        sheet = current.remember(
            "problems",
            (fitted_part(current.project), t, level, sitting.seed),
            lambda: practice_sheet(current.project, lesson.trace, t, sitting.seed, level),
        )
    except InputError as error:
        display.show(display.told([error]))
        return
    asked = sheet.problems
    sitting.index = min(sitting.index, len(asked) - 1)
    problem, attempt = asked[sitting.index], sitting.attempts.setdefault(sitting.index, Attempt())
    _toolbar(current, lesson, sitting, len(asked))
    title = t(
        "practice.title", number=sitting.index + 1, count=len(asked), kind=t(f"practice.kind.{problem.kind}")
    )
    display.heading(title, problem.prompt, kicker=problem.where)
    work, beside = st.columns([0.42, 0.58], gap="medium")
    with beside:
        display.show(sheet.givens, "scene")
    with work:
        if not attempt.is_closed:
            _answer_form(lesson, problem, attempt, f"answer-{level}-{sitting.seed}-{sitting.index}")
        feedback = _feedback(lesson, problem, attempt, sitting.is_caught_up)
        display.show(feedback[:1], "verdict")
        if len(sitting.closed) == len(asked):
            _way_on(lesson, sitting, level)
        with st.container(key="feedback"):
            display.show(feedback[1:], "feedback")


def _way_on(lesson: Lesson, sitting: Sitting, level: Level) -> None:
    t, harder = lesson.t, LEVELS[LEVELS.index(level) + 1 :]
    right = sum(attempt.is_right for attempt in sitting.closed)
    display.show([Text(t("practice.finished", right=right, count=len(sitting.closed)), "note")])
    if harder:
        go_on = partial(visitor().choices.update, {"view-practice": harder[0]})
        st.button(t("practice.harder"), "harder", on_click=go_on, type="primary")


def _toolbar(current: Visitor, lesson: Lesson, sitting: Sitting, count: int) -> None:
    t = lesson.t

    def turn(direction: int) -> None:
        sitting.index = min(max(sitting.index + direction, 0), count - 1)

    def new_exercise() -> None:
        seed = current.choices["count-exercise"] = current.choices.get("count-exercise", 0) + 1
        project = exercise(seed, lesson.data.task.name, lesson.settings, t)
        current.open(Work(project, t("shelf.exercise"), "exercise"))

    right = [attempt for attempt in sitting.closed if attempt.is_right]
    with row("toolbar", vertical_alignment="center"):
        st.button(
            t("nav.back"),
            "back",
            on_click=turn,
            args=(-1,),
            icon=":material/arrow_back:",
            disabled=sitting.index == 0,
            size="small",
        )
        is_last = sitting.index + 1 == count
        st.button(
            t("nav.next"),
            "next",
            on_click=turn,
            args=(1,),
            icon=":material/arrow_forward:",
            icon_position="right",
            disabled=is_last,
            size="small",
        )
        display.show(
            [
                Text(
                    t(
                        "practice.score",
                        right=len(right),
                        count=len(sitting.closed),
                        first=sum(not each.misses for each in right),
                    )
                )
            ]
        )
        st.button(t("practice.again"), "again", on_click=sitting.ask_again, size="small")
        st.button(
            t("practice.new"),
            "new-exercise",
            t("practice.new_help"),
            guarded(new_exercise),
            icon=":material/casino:",
            size="small",
        )


def _answer_form(lesson: Lesson, problem: Problem, attempt: Attempt, key: str) -> None:
    t, key = lesson.t, f"{key}-{lesson.t.language}"
    with st.form("answer", border=False):
        if problem.choices:
            options = range(len(problem.choices))
            st.radio(
                t("practice.answer"),
                options,
                None,
                lambda place: as_typed(problem.choices[place]),
                key,
                horizontal=True,
            )
        with row():
            if not problem.choices:
                st.text_input(t("practice.answer"), key=key, width=220, autocomplete="off")
            st.form_submit_button(
                t("practice.check"),
                type="primary",
                on_click=lambda: attempt.answer(problem, str(st.session_state[key])),
            )
            field_name, label = (
                ("is_closed", "practice.reveal") if attempt.has_hint else ("has_hint", "practice.ask_hint")
            )
            st.form_submit_button(t(label), on_click=lambda: setattr(attempt, field_name, True))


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
    blocks += [Text(problem.hint, "note")] * attempt.has_hint
    return blocks + [Text(t("practice.last_try"), "caption")] * len(attempt.misses)
