"""Try your own split: the learner replaces a node's question."""

from dataclasses import replace
from datetime import UTC

import numpy as np
import streamlit as st

from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.figures import date_text, figure
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Outline, Place
from gbdt_app.project import read_moment
from gbdt_app.ui import display
from gbdt_app.ui.controls import chosen, guarded, pick, row, train
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import ForcedSplit


def show(current: Visitor, lesson: Lesson, place: Place) -> None:
    t, tree = lesson.t, lesson.replay(place).tree
    split = tree.splits[place.split]
    owner = lesson.output_class(place.output) if lesson.task == "multiclass" else None
    here = ForcedSplit(place.round, owner, tree.nodes[split.node].path, "", "is_blank")
    display.show([Text(t("force.intro", question=lesson.question_text(split.question)))])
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
        "own-column", t("word.column"), columns, lesson.column_name, default=split.question.column, width=220
    )
    feature, cells = lesson.data.features[column], lesson.data.values[column, replay.rows(split.node)]
    here = replace(here, column=lesson.column_name(column))
    if feature.kind == "category":
        codes = np.unique(cells).astype(int).tolist()
        code = pick(
            "own-category", t("force.equals"), codes, lambda code: lesson.cell_text(column, code), width=200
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
    place = Outline(trace).nearest(place)
    numbers = [
        each.split_number
        for each in trace.rounds[place.round - 1][place.output].nodes
        if each.path == here.path
    ]
    current.place = place._replace(split=numbers[0]) if numbers and numbers[0] is not None else place


def _beside_greedy(current: Visitor, lesson: Lesson, place: Place) -> None:
    t, traces = lesson.t, (lesson.trace, train(replace(current.project, forced=())))
    columns = [(t(f"loss.{lesson.task}"), [t("force.yours"), t("force.greedy")])]
    after_this = [figure(each.training_losses[min(place.round, len(each.rounds))]) for each in traces]
    at_end = [figure(each.training_losses[-1]) for each in traces]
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
