"""The player's host: it answers the browser's wishes for parts, and carries out the reader's actions."""

from collections.abc import Callable
from dataclasses import replace
from secrets import token_hex
from typing import Any

import streamlit as st

from gbdt_app.lesson.advice import forced_split_problem, remedies
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.cuts import Cuts
from gbdt_app.render import drawing, player
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.programme import Playlist
from gbdt_app.ui import display, fitting, plotly_file, waiting
from gbdt_app.ui.controls import guarded, row
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.turns import on_the_spot
from gbdt_engine import InputError
from gbdt_engine._inspect import Question, Trace

Json = dict[str, Any]
_MOST_PARTS_A_TRIP = 40
_PAGES_OFFERED = ("practice", "data", "predict")


def show(lesson: Lesson, key: str, playlist: Playlist | None = None, hides_results: bool = False) -> None:
    """With a `playlist` of its own, a stage leaves the visitor's place in the lesson alone."""
    current = visitor()
    _fragment(
        current,
        current.project,
        Scenes(lesson, playlist or Playlist(), drawing.layout),
        key,
        playlist is None,
        hides_results,
    )


@st.fragment
def _fragment(
    current: Visitor, project: object, scenes: Scenes, key: str, keeps_place: bool, hides_results: bool
) -> None:
    """So that a wish redraws neither the sidebar nor the navigation."""
    lesson = scenes.lesson
    # A model that comes back gets a new name, since the browser has dropped its parts.
    threshold = lesson.threshold if keeps_place else None  # only the ending speaks of it
    model = current.remember(
        f"model-{key}", (project, current.t.language, scenes.playlist, threshold), token_hex
    )
    if page := current.choices.pop("go-to-page", None):
        st.switch_page(f"pages/{page}.py")
    # A click that leaves with a wish is sent as part of it, and runs this fragment alone.
    if current.is_page_stale:
        st.rerun()
    wish: Json = st.session_state.get(key, {}).get("wish") or {}
    place = (
        current.work.place if keeps_place else Place.from_code(wish.get("bookmark", {}).get("step", "new"))
    )
    is_reading = wish.get("model") == model
    with on_the_spot.take(is_urgent=is_reading):
        if is_reading:
            parts = scenes.answer(wish["keys"][:_MOST_PARTS_A_TRIP])
        else:
            parts = scenes.first_parts(place or Place("new"), lesson.rows.followed)

    def take_bookmark() -> None:
        wish = st.session_state[key]["wish"]
        if keeps_place and wish["cue"] == current.cue:
            current.work.keep_bookmark(wish["bookmark"])

    def act() -> None:
        action = st.session_state[key]["action"]
        if action and action["model"] == model and current.project is project:  # a second click finds it done
            current.work.keep_bookmark(action["bookmark"])
            _act(current, lesson, action)

    delivery = {
        "model": model,
        "serial": wish.get("serial"),  # or the same answer twice would not be delivered
        "parts": parts,
        "cue": current.cue,
        "bookmark": current.work.bookmark
        if keeps_place
        else {"step": Place("new").code, "row": None, "why": None},
        "hidesResults": hides_results,
        "plotly": plotly_file.address(),
        "entry": "streamlit.js",
        "sources": None if wish else player.sources(),
    }
    component = st.components.v2.component("stage", js=player.loader(), isolate_styles=False)
    component(key=key, data=delivery, on_wish_change=take_bookmark, on_action_change=guarded(act))


def _act(current: Visitor, lesson: Lesson, action: Json) -> None:
    place = lesson.outline.nearest(current.work.place)
    if action["do"] == "page" and action["name"] in _PAGES_OFFERED:
        current.choices["go-to-page"] = action["name"]
    elif action["do"] == "remedy":
        of_views = {
            name: changes for view in lesson.chapter.whys.values() for name, changes in view.remedies.items()
        }
        current.try_settings(**(of_views | remedies(lesson, place)).get(action["name"], {}))
    elif action["do"] == "force":
        asked = (action[name] for name in ("column", "test", "value", "blankIsYes"))
        _force(current, lesson, place, Question(*asked))
    elif action["do"] == "unforce":
        _force(current, lesson, place, None)


def _force(current: Visitor, lesson: Lesson, place: Place, question: Question | None) -> None:
    """Replaces the node's forced question, or removes it, and stays with that node."""
    cuts = Cuts(lesson, lesson.node(place, lesson.replay(place).tree.splits[place.split].node))
    site, wanted = cuts.site, [] if question is None else [cuts.forced(question)]
    others = [
        each
        for each in current.project.forced
        if (each.round, each.tree_class, each.path) != (site.round, site.tree_class, site.path)
    ]
    project = replace(current.project, forced=(*others, *wanted))

    def finish(fit: Callable[[], Trace]) -> None:
        trace = fit()
        if wanted and forced_split_problem(trace, wanted[0]):
            raise InputError("split_impossible", count=trace.settings.min_samples_leaf)
        current.keep_model(project, trace)
        current.force(project.forced)
        near = open_lesson(trace, current.t).outline.nearest(place)
        kept = trace.rounds[near.round - 1][near.output].node_at(site.path)
        current.go(
            near if kept is None or kept.split_number is None else near._replace(split=kept.split_number)
        )

    waiting.then(current, fitting.task(project), finish)


def broken_splits(current: Visitor, lesson: Lesson) -> None:
    """Forced splits that an edit has made impossible stay in the project until the learner removes them."""
    with st.container(key="broken-splits"):
        for index, split in enumerate(current.project.forced):
            if problem := forced_split_problem(lesson.trace, split):
                others = current.project.forced[:index] + current.project.forced[index + 1 :]
                with row(vertical_alignment="center"):
                    display.show(display.told([problem]))
                    remove = guarded(current.force, others)
                    st.button(lesson.t("force.remove"), f"drop-forced-{index}", on_click=remove)
