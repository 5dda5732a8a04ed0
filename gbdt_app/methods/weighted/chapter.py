"""The parts of a chapter that AdaBoost and a forest share."""

from gbdt_app.lesson.lesson import Chapter, Lesson
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.grids import predicted_columns
from gbdt_app.lesson.step import MOST_CLASS_COLUMNS, FigureColumn, Picture
from gbdt_app.methods.weighted.figures import WeightedNode


class WeightedChapter(Chapter):
    def picture_before_tree(self, lesson: Lesson, place: Place) -> Picture:
        return Picture([FigureColumn("weight", place.round - 1, 0)], charted=None, done=place.round - 1)

    def columns(self, lesson: Lesson, place: Place) -> list[FigureColumn]:
        rounds, outputs = (place.round - 1, place.round), {*shown_outputs(lesson), place.output}
        predicted = [
            column for done in rounds for k in outputs for column in predicted_columns(lesson, done, k)
        ]
        return [FigureColumn("weight", place.round - 1, 0), *predicted]

    def summary_facts(self, node: NodeFigures, with_range: bool = False) -> dict[str, Figure]:
        assert isinstance(node, WeightedNode)
        return {} if node.has_classes else {"tree.mean": node.group_mean}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        assert isinstance(leaf, WeightedNode)
        return {"word.gini": leaf.gini} if leaf.has_classes else {}


def short_class_name(lesson: Lesson, place: int, most_characters: int) -> str:
    name = lesson.target.classes[place].text
    return name if len(name) <= most_characters else f"{name[:most_characters]}…"


def shown_outputs(lesson: Lesson) -> range:
    return range(len(lesson.trace.start))[:MOST_CLASS_COLUMNS]


def score_columns(lesson: Lesson, done: int) -> list[FigureColumn]:
    """Returns the columns of a lone output's score and prediction, or else of several outputs' scores."""
    if not lesson.target.owners:
        return predicted_columns(lesson, done, 0)
    return [FigureColumn("score", done, k) for k in shown_outputs(lesson)]
