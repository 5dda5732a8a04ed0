"""Practice gets harder: the first round, then later ones, then a new table with no figure given."""

from dataclasses import replace

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.practice import problems
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.sheet import sheets
from gbdt_app.project import Project

_FIRST_ROUND, _LATER_ROUNDS, _TABLE_ALONE = 1, 2, 3


def next_level(lesson: Lesson, level: int) -> int:
    return _LATER_ROUNDS if level == _FIRST_ROUND and lesson.outline.round_count > 1 else _TABLE_ALONE


def at_level(project: Project, lesson: Lesson, level: int, seed: int) -> list[Problem]:
    if level == _TABLE_ALONE:
        sheet = next(sheets(project, lesson.trace, lesson.t, seed))
        return [replace(each, scene=lambda: sheet.givens) for each in sheet.problems]
    return problems(lesson, seed, [1] if level == _FIRST_ROUND else lesson.outline.default_rounds()[1:3])
