"""What every method's questions share."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.rows import ROWS_ON_SCREEN
from gbdt_engine._inspect import Question

_CHOICES = 4
_COLUMNS_LISTED = 5


class Maker(ABC):
    def __init__(self, lesson: Lesson, seed: int, rounds: Sequence[int]) -> None:
        self.lesson, self.t, self.trace = lesson, lesson.t, lesson.trace
        self._random = random.Random(seed)
        self._rounds = rounds

    @abstractmethod
    def problems(self) -> list[Problem | None]:
        """None for one that this model cannot ask."""

    @abstractmethod
    def _split_facts(self, root: NodeFigures, questions: Sequence[Question]) -> tuple[list[Block], str]:
        """What it takes to choose among the questions, and a hint."""

    def _is_listed(self, root: NodeFigures) -> bool:
        """Whether its rows are few enough to work from."""
        return len(root.rows) <= ROWS_ON_SCREEN and len(self.lesson.data.features) <= _COLUMNS_LISTED

    def _pick(self, count: int) -> int:
        # Only random() is promised the same sequence in every Python version.
        return int(self._random.random() * count)

    def _place(self) -> Place:
        return Place(
            "outputs", self._rounds[self._pick(len(self._rounds))], self._pick(len(self.trace.owners))
        )

    def _problem(
        self,
        kind: str,
        where: Place | str,
        prompt: str,
        facts: Sequence[Block],
        worked: Sequence[Block],
        answers: Sequence[float],
        mistakes: dict[str, float],
    ) -> Problem:
        decimals = self.lesson.settings.decimals
        if decimals is None:  # two decimals, or two significant digits of a small answer
            decimals = min(max(2, 1 - math.floor(math.log10(abs(answers[0]) or 1))), 10)
        prompt = self.t.sentences([prompt, self.t("practice.precision", count=decimals)])
        where = where if isinstance(where, str) else " · ".join(self.lesson.where(where))
        hint = self.lesson.of_loss(f"hint.{kind}")
        return Problem(kind, where, prompt, facts, hint, worked, tuple(answers), decimals, mistakes)

    def split(self) -> Problem | None:
        lesson, t, place = self.lesson, self.t, self._place()
        replay, root = lesson.replay(place), lesson.node(place, 0)
        if len(ranked := replay.search(0).ranked(_CHOICES)) < 2:
            return None
        shuffled = sorted(ranked, key=lambda _: self._random.random())
        texts = [lesson.rules.question_text(each.question) for each in shuffled]
        gains = [
            (t("word.question"), texts),
            figure_column(t("word.gain"), [root.gain(q) for q, _ in shuffled]),
        ]
        worked: list[Block] = [
            lesson.arithmetic.gain(root.gain(ranked[0].question)),
            column_grid(gains, (0,)),
        ]
        floor = ranked[0].gain - replay.criterion.tolerance
        right = tuple(float(place) for place, each in enumerate(shuffled) if each.gain >= floor)
        facts, hint = self._split_facts(root, [each.question for each in shuffled])
        where = " · ".join(lesson.where(place))
        return Problem("split", where, t("practice.ask.split"), facts, hint, worked, right, 0, {}, texts)
