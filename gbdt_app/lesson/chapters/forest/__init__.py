"""A random forest: draw rows, grow, average, and test on the rows left out."""

from gbdt_app.lesson.arithmetic import stated_parts
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.chapters import ending, paper
from gbdt_app.lesson.chapters.chapter import Stage
from gbdt_app.lesson.chapters.forest import moments
from gbdt_app.lesson.chapters.weighed import Weighed, shown_outputs
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.forest import Averages, ForestNode
from gbdt_app.lesson.formulas.means import Means, Shares
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Column, Moment
from gbdt_app.lesson.outline import Place, StageName
from gbdt_app.lesson.printing import Parts
from gbdt_engine._inspect import Trace

_LONGEST_LABEL = 10  # characters


class Forest(Weighed):
    library = "forest"
    whys = ("why_split", "why_loss", "why_column")
    convergence = ("predictions", "out_of_bag", "loss", "importance", "confusion")
    adds_trees = False

    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        return {
            "start": Stage("model", paper.step, moments.start),
            "weights": Stage("tree", paper.step, moments.draw),
            "split": Stage("split", paper.split_step, moments.split),
            "outputs": Stage("tree", paper.step, moments.outputs),
            "update": Stage("tree", paper.step, moments.average),
            "oob": Stage("tree", paper.step, moments.out_of_bag),
            "model": Stage("model", paper.model_step, ending.ending),
        }

    def opening(self, lesson: Lesson) -> Moment:
        return moments.opening(lesson)

    def voices(self, trace: Trace) -> tuple[str, ...]:
        return ("of_forest", "of_gini") if trace.data.classes else ("of_means", "of_forest")

    def figures(self, trace: Trace) -> Averages:
        return Averages(trace, Shares() if trace.data.classes else Means(), self)

    def columns(self, lesson: Lesson, place: Place) -> list[Column]:
        left_out = [Column("oob", place.round, k) for k in shown_outputs(lesson)]
        return [*super().columns(lesson, place), Column("tree_output", place.round, 0), *left_out]

    def row_working(self, lesson: Lesson, place: Place, row: int) -> list[Block]:
        return moments.row_working(lesson, place, row)

    def leaf_working(self, lesson: Lesson, leaf: NodeFigures) -> list[Block]:
        assert isinstance(leaf, ForestNode)
        outputs = [leaf.for_output(k).output for k in range(len(lesson.trace.start))]
        shown = sorted(
            (each for each in outputs if each.value or len(outputs) == 1), key=lambda each: -each.value
        )
        lines = [
            lesson.arithmetic.line(lesson.target.owner_or(each.id.output, ""), each, True) for each in shown
        ]
        return [*lines, *([] if leaf.has_classes else [lesson.arithmetic.total("", leaf.weighted_sum)])]

    def leaf_gist(self, lesson: Lesson, leaf: NodeFigures) -> str:
        assert isinstance(leaf, ForestNode)
        if not leaf.has_classes:
            return leaf.output.shown.about
        label = lesson.target.classes[leaf.likeliest].text
        return label[:_LONGEST_LABEL] + "…" * (len(label) > _LONGEST_LABEL)

    def leaf_foot(self, lesson: Lesson, leaf: NodeFigures, is_for_one_output: bool) -> Parts:
        assert isinstance(leaf, ForestNode)
        if is_for_one_output or not lesson.target.owners:
            return super().leaf_foot(lesson, leaf, is_for_one_output)
        return stated_parts(self.leaf_gist(lesson, leaf), leaf.for_output(leaf.likeliest).output)
