"""What every method's questions share."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.grids import Column, column_grid, figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.scenery import scenery
from gbdt_app.lesson.rows import ROWS_ON_SCREEN
from gbdt_engine._inspect import Question

CHOICES = 4
_DRAWS = 5
_MORE_DECIMALS = (1, 2)
_COLUMNS_LISTED = 5


class Maker(ABC):
    def __init__(self, lesson: Lesson, seed: int, rounds: Sequence[int], decimals: int = 2) -> None:
        self.lesson, self.t, self.trace = lesson, lesson.t, lesson.trace
        self._random = random.Random(seed)
        self._rounds, self._decimals = rounds, decimals

    @abstractmethod
    def problems(self) -> list[Problem | None]:
        """None for one that this model cannot ask."""

    @abstractmethod
    def steps(self, split: Problem) -> list[Problem | None]:
        """For a sheet: the first round's, in order, with the question about its split among them."""

    @abstractmethod
    def outcome(self) -> Problem:
        """For a sheet: a figure that takes all of a round's work."""

    def givens(self) -> list[Column]:
        """What a sheet must print beside the table, since no student could work it out."""
        return []

    def has_surprise(self) -> bool:
        """Whether a sheet would need one of the method's special rules."""
        return False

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

    def _fair(self, ask: Callable[[], Problem]) -> Problem:
        """Another row or leaf is tried while a slip would be marked right."""
        asked = [ask()]
        while asked[-1].clashes[0] and len(asked) < _DRAWS:
            asked.append(ask())
        return min(asked, key=lambda problem: problem.clashes)

    def _problem(
        self,
        kind: str,
        where: Place | str,
        prompt: str,
        facts: Sequence[Block],
        worked: Sequence[Block],
        answers: Sequence[float],
        mistakes: Mapping[str, float | Sequence[float]],
        row: int | None = None,
    ) -> Problem:
        """The first answer is the model's figure. The others have no last rounding."""
        lesson, t, by_hand = self.lesson, self.t, self.lesson.settings.decimals
        slips = {name: np.atleast_1d(values).tolist() for name, values in mistakes.items()}
        # Some are no slips with this loss or rate. A sign always matters, so a 0 makes a poor question.
        slips = {
            n: v for n, v in slips.items() if n == "sign" or not np.isclose(v[-1], answers, 1e-9, 0).any()
        }
        # In exact arithmetic, the usual decimals, or two significant digits of a small answer.
        least = (
            max(self._decimals, 1 - math.floor(math.log10(abs(answers[0]) or 1)))
            if by_hand is None
            else by_hand
        )
        place = " · ".join(lesson.where(where)) if isinstance(where, Place) else where
        hint, scene = lesson.of_loss(f"hint.{kind}"), partial(scenery, lesson, kind, where, row)
        plain = Problem(
            kind, place, "", facts, hint, worked, tuple(answers), min(least, 10), slips, (), scene
        )
        unrounded = plain.answers[by_hand is not None :]
        finer = [replace(plain, decimals=plain.decimals + more, answers=unrounded) for more in _MORE_DECIMALS]
        problem = min([plain, *finer], key=lambda each: each.clashes)
        said, notes = [prompt, t("practice.precision", count=problem.decimals)], self._gap(problem)
        if by_hand is not None and problem.decimals > by_hand:
            said.append(t("practice.finer"))
            notes.append(
                Text(t("practice.rounds_on", answer=problem.answer_text, own=plain.answer_text), "caption")
            )
        return replace(problem, prompt=t.sentences(said), worked=[*worked, *notes])

    def _gap(self, problem: Problem) -> list[Block]:
        first, *others = problem.answer_texts
        decimals = self.lesson.settings.decimals
        key = "practice.gap.exact" if decimals is None else "practice.gap.by_hand"
        return [Text(self.t(key, first=first, others=others, count=decimals or 0), "note")] if others else []

    def split(self, place: Place | None = None, questions: Sequence[Question] = ()) -> Problem | None:
        """Unless they are given, the choices are the best few."""
        lesson, t, place = self.lesson, self.t, place or self._place()
        replay, root = lesson.replay(place), lesson.node(place, 0)
        if not questions:
            ranked = [each.question for each in root.search.ranked(CHOICES)]
            questions = sorted(ranked, key=lambda _: self._random.random())
            if len(questions) < 2:
                return None
        texts, gains = [*map(lesson.rules.question_text, questions)], [*map(root.gain, questions)]
        best = max(gains, key=lambda gain: gain.value)
        grid = column_grid([(t("word.question"), texts), figure_column(t("word.gain"), gains)], (0,))
        floor = best.value - replay.criterion.tolerance
        right = tuple(float(at) for at, gain in enumerate(gains) if gain.value >= floor)
        facts, hint = self._split_facts(root, questions)
        where, worked = " · ".join(lesson.where(place)), list[Block]([lesson.arithmetic.gain(best), grid])
        return Problem("split", where, t("practice.ask.split"), facts, hint, worked, right, 0, {}, texts)
