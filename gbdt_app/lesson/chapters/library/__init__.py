"""Another library's model. Its questions and leaves are shown and checked, not derived."""

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.chapters import paper
from gbdt_app.lesson.chapters.boosting import Boosting
from gbdt_app.lesson.chapters.chapter import Stage
from gbdt_app.lesson.chapters.library import moments, workings
from gbdt_app.lesson.expressions import Expression, Figure, Literally, apply
from gbdt_app.lesson.figures import Figures, NodeFigures
from gbdt_app.lesson.figures.library import LibraryFigures, LibraryNode
from gbdt_app.lesson.formulas import formulas_for
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import StageName
from gbdt_app.lesson.printing import Parts
from gbdt_engine._inspect import LibraryMethod, Trace


def _caveats(trace: Trace) -> frozenset[str]:
    assert isinstance(trace.method, LibraryMethod)
    return trace.method.caveats


class Library(Boosting):
    whys = ("why_gradient", "why_log_odds", "why_loss", "why_column")
    grows_trees = False

    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        own: dict[StageName, Stage] = {
            "start": Stage("model", paper.step, moments.start),
            "split": Stage("split", paper.step, moments.split),
            "outputs": Stage("tree", paper.step, moments.outputs),
        }
        if "approximated" in _caveats(trace):
            own["residuals"] = Stage("tree", paper.step, moments.residuals)
        return super().stages(trace) | own

    def voices(self, trace: Trace) -> tuple[str, ...]:
        own = [f"of_{name}" for name in ("no_rate", "estimated_start") if name in _caveats(trace)]
        return *own, "of_library", *super().voices(trace)

    def figures(self, trace: Trace) -> LibraryFigures:
        return LibraryFigures(trace, formulas_for(trace.loss), self)

    def question_working(self, lesson: Lesson, node: NodeFigures) -> list[Block]:
        return workings.of_question(lesson, node)

    def leaf_working(self, lesson: Lesson, leaf: NodeFigures) -> list[Block]:
        assert isinstance(leaf, LibraryNode)
        return workings.of_leaf(lesson, leaf)

    def leaf_foot(self, lesson: Lesson, leaf: NodeFigures, is_for_one_output: bool) -> Parts:
        assert isinstance(leaf, LibraryNode)
        return *super().leaf_foot(lesson, leaf, is_for_one_output), *[" ✓"] * (
            not is_for_one_output and leaf.agrees
        )

    def crowd_facts(self, node: NodeFigures, with_range: bool = False) -> dict[str, Figure]:
        return super().crowd_facts(node, with_range) if len(node.rows) else {}

    def curvature(self, figures: Figures, curvature: Expression) -> Expression:
        assert isinstance(figures, LibraryFigures)
        top, bottom = figures.method.curvature
        if top == bottom:
            return curvature
        return (Literally(str(top)) if bottom == 1 else apply("/", top, bottom)) * curvature

    def penalised(self, figures: Figures, cover: Expression) -> Expression:
        return cover + figures.setting("reg_lambda") if figures.trace.settings.reg_lambda else cover

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return leaf.newton_step if leaf.figures.formulas.takes_newton_step else super().leaf_value(leaf)
