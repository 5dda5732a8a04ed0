"""AdaBoost: weights, a tree, its error and its say."""

from gbdt_app.lesson.arithmetic import stated_parts
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.chapters import ending, paper
from gbdt_app.lesson.chapters.adaboost import moments, workings
from gbdt_app.lesson.chapters.chapter import Stage
from gbdt_app.lesson.chapters.weighed import Weighed
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.adaboost import Ballots, VotingNode, ballots
from gbdt_app.lesson.formulas.votes import SoftmaxVotes, Votes
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Column, Moment
from gbdt_app.lesson.outline import Place, StageName
from gbdt_app.lesson.printing import Parts
from gbdt_app.lesson.whys.least_error import least_error
from gbdt_app.lesson.whys.split import Rival
from gbdt_engine._inspect import Question, Trace

_LONGEST_VOTE = 16  # characters


class AdaBoost(Weighed):
    library = "adaboost"
    whys = ("why_split", "why_exponential", "why_loss", "why_column")
    convergence = ("predictions", "weights", "loss", "importance", "confusion")

    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        return {
            "start": Stage("model", paper.step, moments.start),
            "weights": Stage("tree", paper.step, moments.weights),
            "split": Stage("split", paper.split_step, moments.split),
            "outputs": Stage("tree", paper.step, moments.votes),
            "say": Stage("tree", paper.step, moments.say),
            "update": Stage("tree", paper.step, moments.update),
            "reweigh": Stage("tree", paper.step, moments.reweigh),
            "model": Stage("model", paper.model_step, ending.ending),
        }

    def opening(self, lesson: Lesson) -> Moment:
        return moments.opening(lesson)

    def voices(self, trace: Trace) -> tuple[str, ...]:
        return "of_adaboost", "of_gini"

    def figures(self, trace: Trace) -> Ballots:
        return Ballots(trace, SoftmaxVotes() if len(trace.start) > 1 else Votes(), self)

    def columns(self, lesson: Lesson, place: Place) -> list[Column]:
        return [*super().columns(lesson, place), Column("weight", place.round, 0)]

    def row_working(self, lesson: Lesson, place: Place, row: int) -> list[Block]:
        return workings.of_row(lesson, place, row)

    def leaf_working(self, lesson: Lesson, leaf: NodeFigures) -> list[Block]:
        assert isinstance(leaf, VotingNode)
        return workings.of_leaf(lesson, leaf)

    def leaf_gist(self, lesson: Lesson, leaf: NodeFigures) -> str:
        assert isinstance(leaf, VotingNode)
        label = lesson.target.classes[leaf.vote].text
        return lesson.t("adaboost.vote", label=label[:_LONGEST_VOTE] + "…" * (len(label) > _LONGEST_VOTE))

    def leaf_foot(self, lesson: Lesson, leaf: NodeFigures, is_for_one_output: bool) -> Parts:
        return (self.leaf_gist(lesson, leaf),)

    def rival(self, lesson: Lesson, place: Place, winner: Question) -> Rival:
        return least_error(lesson, place, winner)

    def tree_label(self, lesson: Lesson, number: int) -> Parts:
        return stated_parts("α", ballots(lesson).say(number))
