"""Layouts of steps that several methods share. Each method supplies its own words."""

from dataclasses import replace

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import Parts
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.step import Step
from gbdt_app.lesson.workings.nodes import leaf_working


def outputs_step(
    lesson: Lesson, place: Place, leaf: NodeFigures, title: str, sentences: list[Parts], question: Parts
) -> Step:
    """Returns the step that reveals a finished tree's outputs, with one leaf's worked out."""
    picture = replace(lesson.chapter.picture_before_tree(lesson, place), focus=leaf.path)
    before = replace(picture, tree="pruning", grown=len(leaf.tree.splits))
    after = replace(picture, tree="outputs")
    return Step(title, sentences, "tree", after, leaf_working(lesson, leaf), question, before)
