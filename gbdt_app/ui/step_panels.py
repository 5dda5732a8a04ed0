"""The closed panels under a step: the "why?" views, and what did not fit on the screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from gbdt_app.lesson import grids, whys
from gbdt_app.lesson.blocks import Grid
from gbdt_app.lesson.diagrams import MOST_BOXES_ACROSS
from gbdt_app.lesson.lesson import ROWS_ON_SCREEN, Lesson
from gbdt_app.lesson.loss import loss_worked_out
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.tree_steps import tree_diagram
from gbdt_app.ui import display, own_split
from gbdt_app.ui.controls import chosen, class_picker, page_of, pick
from gbdt_app.ui.pickers import leaf_picker
from gbdt_app.ui.state import Visitor
from gbdt_engine._inspect import Indices

_ROWS_A_PAGE = 20


def show(current: Visitor, lesson: Lesson, place: Place) -> None:
    """One row of buttons, which is lighter on the page and on the browser than a stack of expanders."""
    if not (offers := _offers(lesson, place)):
        return
    opened: str | None = chosen(
        st.pills,
        "panel-step",
        lesson.t("word.view"),
        None,
        options=list(offers),
        format_func=lambda name: lesson.t(f"panel.{name}"),
        label_visibility="collapsed",
    )
    if opened:
        with st.container(key="opened-panel", border=True):
            offers[opened](current, lesson, place)


def _offers(lesson: Lesson, place: Place) -> dict[str, Callable[[Visitor, Lesson, Place], None]]:
    stage, is_regression = place.stage, lesson.task == "regression"
    ends_round = stage == ("softmax" if lesson.task == "multiclass" else "update")
    offers: dict[str, Callable[[Visitor, Lesson, Place], None]] = {}
    if stage == "residuals":
        offers["why_gradient"] = _why_gradient
    if stage == "split" and lesson.replay(place).tree.splits:
        offers |= {"why_split": _why_split, "own_split": own_split.show}
    if stage == "outputs":
        offers["why_mean" if is_regression else "why_divide"] = _why_divide
    if ends_round:
        offers["why_score" if is_regression else "why_log_odds"] = _why_log_odds
    if ends_round or stage == "start":
        offers["why_loss"] = _why_loss
    if stage in ("split", "prune", "outputs"):
        tree = lesson.replay(place).tree
        if stage != "split" or place.split + 1 >= len(tree.splits):
            offers["leaves"] = _leaves
        offers["leaf_rows"] = _leaf_rows
        if len(tree.leaves(grown=_grown(place, len(tree.splits)))) > MOST_BOXES_ACROSS:
            offers["whole_tree"] = _whole_tree
    has_more_columns = stage == "start" and len(lesson.data.features) > grids.FEATURES_ON_SCREEN
    if stage in grids.ROW_GRIDS and (lesson.row_count > ROWS_ON_SCREEN or has_more_columns):
        offers["all_rows"] = _all_rows
    return offers


def _grown(place: Place, split_count: int) -> int | None:
    return {"split": place.split + 1, "prune": split_count}.get(place.stage)


def _why_gradient(_: Visitor, lesson: Lesson, place: Place) -> None:
    display.show(whys.why_gradient(lesson, place), "gradient")


def _why_split(_: Visitor, lesson: Lesson, place: Place) -> None:
    asked = lesson.replay(place).tree.splits[place.split].question.column
    columns = [asked, *(column for column in range(len(lesson.data.features)) if column != asked)]
    # Chosen by rank, so that the chart starts on the winning column at every split.
    label = lesson.t("why_split.column")
    rank = pick(
        "gain-column", label, range(len(columns)), lambda rank: lesson.column_name(columns[rank]), width=280
    )
    display.show(whys.why_this_split(lesson, place, columns[rank]), "candidates")


def _why_divide(current: Visitor, lesson: Lesson, place: Place) -> None:
    leaf_picker(current, lesson, place, "newton-leaf")
    display.show(whys.why_divide(lesson, place), "newton")


def _why_log_odds(_: Visitor, lesson: Lesson, place: Place) -> None:
    place = place._replace(output=class_picker(lesson, "sigmoid-class"))
    display.show(whys.why_log_odds(lesson, place), "sigmoid")


def _why_loss(_: Visitor, lesson: Lesson, place: Place) -> None:
    rows = np.array(page_of("loss-rows", lesson.row_count, _ROWS_A_PAGE))
    shown = loss_worked_out(lesson, 0 if place.stage == "start" else place.round, rows)
    display.show([replace(block, caption="") if isinstance(block, Grid) else block for block in shown])


def _leaves(_: Visitor, lesson: Lesson, place: Place) -> None:
    display.show([grids.leaves_grid(lesson, lesson.replay(place))])


def _leaf_rows(_: Visitor, lesson: Lesson, place: Place) -> None:
    t, replay = lesson.t, lesson.replay(place)
    leaves = replay.tree.leaves(grown=_grown(place, len(replay.tree.splits)))
    rules = [lesson.rule_text(replay.tree, leaf) for leaf in leaves]
    picked = pick("listed-leaf", t("word.leaf"), range(len(leaves)), rules.__getitem__)
    _paged("leaf-rows", replay.rows(leaves[picked]), partial(grids.residual_grid, lesson, place))


def _whole_tree(_: Visitor, lesson: Lesson, place: Place) -> None:
    display.show([tree_diagram(lesson, place, whole=True)], "whole")


def _all_rows(_: Visitor, lesson: Lesson, place: Place) -> None:
    _paged("all-rows", np.arange(lesson.row_count), partial(grids.ROW_GRIDS[place.stage], lesson, place))


def _paged(name: str, rows: Indices, grid: Callable[[Indices], Grid]) -> None:
    shown = page_of(name, len(rows), _ROWS_A_PAGE)
    display.show([replace(grid(rows[shown.start : shown.stop]), caption="")])
