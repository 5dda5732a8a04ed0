"""What a round did to the rows' predictions."""

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.printing import Parts
from gbdt_engine._inspect import Mask


def moves(lesson: Lesson, number: int) -> tuple[Parts, int]:
    """Says how many rows got better and worse, and picks a row to look at: one that got worse, if it can."""
    worse, better = np.flatnonzero(got_worse(lesson, number)), int(got_better(lesson, number).sum())
    key = "moment.moves.none_worse" if not len(worse) else "moment.moves.some_worse"
    said = lesson.say(key, better=better, worse=len(worse), rows=lesson.rows.listed(worse, 3))
    if same := lesson.rows.count - better - len(worse):
        said = (*said, lesson.t("sentence_separator"), *lesson.say("moment.moves.same", count=same))
    return said, int(worse[0]) if len(worse) and lesson.rows.are_tokens else lesson.rows.example


def got_worse(lesson: Lesson, number: int) -> Mask:
    return _grew(lesson, number - 1, number)


def got_better(lesson: Lesson, number: int) -> Mask:
    return _grew(lesson, number, number - 1)


def _grew(lesson: Lesson, first: int, second: int) -> Mask:
    """Marks the rows whose gap is larger after `second` rounds than after `first`, for their own class."""
    observed = lesson.data.observed
    own = np.arange(len(observed)), observed.argmax(axis=1)
    before, after = (np.abs(lesson.figures.standing(done).gaps[own]) for done in (first, second))
    return np.asarray(after > before * (1 + 1e-9) + 1e-14 * np.abs(observed).max())
