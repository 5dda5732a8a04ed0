"""Practice gets harder: the first round, then later ones, then a new table with no figure given."""

from dataclasses import replace

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.practice import problems
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.practice.sheet import sheets
from gbdt_app.project import Project

_FIRST, _LATER, _ALONE = "first", "later", "alone"  # addresses name these
_MOST_LATER_ROUNDS = 2


def levels(lesson: Lesson) -> list[str]:
    return [_FIRST, *[_LATER] * (lesson.outline.round_count > 1), _ALONE]


def at_level(project: Project, lesson: Lesson, level: str, seed: int) -> list[Problem]:
    if level == _FIRST:
        return problems(lesson, seed, [1])
    if level == _LATER:
        rounds = range(2, lesson.outline.round_count + 1)[:_MOST_LATER_ROUNDS]
        return [each for each in problems(lesson, -seed - 1, rounds) if each.kind != "start"]
    sheet = next(sheets(project, lesson.trace, lesson.t, seed))
    scene = [Text(lesson.t("practice.own_table"), "caption"), *sheet.givens]
    return [replace(each, scene=lambda: scene) for each in sheet.problems]
