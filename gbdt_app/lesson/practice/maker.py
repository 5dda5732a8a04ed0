"""Defines the base class of a method's practice problems, which its `practice.py` subclasses."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.chapters import method_class_in
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.grids import GridColumn, column_grid, figure_column
from gbdt_app.lesson.practice.marking import Problem
from gbdt_engine._inspect import Question

_DRAWS = 5
_MORE_DECIMALS = 2


class ProblemMaker(ABC):
    """Asks about one round of a small model in exact arithmetic. The seed picks the rows and the leaves.

    A subclass builds each problem with `_problem`, and draws with `_pick` so that a seed repeats its sheet.
    """

    exercise_settings: ClassVar[Mapping[str, Any]] = {}  # these override the settings of a made-up table

    def __init__(self, lesson: Lesson, seed: int, number: int) -> None:
        self.lesson, self.t, self.trace, self.round = lesson, lesson.t, lesson.trace, number
        self._random = random.Random(seed)

    @abstractmethod
    def steps(self, split: Problem) -> list[Problem | None]:
        """Returns the round's problems in order, `split` among them. A None makes the sheet unusable."""

    @abstractmethod
    def outcome(self) -> Problem:
        """Returns a problem whose answer takes all of the round's work."""

    @abstractmethod
    def left_by_earlier_rounds(self, row: int) -> dict[str, float]:
        """Returns what a student who begins at this round must be told about a row, by column header."""

    def givens(self) -> list[GridColumn]:
        """Returns the columns that a sheet must add to the table, since no student could work them out."""
        return []

    def conventions(self) -> list[str]:
        """Returns what a sheet must say about how the method begins."""
        return []

    def has_surprise(self) -> bool:
        """Returns whether the fit needs one of the method's special rules, which makes a sheet unfair."""
        return False

    @abstractmethod
    def _split_facts(self, root: NodeFigures) -> tuple[list[Block], str]:
        """Returns the figures that a student needs to choose the root's split, and a hint."""

    def _pick(self, count: int) -> int:
        # Only random() is promised the same sequence in every Python version.
        return int(self._random.random() * count)

    def _place(self) -> Place:
        self._pick(1)  # Without this draw, a seed would give another class set than the one that was printed.
        return Place("outputs", self.round, self._pick(len(self.trace.owners)))

    def _fair(self, ask: Callable[[], Problem]) -> Problem:
        """Asks again, a few times at most, while a usual mistake would be marked right."""
        asked = [ask()]
        while asked[-1].clashes[0] and len(asked) < _DRAWS:
            asked.append(ask())
        return min(asked, key=lambda problem: problem.clashes)

    def _of_class(self, header: str, k: int) -> str:
        return f"{header} ({self.lesson.target.label(k)})" if len(self.trace.start) > 1 else header

    def _problem(
        self,
        kind: str,
        where: Place | str,
        prompt: str,
        worked: Sequence[Block],
        answer: float,
        mistakes: Mapping[str, float],
    ) -> Problem:
        """Returns a problem with enough decimals to tell `answer` from what the usual `mistakes` give."""
        lesson, t = self.lesson, self.t
        # A mistake that gives the answer here is dropped. "sign" stays, so that an answer of 0 is a clash.
        mistakes = {
            n: float(v) for n, v in mistakes.items() if n == "sign" or not np.isclose(v, answer, 1e-9, 0)
        }
        usual = 3 if lesson.data.classes else 2  # a small learning rate barely moves a probability
        least = min(max(usual, 1 - math.floor(math.log10(abs(answer) or 1))), 10)
        place = " · ".join(lesson.where(where)) if isinstance(where, Place) else where
        plain = Problem(kind, place, "", lesson.of_loss(f"hint.{kind}"), worked, answer, least, mistakes)
        finer = (replace(plain, decimals=least + more) for more in range(_MORE_DECIMALS + 1))
        problem = min(finer, key=lambda each: each.clashes)
        return replace(problem, prompt=t.sentences([prompt, t("practice.precision", count=problem.decimals)]))

    def split(self, place: Place, questions: Sequence[Question]) -> Problem:
        lesson, t, root = self.lesson, self.t, self.lesson.node(place, 0)
        texts, gains = [*map(lesson.rules.question_text, questions)], [*map(root.gain, questions)]
        best = int(np.argmax([gain.value for gain in gains]))
        grid = column_grid([(t("word.question"), texts), figure_column(t("word.gain"), gains)], (0,))
        facts, hint = self._split_facts(root)
        where, worked = " · ".join(lesson.where(place)), [*facts, lesson.arithmetic.gain(gains[best]), grid]
        return Problem("split", where, t("practice.ask.split"), hint, worked, best, 0, {}, texts)


def maker_of(method: str) -> type[ProblemMaker]:
    return method_class_in("practice", method, ProblemMaker)
