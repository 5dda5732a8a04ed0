"""What AdaBoost and a forest share: one tree a round, grown on the target itself, with weighted rows."""

from gbdt_app.lesson.chapters.chapter import Chapter
from gbdt_app.lesson.expressions import Figure
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.weighed import WeighedNode
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import MOST_CLASS_COLUMNS, Column, Picture, predicted_columns
from gbdt_app.lesson.outline import Place


class Weighed(Chapter):
    def standing(self, lesson: Lesson, place: Place) -> Picture:
        return Picture([Column("weight", place.round - 1, 0)], charted=None, done=place.round - 1)

    def columns(self, lesson: Lesson, place: Place) -> list[Column]:
        rounds, outputs = (place.round - 1, place.round), {*shown_outputs(lesson), place.output}
        predicted = [
            column for done in rounds for k in outputs for column in predicted_columns(lesson, done, k)
        ]
        return [Column("weight", place.round - 1, 0), *predicted]

    def crowd_facts(self, node: NodeFigures, with_range: bool = False) -> dict[str, Figure]:
        assert isinstance(node, WeighedNode)
        return {} if node.has_classes else {"tree.mean": node.group_mean}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        assert isinstance(leaf, WeighedNode)
        return {"word.gini": leaf.gini} if leaf.has_classes else {}


def shown_outputs(lesson: Lesson) -> range:
    return range(len(lesson.trace.start))[:MOST_CLASS_COLUMNS]


def score_columns(lesson: Lesson, done: int) -> list[Column]:
    """One output's score and prediction, or several outputs' scores."""
    if not lesson.target.owners:
        return predicted_columns(lesson, done, 0)
    return [Column("score", done, k) for k in shown_outputs(lesson)]
