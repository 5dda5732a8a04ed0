"""Friedman's method."""

from collections.abc import Callable
from typing import NamedTuple

from gbdt_app.lesson.blocks import Block, Formula, Step, Text
from gbdt_app.lesson.chapters.boosting import model, moments, residuals, start, story, trees, update
from gbdt_app.lesson.expressions import Expression, Figure
from gbdt_app.lesson.figures import Figures, NodeFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Moment
from gbdt_app.lesson.outline import Place, Scope, StageName
from gbdt_engine._inspect import Loss, Question, Trace


class Stage(NamedTuple):
    scope: Scope
    build: Callable[[Lesson, Place], Step]  # for paper and the terminal
    moment: Callable[[Lesson, Place], Moment]  # for the stage


class Boosting:
    library = "scikit-learn"  # that the exported script compares with

    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        """In order."""
        softmax: dict[StageName, Stage] = {"softmax": Stage("round", update.softmax_step, moments.softmax)}
        return {
            "start": Stage("model", start.step, moments.start),
            "residuals": Stage("tree", residuals.step, moments.residuals),
            **self.growth(),
            "outputs": Stage("tree", trees.outputs_step, moments.outputs),
            "update": Stage("tree", update.step, moments.update),
            **(softmax if len(trace.start) > 1 else {}),
            "model": Stage("model", model.step, story.ending),
        }

    def growth(self) -> dict[StageName, Stage]:
        return {"split": Stage("split", trees.split_step, moments.split)}

    def curvature(self, loss: Loss, curvature: Expression) -> Expression:
        return curvature

    def cover(self, node: NodeFigures) -> Figure:
        return node.size

    def penalised(self, figures: Figures, cover: Expression) -> Expression:
        return cover

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return leaf.figures.formulas.leaf_value(leaf)

    def question_facts(self, node: NodeFigures, question: Question) -> dict[str, Figure]:
        """What a growing tree's question shows, by the catalogue's key."""
        return {}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        return {}

    def under_split(self, lesson: Lesson, place: Place, gain: Formula) -> tuple[list[Block], list[Block]]:
        """For the screen, and for the appendix."""
        legend = Text(lesson.t(f"split.legend.{lesson.target.kind}"), "caption")
        return [legend] if place.split == 0 else [], [gain]
