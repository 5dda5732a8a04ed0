"""The questions that a reader can try at a node, and the forced split that each would be."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.numbers import Shown, short
from gbdt_engine._inspect import Candidate, ForcedSplit, Question


@dataclass(eq=False)
class Cuts:
    lesson: Lesson
    node: NodeFigures

    def __post_init__(self) -> None:
        self._replay = self.lesson.figures.replay(self.node.number, self.node.k)
        self._search = self.node.search
        self.made = self.node.split

    @cached_property
    def best(self) -> Candidate:
        ranked = self._search.ranked(1) if self.made.forced else []
        return ranked[0] if ranked else Candidate(self.made.question, self.made.gain)

    def candidates(self, column: int, most: int) -> list[Candidate]:
        """Returns a column's candidates by threshold, with the tree's own question if it asks that one."""
        found, made = list(self._search.candidates(column, most)), self.made.question
        if made.column == column and made not in [each.question for each in found]:
            found.append(Candidate(made, self.made.gain))
        return sorted(found, key=lambda each: (each.question.test == "is_blank", each.question.value))

    def tried(self, question: Question) -> Candidate | None:
        """Returns a question with its gain, or None if it leaves too few rows on one side."""
        if min(len(side.rows) for side in self.node.sides(question)) < self.lesson.settings.min_samples_leaf:
            return None
        says_yes = question.answers(self.lesson.data.values)[self.node.rows]
        return Candidate(question, self._replay.criterion.gain(self.node.rows, says_yes))

    def is_best(self, candidate: Candidate) -> bool:
        return candidate.gain >= self.best.gain - self._replay.criterion.tolerance

    def gain_shown(self, candidate: Candidate) -> Shown:
        """Writes a gain. A full figure takes a pass over the rows, so only the made and best cuts get one."""
        if candidate.question in (self.made.question, self.best.question):
            return self.node.gain(candidate.question).shown
        text = short(candidate.gain, noise=self._replay.criterion.tolerance)
        return Shown(text, text.exact, str(self.node.gain_id(candidate.question)))

    @property
    def site(self) -> ForcedSplit:
        """Returns a forced split that points at this node and has no question yet."""
        owner = self.lesson.trace.owners[self._replay.output]
        return ForcedSplit(self.node.number, owner, self.node.path, "", "is_blank")

    def forced(self, question: Question) -> ForcedSplit:
        feature = self.lesson.data.features[question.column]
        here = replace(self.site, column=str(feature.name), test=question.test)
        if question.test == "equals":
            return replace(here, value=feature.categories[int(question.value)])
        if question.test == "is_blank":
            return here
        return replace(here, value=float(question.value), blank_is_yes=question.blank_is_yes)

    def has_blanks(self, column: int) -> bool:
        return bool(np.isnan(self.lesson.data.values[column, self.node.rows]).any())
