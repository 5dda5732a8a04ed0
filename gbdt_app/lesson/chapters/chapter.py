"""What the lesson asks of a method. The defaults are gradient boosting's."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from gbdt_app.lesson.arithmetic import stated_parts
from gbdt_app.lesson.blocks import Block, Step
from gbdt_app.lesson.expressions import Expression, Figure
from gbdt_app.lesson.figures import Figures, NodeFigures
from gbdt_app.lesson.formulas import formulas_for
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Column, Moment, Picture
from gbdt_app.lesson.outline import Place, Scope, StageName
from gbdt_app.lesson.printing import Parts
from gbdt_app.lesson.whys.split import Rival
from gbdt_app.lesson.workings.nodes import gain_and_threshold
from gbdt_engine._inspect import Question, Trace


class Stage(NamedTuple):
    scope: Scope
    build: Callable[[Lesson, Place], Step]  # for paper and the terminal
    moment: Callable[[Lesson, Place], Moment]  # for the stage


class Chapter(ABC):
    library: ClassVar[str] = "scikit-learn"  # the exported script's template
    whys: ClassVar[tuple[str, ...]]
    convergence: ClassVar[tuple[str, ...]]
    adds_trees: ClassVar[bool] = True  # to a start score. Else it averages them
    grows_trees: ClassVar[bool] = True  # so it can say why a tree is as it is

    @abstractmethod
    def stages(self, trace: Trace) -> dict[StageName, Stage]:
        """In order."""

    @abstractmethod
    def opening(self, lesson: Lesson) -> Moment: ...

    @abstractmethod
    def voices(self, trace: Trace) -> tuple[str, ...]:
        """The sections of the catalogue that reword its shared messages."""

    @abstractmethod
    def standing(self, lesson: Lesson, place: Place) -> Picture:
        """As a round finds things, with no tree yet."""

    @abstractmethod
    def columns(self, lesson: Lesson, place: Place) -> list[Column]:
        """All that the table can show at a step of this tree."""

    @abstractmethod
    def row_working(self, lesson: Lesson, place: Place, row: int) -> list[Block]: ...

    @abstractmethod
    def leaf_working(self, lesson: Lesson, leaf: NodeFigures) -> list[Block]:
        """Without its heading."""

    @abstractmethod
    def leaf_gist(self, lesson: Lesson, leaf: NodeFigures) -> str:
        """Its output in a word, for the story."""

    @abstractmethod
    def crowd_facts(self, node: NodeFigures, with_range: bool = False) -> dict[str, Figure]:
        """What stands for rows that are too many to list, by the catalogue's key."""

    def figures(self, trace: Trace) -> Figures:
        return Figures(trace, formulas_for(trace.loss), self)

    def question_working(self, lesson: Lesson, node: NodeFigures) -> list[Block]:
        """Without its heading."""
        return gain_and_threshold(lesson, node)

    def leaf_foot(self, lesson: Lesson, leaf: NodeFigures, is_for_one_output: bool) -> Parts:
        return stated_parts(leaf.output.symbol, leaf.output)

    def tree_label(self, lesson: Lesson, number: int) -> Parts:
        """Beside its thumbnail."""
        return ()

    def rival(self, lesson: Lesson, place: Place, winner: Question) -> Rival | None:
        return None

    def question_facts(self, node: NodeFigures, question: Question) -> dict[str, Figure]:
        """What a growing tree's question shows, by the catalogue's key."""
        return {}

    def leaf_facts(self, leaf: NodeFigures) -> dict[str, Figure]:
        return {}

    def curvature(self, figures: Figures, curvature: Expression) -> Expression:
        return curvature

    def cover(self, node: NodeFigures) -> Figure:
        return node.size

    def penalised(self, figures: Figures, cover: Expression) -> Expression:
        return cover

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return leaf.figures.formulas.leaf_value(leaf)
