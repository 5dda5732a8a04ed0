"""A question's gain, a leaf's output, and the rows of a leaf that is still growing."""

import numpy as np

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.workings.figures import cell_shown, figure_working
from gbdt_engine._inspect import Question, leaf_letters


def question_working(lesson: Lesson, node: NodeFigures) -> list[Block]:
    split = node.split
    heading = Text(lesson.rules.question_text(split.question), "heading")
    if own := lesson.chapter.question_working(lesson, node):
        return [heading, *own]
    worked: list[Block] = [heading, lesson.arithmetic.gain(node.gain(split.question))]
    if split.question.test == "at_most" and not split.forced:
        worked.append(_threshold(lesson, node, split.question))
    return worked


def _threshold(lesson: Lesson, node: NodeFigures, question: Question) -> Block:
    cells = lesson.data.values[question.column, node.rows]
    below = node.rows[np.where(cells <= question.value, cells, -np.inf).argmax()]
    above = node.rows[np.where(cells > question.value, cells, np.inf).argmin()]
    low, high = (cell_shown(lesson, question.column, row) for row in (below, above))
    return Sentence(lesson.say("working.threshold", low=low, high=high), "caption")


def leaf_working(lesson: Lesson, leaf: NodeFigures) -> list[Block]:
    name = lesson.t("leaf_name", letter=leaf_letters(leaf.tree)[leaf.node])
    heading = lesson.t("working.leaf", leaf=name, rule=lesson.rules.rule_text(leaf.tree, leaf.node))
    return [Text(heading, "heading"), *lesson.chapter.leaf_working(lesson, leaf)]


def picked_leaf_working(lesson: Lesson, leaf: NodeFigures) -> list[Block]:
    """Adds why the leaf was not split. That takes a search, so it waits until the reader clicks."""
    if not lesson.chapter.grows_trees:
        return leaf_working(lesson, leaf)
    reason = lesson.figures.replay(leaf.number, leaf.k).stop_reason(leaf.node)
    why = lesson.t("working.not_split", reason=lesson.t(f"stop.{reason}"))
    return [*leaf_working(lesson, leaf), Text(why, "caption")]


def group_working(lesson: Lesson, node: NodeFigures) -> list[Block]:
    return figure_working(lesson, node.summary)


def row_in_leaf(lesson: Lesson, place: Place, row: int) -> list[Block]:
    """Names a row's leaf. A leaf shows only rows that it learned from, so this says why one is absent."""
    leaf = lesson.figures.row(row).leaf(place.round, place.output)
    facts = {"row": lesson.rows.id(row), "letter": leaf_letters(leaf.tree)[leaf.node]}
    if lesson.replay(place).drawn[row]:
        return [Text(lesson.t("working.row_in_leaf", **facts), "heading")]
    why = "working.lands_held_out" if lesson.trace.held_out[row] else "working.lands_not_drawn"
    return [Text(lesson.t("working.row_lands", **facts), "heading"), Text(lesson.t(why), "caption")]
