"""Finds a table that makes a fair sheet: for each student of a class, for the worksheet, and for Practice."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import get_args

import numpy as np

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.practice.exercise import exercise
from gbdt_app.lesson.practice.sheet import Level, ProblemSheet, sheet_of, stumps
from gbdt_app.lesson.practice.similar_tables import SimilarTables, is_hand_sized
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace

LEVELS: tuple[Level, ...] = get_args(Level)  # links hold these names
_PATIENCE = 600  # tables in a row that give no new sheet
_TRIES_ON_OWN_TABLE = 5


def class_sheets(project: Project, trace: Trace, t: Translator, seed: int) -> Iterator[ProblemSheet]:
    return _sheets(project, trace, t, np.random.RandomState(seed % 2**32), "alone")


def practice_sheet(project: Project, trace: Trace, t: Translator, seed: int, level: Level) -> ProblemSheet:
    """Only level 1 may use the reader's table. Level 2 prints scores, which would give level 1 away."""
    return _one_sheet(project, trace, t, [seed % 2**32, 1 + LEVELS.index(level)], level, level == "first")


def worksheet(project: Project, trace: Trace, t: Translator, seed: int, level: Level) -> ProblemSheet:
    """Only the first seed may use the reader's table, on which all seeds would share several answers."""
    return _one_sheet(project, trace, t, [seed % 2**32, 1 + len(LEVELS)], level, seed == 1)


def _one_sheet(
    project: Project, trace: Trace, t: Translator, seeds: list[int], level: Level, may_be_own: bool
) -> ProblemSheet:
    """Each use has a second seed of its own, so that no student can look up a class set's sheet in it."""
    random = np.random.RandomState(seeds)
    own = replace(project, settings=stumps(trace, level), forced=())
    for _ in range(_TRIES_ON_OWN_TABLE if may_be_own and is_hand_sized(trace.data) else 0):
        if sheet := sheet_of(own, t, random.randint(2**31), level):
            return _introduced(sheet, t("sheet.yours"))
    with suppress(InputError):
        return _introduced(next(_sheets(project, trace, t, random, level)), t("sheet.like_yours"))
    other = exercise(seeds[0], trace.data.task.name, trace.settings, t)
    return _introduced(next(_sheets(other, other.train(), t, random, level)), t("sheet.unlike_yours"))


def _introduced(sheet: ProblemSheet, sentence: str) -> ProblemSheet:
    return replace(sheet, givens=[Text(sentence, "caption"), *sheet.givens])


def _sheets(
    project: Project, trace: Trace, t: Translator, random: np.random.RandomState, level: Level
) -> Iterator[ProblemSheet]:
    """Yields sheets that all have different answers. Raises InputError once it can find no more."""
    similar, settings = SimilarTables(project, trace), stumps(trace, level)
    seen, last_found = set[tuple[str, ...]](), 0
    for attempt in count():
        if attempt > last_found + _PATIENCE:
            raise InputError("too_few_sheets" if seen else "no_sheet", count=len(seen))
        own = Project(similar.table(random), project.target, settings)
        sheet = sheet_of(own, t, random.randint(2**31), level)
        if sheet and (answers := tuple(each.answer_text for each in sheet.problems)) not in seen:
            seen.add(answers)
            last_found = attempt
            yield sheet
