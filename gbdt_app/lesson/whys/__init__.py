"""The views that open under a step: answers to "why?", and what did not fit on the screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.blocks import Block, Grid
from gbdt_app.lesson.chapters.boosting import residuals
from gbdt_app.lesson.diagrams import MOST_BOXES_ACROSS, splits_made, tree_diagram
from gbdt_app.lesson.grids import FEATURES_ON_SCREEN, leaves_grid
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.rows import ROWS_ON_SCREEN
from gbdt_app.lesson.whys.gradient import why_gradient
from gbdt_app.lesson.whys.link import why_log_odds
from gbdt_app.lesson.whys.loss import loss_worked_out
from gbdt_app.lesson.whys.output import why_divide
from gbdt_app.lesson.whys.split import why_this_split
from gbdt_engine._inspect import Indices

ROWS_A_PAGE = 20


class Choices:
    """What a view asks of the reader. These answers are the defaults; the app puts up a control for each."""

    def pick(self, name: str, label: str, options: Sequence[str], width: int | None = None) -> int:
        return 0

    def output(self, name: str) -> int:
        return 0

    def leaf(self, name: str) -> None:
        """The answer is the lesson's `picked_leaf`."""

    def page(self, name: str, rows: Indices) -> Indices:
        return rows[:ROWS_A_PAGE]


class View(NamedTuple):
    applies: Callable[[Lesson, Place], bool]
    build: Callable[[Lesson, Place, Choices], Sequence[Block]]
    is_named_by_loss: bool = False


def offered(lesson: Lesson, place: Place) -> dict[str, str]:
    """Each view that a step has → its label."""
    return {
        name: (lesson.of_loss if view.is_named_by_loss else lesson.t)(f"panel.{name}")
        for name, view in VIEWS.items()
        if view.applies(lesson, place)
    }


def _split(lesson: Lesson, place: Place, ask: Choices) -> list[Block]:
    # The winning column comes first, so that the chart starts on it at every split.
    asked = lesson.replay(place).tree.splits[place.split].question.column
    columns = sorted(range(len(lesson.data.features)), key=lambda column: column != asked)
    names = [lesson.rules.column_name(column) for column in columns]
    return why_this_split(
        lesson, place, columns[ask.pick("gain-column", lesson.t("why_split.column"), names, 280)]
    )


def _divide(lesson: Lesson, place: Place, ask: Choices) -> list[Block]:
    ask.leaf("newton-leaf")
    return why_divide(lesson, place)


def _loss(lesson: Lesson, place: Place, ask: Choices) -> list[Block]:
    rows = ask.page("loss-rows", np.arange(lesson.rows.count))
    return _paged(*loss_worked_out(lesson, 0 if place.stage == "start" else place.round, rows))


def _leaves_so_far(lesson: Lesson, place: Place) -> list[int]:
    """None at a step that shows no tree."""
    shows_tree = place.stage in ("split", "prune", "outputs")
    return lesson.replay(place).tree.leaves(grown=splits_made(lesson, place)) if shows_tree else []


def _is_grown(lesson: Lesson, place: Place) -> bool:
    is_growing = place.stage == "split" and place.split + 1 < len(lesson.replay(place).tree.splits)
    return bool(_leaves_so_far(lesson, place)) and not is_growing


def _leaf_rows(lesson: Lesson, place: Place, ask: Choices) -> list[Block]:
    replay, leaves = lesson.replay(place), _leaves_so_far(lesson, place)
    rules = [lesson.rules.rule_text(replay.tree, leaf) for leaf in leaves]
    leaf = leaves[ask.pick("listed-leaf", lesson.t("word.leaf"), rules)]
    return _paged(residuals.grid(lesson, place, ask.page("leaf-rows", replay.rows(leaf))))


def _has_more_table(lesson: Lesson, place: Place) -> bool:
    has_more_columns = place.stage == "start" and len(lesson.data.features) > FEATURES_ON_SCREEN
    return bool(lesson.stages[place.stage].grid) and (lesson.rows.count > ROWS_ON_SCREEN or has_more_columns)


def _all_rows(lesson: Lesson, place: Place, ask: Choices) -> list[Block]:
    grid = lesson.stages[place.stage].grid
    return _paged(grid(lesson, place, ask.page("all-rows", np.arange(lesson.rows.count)))) if grid else []


def _paged(*blocks: Block) -> list[Block]:
    """A page of rows is no even spread, so its caption goes."""
    return [replace(block, caption="") if isinstance(block, Grid) else block for block in blocks]


VIEWS = {
    "why_gradient": View(
        lambda _, place: place.stage == "residuals", lambda lesson, place, _: why_gradient(lesson, place)
    ),
    "why_split": View(
        lambda lesson, place: place.stage == "split" and bool(lesson.replay(place).tree.splits), _split
    ),
    "why_divide": View(lambda _, place: place.stage == "outputs", _divide, is_named_by_loss=True),
    "why_log_odds": View(
        lambda lesson, place: lesson.outline.ends_round(place),
        lambda lesson, place, ask: why_log_odds(lesson, place._replace(output=ask.output("sigmoid-class"))),
        is_named_by_loss=True,
    ),
    "why_loss": View(lambda lesson, place: place.stage == "start" or lesson.outline.ends_round(place), _loss),
    "leaves": View(_is_grown, lambda lesson, place, _: [leaves_grid(lesson, place)]),
    "leaf_rows": View(lambda lesson, place: bool(_leaves_so_far(lesson, place)), _leaf_rows),
    "whole_tree": View(
        lambda lesson, place: len(_leaves_so_far(lesson, place)) > MOST_BOXES_ACROSS,
        lambda lesson, place, _: [tree_diagram(lesson, place, whole=True)],
    ),
    "all_rows": View(_has_more_table, _all_rows),
}
