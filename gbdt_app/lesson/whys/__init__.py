"""The answers to "why?", which open in the working pane."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.whys.column import why_column
from gbdt_app.lesson.whys.exponential import why_exponential
from gbdt_app.lesson.whys.gradient import why_gradient
from gbdt_app.lesson.whys.library import XGBOOST_DEFAULTS, why_library
from gbdt_app.lesson.whys.link import why_log_odds
from gbdt_app.lesson.whys.loss import why_loss
from gbdt_app.lesson.whys.middle import why_middle
from gbdt_app.lesson.whys.output import why_divide
from gbdt_app.lesson.whys.split import why_this_split


class View(NamedTuple):
    """`build` takes what the reader has picked of the kind that it is `about`, or None."""

    applies: Callable[[Lesson, Place], bool]
    build: Callable[[Lesson, Place, int | None], Sequence[Block]]
    about: Literal["row", "node", "column"]
    is_named_by_loss: bool = False
    remedies: Mapping[str, Mapping[str, Any]] = {}  # changes to the settings that it offers, by name


def offered(lesson: Lesson, place: Place) -> dict[str, str]:
    """Each view that a step has → its label."""
    return {
        name: (lesson.of_loss if view.is_named_by_loss else lesson.t)(f"panel.{name}")
        for name, view in VIEWS.items()
        if name in lesson.chapter.whys and view.applies(lesson, place)
    }


def _has_split(lesson: Lesson, place: Place) -> bool:
    return place.stage == "split" and bool(lesson.replay(place).tree.splits)


def _ends_round(lesson: Lesson, place: Place) -> bool:
    return lesson.outline.ends_round(place)


def _why_this_output(lesson: Lesson, place: Place, node: int | None) -> list[Block]:
    return (why_divide if lesson.formulas.takes_newton_step else why_middle)(lesson, place, node)


VIEWS = {
    "why_gradient": View(lambda _, place: place.stage == "residuals", why_gradient, "row"),
    "why_split": View(_has_split, why_this_split, "column"),
    "why_exponential": View(lambda _, place: place.stage in ("say", "reweigh"), why_exponential, "row"),
    "why_divide": View(
        lambda _, place: place.stage == "outputs", _why_this_output, "node", is_named_by_loss=True
    ),
    "why_log_odds": View(_ends_round, why_log_odds, "row", is_named_by_loss=True),
    "why_loss": View(
        lambda lesson, place: place.stage == "start" or _ends_round(lesson, place), why_loss, "row"
    ),
    "why_column": View(lambda _, place: place.stage == "new", why_column, "column"),
    "why_library": View(
        lambda _, place: place.stage == "model",
        why_library,
        "row",
        remedies={"xgboost_defaults": XGBOOST_DEFAULTS},
    ),
}
