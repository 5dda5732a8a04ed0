"""Friedman's method."""

from typing import ClassVar

from gbdt_app.lesson.blocks import Block, Formula
from gbdt_app.lesson.chapters import ending
from gbdt_app.lesson.chapters.boosting import model, moments, residuals, start, story, trees, update
from gbdt_app.lesson.chapters.chapter import Chapter, Stage
from gbdt_app.lesson.chapters.splits import split_moment
from gbdt_app.lesson.expressions import Figure
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import (
    MOST_CLASS_COLUMNS,
    Column,
    Moment,
    Picture,
    columns_at,
    miss_columns,
    predicted_columns,
    standing,
)
from gbdt_app.lesson.outline import Place, StageName
from gbdt_app.lesson.printing import in_letters
from gbdt_app.lesson.workings.figures import sorted_terms
from gbdt_app.lesson.workings.rows import row_working
from gbdt_engine._inspect import Trace


class Boosting(Chapter):
    whys: ClassVar[tuple[str, ...]] = (
        "why_gradient",
        "why_split",
        "why_divide",
        "why_log_odds",
        "why_loss",
        "why_column",
        "why_library",
    )
    convergence = ("predictions", "residuals", "loss", "importance", "confusion")

    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        softmax: dict[StageName, Stage] = {"softmax": Stage("round", update.softmax_step, moments.softmax)}
        return {
            "start": Stage("model", start.step, moments.start),
            "residuals": Stage("tree", residuals.step, moments.residuals),
            **self.growth(),
            "outputs": Stage("tree", trees.outputs_step, moments.outputs),
            "update": Stage("tree", update.step, moments.update),
            **(softmax if len(trace.start) > 1 else {}),
            "model": Stage("model", model.step, ending.ending),
        }

    def growth(self) -> dict[StageName, Stage]:
        return {"split": Stage("split", trees.split_step, split_moment)}

    def opening(self, lesson: Lesson) -> Moment:
        return story.opening(lesson)

    def voices(self, trace: Trace) -> tuple[str, ...]:
        """Where a tree fits something other than the residual, the lesson calls it by its own name."""
        return () if trace.loss.gradient_is_gap else ("of_gradient",)

    def standing(self, lesson: Lesson, place: Place) -> Picture:
        return standing(lesson, place)

    def columns(self, lesson: Lesson, place: Place) -> list[Column]:
        done, k = place.round, place.output
        columns = [*columns_at(lesson, done - 1, k), *columns_at(lesson, done, k)]
        others = range(k + 1)[-MOST_CLASS_COLUMNS:-1] if k + 1 == len(lesson.trace.start) else ()
        for_softmax = [column for other in others for column in predicted_columns(lesson, done, other)]
        return [*columns, *miss_columns(lesson, done - 1, k), *for_softmax]

    def row_working(self, lesson: Lesson, place: Place, row: int) -> list[Block]:
        return row_working(lesson, place, row)

    def leaf_working(self, lesson: Lesson, leaf: NodeFigures) -> list[Block]:
        symbol, *worked = lesson.arithmetic.output("", leaf).parts
        line = Formula("", (symbol, " = ", *in_letters(leaf.output.expression), *worked))
        return [line, *sorted_terms(lesson, leaf.output)]

    def leaf_gist(self, lesson: Lesson, leaf: NodeFigures) -> str:
        output = leaf.output.value
        return lesson.t("story.up" if output > 0 else "story.down") if output else "–"

    def crowd_facts(self, node: NodeFigures, with_range: bool = False) -> dict[str, Figure]:
        facts = {"tree.mean_residual": node.mean_residual}
        if not with_range:
            return facts
        low, high = (node.residual(node.rows[at]) for at in (node.heights.argmin(), node.heights.argmax()))
        return facts | ({"tree.least": low, "tree.most": high} if low.shown != high.shown else {})
