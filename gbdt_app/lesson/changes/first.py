"""Finds the first thing in which two fits differ, in the order in which the lesson plays them."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

import numpy as np

from gbdt_engine._inspect import Floats, Question, Trace, Tree

_FLOAT_NOISE = 1e-10  # as a share of the largest target


class Difference(NamedTuple):
    """Says where two fits part. The kinds after "output" mean that the trees which both have are alike."""

    kind: Literal["everything", "start", "question", "output", "rounds", "scores", "nothing"]
    round: int = 1
    output: int = 0
    path: str = ""


class TwoFits:
    def __init__(self, before: Trace, now: Trace) -> None:
        self.before, self.now = before, now
        self.have_same_target = _target(before) == _target(now)
        # A forest averages its trees, and AdaBoost's classes share theirs, so some trees have no counterpart.
        self.have_like_trees = self.have_same_target and _structure(before) == _structure(now)
        self._noise = _FLOAT_NOISE * float(np.abs(now.data.observed).max())
        self._with_blanks = {
            feature.name
            for data in (before.data, now.data)
            for feature, cells in zip(data.features, data.values, strict=True)
            if np.isnan(cells).any()
        }

    def first(self) -> Difference:
        before, now = self.before, self.now
        if not self.have_like_trees:
            return Difference("everything")
        if (k := self._first_unequal(before.start, now.start)) is not None:
            return Difference("start", output=k)
        shared = min(len(before.rounds), len(now.rounds))
        for number in range(1, shared + 1):
            for place in range(len(now.owners)):
                if found := self.in_tree(number, place):
                    return found
        if len(before.rounds) != len(now.rounds):
            return Difference("rounds", shared)
        return Difference("scores" if self._add_up_differently() else "nothing")

    def in_tree(self, number: int, place: int) -> Difference | None:
        """Compares a tree that both fits have: its questions as it grew, and then its leaves in order."""
        old, new = self.trees(number, place)
        if changed := self.changed_questions(number, place):
            return Difference("question", number, place, changed[0])
        old_leaves = {old.nodes[leaf].path: leaf for leaf in old.leaves()}
        for leaf in new.leaves():
            path = new.nodes[leaf].path
            if (k := self._first_unequal(old.outputs[old_leaves[path]], new.outputs[leaf])) is not None:
                return Difference("output", number, place + k, path)  # one of the two is always 0
        return None

    def changed_questions(self, number: int, place: int) -> list[str]:
        """Returns the paths at which the finished trees ask otherwise, or at which only one of them asks."""
        old, new = self.trees(number, place)
        asked_before = {path: self._meaning(self.before, each) for path, each in questions_of(old).items()}
        asked_now = {path: self._meaning(self.now, each) for path, each in questions_of(new).items()}
        return [path for path in asked_now | asked_before if asked_before.get(path) != asked_now.get(path)]

    def trees(self, number: int, place: int) -> tuple[Tree, Tree]:
        return self.before.rounds[number - 1][place], self.now.rounds[number - 1][place]

    def _meaning(self, trace: Trace, question: Question) -> Hashable:
        """An edit can move a column or renumber its categories, so a question is compared by their names."""
        feature = trace.data.features[question.column]
        value = feature.categories[int(question.value)] if question.test == "equals" else question.value
        # With no blanks in the column, their side is not part of the question that the reader sees.
        return feature.name, question.test, value, question.blank_is_yes and feature.name in self._with_blanks

    def _first_unequal(self, before: Floats, now: Floats) -> int | None:
        unequal = np.flatnonzero(np.abs(before - now) > self._noise)
        return int(unequal[0]) if len(unequal) else None

    def _add_up_differently(self) -> bool:
        """The same trees give other scores under another learning rate, or with other rounding."""
        before, now = self.before, self.now
        if (before.settings.learning_rate, before.settings.decimals) == (
            now.settings.learning_rate,
            now.settings.decimals,
        ):
            return False
        old, new = before.scores[-1], now.scores[-1]
        return old.shape != new.shape or self._first_unequal(old, new) is not None


def questions_of(tree: Tree) -> dict[str, Question]:
    """Returns the finished tree's questions by path, in the order in which they were asked."""
    return {tree.nodes[split.node].path: split.question for split in tree.splits if not split.pruned}


def same_question_in(question: Question, source: Trace, other: Trace) -> Question | None:
    """Returns one fit's question as another would ask it, or None if that lacks the column or category."""
    feature = source.data.features[question.column]
    for column, each in enumerate(other.data.features):
        if (each.name, each.kind) != (feature.name, feature.kind):
            continue
        if question.test != "equals":
            return question._replace(column=column)
        if (category := feature.categories[int(question.value)]) in each.categories:
            return question._replace(column=column, value=each.categories.index(category))
    return None


def _target(trace: Trace) -> Hashable:
    return trace.data.target, trace.data.classes, len(trace.start)


def _structure(trace: Trace) -> tuple[object, ...]:
    return len(trace.owners), trace.rounds[0][0].outputs.shape[1:], type(trace.scoring)
