"""Try your own split: the learner replaces a node's question."""

from dataclasses import replace
from datetime import UTC

import numpy as np
import streamlit as st

from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import date_text
from gbdt_app.lesson.outline import Place
from gbdt_app.project import read_moment
from gbdt_app.ui import display
from gbdt_app.ui.controls import chosen, guarded, pick, row, train
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import ForcedSplit


def show(current: Visitor, lesson: Lesson, place: Place) -> None:
    t, tree = lesson.t, lesson.replay(place).tree
    split = tree.splits[place.split]
    owner = lesson.data.owner_names[place.output]
    here = ForcedSplit(place.round, owner, tree.nodes[split.node].path, "", "is_blank")
    display.show([Text(t("force.intro", question=lesson.rules.question_text(split.question)))])
    with row():
        try:
            wanted = _question_form(lesson, place, here)
        except InputError as error:
            display.show(display.told([error]))
            return
        st.button(
            t("force.apply"), "force", type="primary", on_click=guarded(_force, current, place, here, wanted)
        )
        if split.forced:
            st.button(
                t("force.undo"),
                "unforce",
                icon=":material/undo:",
                on_click=guarded(_force, current, place, here, None),
            )
    display.show(display.told(current.choices.pop("force-refusals", [])))
    if current.project.forced:
        _beside_greedy(current, lesson, place)


def _question_form(lesson: Lesson, place: Place, here: ForcedSplit) -> ForcedSplit:
    t, replay = lesson.t, lesson.replay(place)
    split = replay.tree.splits[place.split]
    columns = range(len(lesson.data.features))
    column = pick(
        "own-column",
        t("word.column"),
        columns,
        lesson.rules.column_name,
        default=split.question.column,
        width=220,
    )
    feature, cells = lesson.data.features[column], lesson.data.values[column, replay.rows(split.node)]
    here = replace(here, column=lesson.rules.column_name(column))
    if feature.kind == "category":
        codes = np.unique(cells).astype(int).tolist()
        code = pick(
            "own-category",
            t("force.equals"),
            codes,
            lambda code: lesson.rules.cell_text(column, code),
            width=200,
        )
        return replace(here, test="equals", value=feature.categories[code])

    blanks = "no"
    if np.isnan(lesson.data.values[column]).any():
        blanks = pick(
            "own-blanks",
            t("force.blanks"),
            ["no", "yes", "alone"],
            lambda way: t(f"force.blanks_{way}"),
            width=190,
        )
    if blanks == "alone":
        return here
    known = np.sort(cells[~np.isnan(cells)])
    threshold = float(known[(len(known) - 1) // 2]) if len(known) else 0.0
    if feature.kind == "date":
        typed = chosen(
            st.text_input, f"own-date-{column}", t("force.at_most"), date_text(threshold), width=180
        )
        if (moment := read_moment(typed.strip())) is None:
            raise InputError("typed_date", value=typed)
        threshold = moment.replace(tzinfo=UTC).timestamp()
    else:
        threshold = chosen(
            st.number_input,
            f"own-threshold-{column}",
            t("force.at_most"),
            threshold,
            format="%g",
            step=1.0,
            width=160,
        )
    return replace(here, test="at_most", value=threshold, blank_is_yes=blanks == "yes")


def _force(current: Visitor, place: Place, here: ForcedSplit, wanted: ForcedSplit | None) -> None:
    """Replaces the node's forced question, or removes it, and stays with that node."""
    node = (here.round, here.tree_class, here.path)
    others = tuple(
        each for each in current.project.forced if (each.round, each.tree_class, each.path) != node
    )
    forced = others if wanted is None else (*others, wanted)
    trace = current.model(replace(current.project, forced=forced))
    if wanted is not None and forced_split_problem(trace, wanted):
        current.choices["force-refusals"] = [
            InputError("split_impossible", count=trace.settings.min_samples_leaf)
        ]
        return
    current.force(forced)
    place = open_lesson(trace, current.t).outline.nearest(place)
    kept = trace.rounds[place.round - 1][place.output].node_at(here.path)
    current.place = (
        place if kept is None or kept.split_number is None else place._replace(split=kept.split_number)
    )


def _beside_greedy(current: Visitor, lesson: Lesson, place: Place) -> None:
    t, traces = lesson.t, (lesson.trace, train(replace(current.project, forced=())))
    columns = [(lesson.of_loss("name"), [t("force.yours"), t("force.greedy")])]
    losses = [open_lesson(each, t).figures.mean_loss for each in traces]
    after_this = [loss(min(place.round, len(each.rounds))) for loss, each in zip(losses, traces, strict=True)]
    at_end = [loss(len(each.rounds)) for loss, each in zip(losses, traces, strict=True)]
    grid = column_grid(
        [
            *columns,
            figure_column(t("force.after_round", round=place.round), after_this),
            figure_column(t("force.at_end"), at_end),
        ],
        (0,),
    )
    display.show([grid, Text(t("force.greedy_caveat"), "caption")])


def broken_splits(current: Visitor, lesson: Lesson) -> None:
    """Forced splits that an edit has made impossible stay in the project until the learner removes them."""
    for index, split in enumerate(current.project.forced):
        if problem := forced_split_problem(lesson.trace, split):
            others = current.project.forced[:index] + current.project.forced[index + 1 :]
            with row(vertical_alignment="center"):
                display.show(display.told([problem]))
                st.button(
                    lesson.t("force.remove"), f"drop-forced-{index}", on_click=guarded(current.force, others)
                )
