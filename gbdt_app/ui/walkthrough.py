"""The home page: one step at a time."""

import time
from functools import cache, partial
from typing import Any

import streamlit as st

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.chapters.boosting.trees import LEAVES_WRITTEN_OUT
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.project import Project
from gbdt_app.ui import address, display, own_split, step_panels
from gbdt_app.ui.controls import bound, guarded, row
from gbdt_app.ui.pickers import follow_picker, leaf_picker
from gbdt_app.ui.state import Visitor, visitor

PLAY_SECONDS = 2.5
_GENTLE_CAP = 2.0


def page() -> None:
    current = visitor()
    _lesson_view(current, current.project, current.next_play_time is None)


@st.fragment
def _lesson_view(current: Visitor, project_in_sidebar: Project, was_paused: bool) -> None:
    """A fragment, so that a step redraws neither the sidebar nor the navigation."""
    # Only a full run shows messages, and stops the browser's timer for Play.
    is_paused = current.next_play_time is None
    if current.project is not project_in_sidebar or current.messages or is_paused != was_paused:
        st.rerun()
    address.update_address(current)  # first, so that the browser sees to it while the step is being built
    _step(current)


def _step(current: Visitor) -> None:
    if (lesson := display.current_lesson()) is None:
        return
    place = lesson.outline.nearest(current.place)
    # The slow work comes first, so that the elements go out together and the browser renders once.
    step = lesson.step(place)
    pieces = display.rendered(step.blocks)
    _toolbar(current, lesson, place)
    with st.container(key="step"):
        display.heading(step.title, *step.sentences, kicker=step.kicker)
        display.send(pieces, "step")
    if place.stage == "outputs" and len(lesson.replay(place).tree.leaves()) > LEAVES_WRITTEN_OUT:
        leaf_picker(current, lesson, place, "leaf")
    _remedies(current, lesson, place)
    own_split.broken_splits(current, lesson)
    step_panels.show(current, lesson, place)
    if current.next_play_time is not None:
        _play(lesson)


def _move(current: Visitor, lesson: Lesson, direction: int) -> None:
    following = lesson.outline.neighbour(current.place, direction)
    current.place = following or current.place
    if current.next_play_time is not None:
        current.next_play_time = None if current.place.stage == "model" else time.monotonic() + PLAY_SECONDS


def _toggle_play(current: Visitor) -> None:
    if current.next_play_time is None and current.place.stage == "model":
        current.place = Place()
    current.next_play_time = time.monotonic() + PLAY_SECONDS / 2 if current.next_play_time is None else None


@st.fragment(run_every=PLAY_SECONDS / 5)
def _play(lesson: Lesson) -> None:
    current = visitor()
    if current.next_play_time is not None and time.monotonic() >= current.next_play_time:
        _move(current, lesson, 1)
        st.rerun()


def _toolbar(current: Visitor, lesson: Lesson, place: Place) -> None:
    t, outline, is_playing = lesson.t, lesson.outline, current.next_play_time is not None

    def go(**changes: Any) -> None:
        # A quick click on Next carries these widgets' values from the step before, which is no choice.
        if not (st.session_state.get("next") or st.session_state.get("back")):
            current.place = outline.nearest(place._replace(**changes))

    def go_to_round(number: int) -> None:
        go(round=number, stage=place.stage if place.stage not in ("start", "model") else "residuals")

    round_name = cache(lambda number: t("round_number", round=number))  # Streamlit asks several times
    with row("toolbar", vertical_alignment="center"):
        back, forward = (partial(_move, current, lesson, direction) for direction in (-1, 1))
        st.button(
            t("nav.back"),
            "back",
            on_click=back,
            icon=":material/arrow_back:",
            disabled=place.stage == "start",
            size="small",
        )
        st.button(
            t("nav.next"),
            "next",
            on_click=forward,
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            disabled=place.stage == "model",
            size="small",
        )
        icon = ":material/pause:" if is_playing else ":material/play_arrow:"
        st.button(
            t("nav.pause" if is_playing else "nav.play"),
            "play",
            on_click=partial(_toggle_play, current),
            icon=icon,
            size="small",
        )
        bound(
            st.segmented_control,
            "stage",
            t("nav.stage"),
            place.stage,
            lambda stage: go(stage=stage, split=0),
            options=list(lesson.stages),
            format_func=lambda stage: t(f"stage.{stage}"),
            required=True,
            size="small",
            label_visibility="collapsed",
        )
        bound(
            st.selectbox,
            "round",
            t("word.round"),
            place.round,
            go_to_round,
            options=range(1, outline.round_count + 1),
            format_func=round_name,
            label_visibility="collapsed",
            width=126,
        )
        follow_picker(current, lesson)
        if lesson.target.owners:
            bound(
                st.selectbox,
                "class",
                t("word.class"),
                place.output,
                lambda output: go(
                    output=output,
                    stage=place.stage if place.stage not in ("start", "softmax") else "residuals",
                ),
                options=range(len(lesson.target.classes)),
                format_func=lambda output: t("tree_for", label=lesson.target.label(output)),
                label_visibility="collapsed",
                width=200,
            )


def _remedies(current: Visitor, lesson: Lesson, place: Place) -> None:
    """One-click versions of what the step's notes suggest."""
    codes, settings = {note.code for note in notes_at(lesson, place)}, lesson.settings
    offers: dict[str, dict[str, float | None]] = {}
    if codes & {"overshoot", "step_too_long"}:
        offers["halve_rate"] = {"learning_rate": settings.learning_rate / 2}
    if "overshoot" in codes:
        offers["cap_outputs"] = {
            "max_delta_step": min(_GENTLE_CAP, (settings.max_delta_step or 2 * _GENTLE_CAP) / 2)
        }
    if codes & {"rounding_stalled", "rounding_certain", "rise_by_rounding"}:
        offers["exact"] = {"decimals": None}
    if offers:
        with row():
            for name, changes in offers.items():
                label = lesson.t(f"remedy.{name}", value=next(iter(changes.values())))
                st.button(
                    label, f"remedy-{name}", on_click=guarded(partial(current.change_settings, **changes))
                )
