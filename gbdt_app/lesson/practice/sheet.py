"""A table with questions that print no figure of the fit, so that none gives another away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.lesson.practice.maker import ProblemMaker, maker_of
from gbdt_app.lesson.practice.marking import Problem, with_decimals
from gbdt_app.lesson.steps.cover import settings_in_words
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import Question, Trace, applies, train

# The steps of round 1, the steps of round 2, or the steps of round 1 and then a whole round unaided.
Level = Literal["first", "later", "alone"]

_CARRIED = ("method", "learning_rate", "loss", "alpha", "reg_lambda", "criterion", "positive_class")
_CHOICES = 4
_CLEAR_LEAD = 1.02  # of the best gain over the next, so that a calculator's rounding cannot swap them


@dataclass(frozen=True)
class ProblemSheet:
    project: Project
    givens: Sequence[Block]
    problems: Sequence[Problem]


def stumps(trace: Trace, level: Level) -> Settings:
    """Returns the model's settings, cut down to what can be worked by hand."""
    carried = {name: getattr(trace.settings, name) for name in _CARRIED if applies(name, trace.settings)}
    rounds = 1 if level == "first" or (level == "alone" and len(trace.owners) > 1) else 2
    return Settings(**carried, task=trace.data.task.name, max_leaf_nodes=2, n_estimators=rounds)


def sheet_of(project: Project, t: Translator, seed: int, level: Level) -> ProblemSheet | None:
    """Returns a sheet, or None if the table has a tie or anything else that a student could not settle."""
    try:
        trace = train(project.dataset(), project.settings)
    except InputError:  # such as a target that came out constant
        return None
    begin, last = 2 if level == "later" else 1, project.settings.n_estimators
    trees = [tree for trees in trace.rounds[begin - 1 :] for tree in trees]
    if len(trace.rounds) < last or any(len(tree.leaves()) < 2 or tree.splits[0].tie for tree in trees):
        return None
    lesson = open_lesson(trace, t)
    first, final = (maker_of(trace.settings.method)(lesson, seed + n, n) for n in (begin, last))
    places = [Place("outputs", n, k) for n in range(begin, last + 1) for k in range(len(trace.owners))]
    questions = _shortlist(lesson, places[0], [tree.splits[0].question for tree in trees])
    if first.has_surprise() or not all(_has_clear_lead(lesson, place, questions) for place in places):
        return None
    steps = first.steps(first.split(places[seed % len(trace.owners)], questions))
    problems = [*filter(None, steps)]
    if level == "alone":
        problems.append(_whole_round(final, places[-len(trace.owners) :], questions))
    if None in steps or any(each.clashes[0] for each in problems):
        return None
    earlier = [first.left_by_earlier_rounds(row) for row in range(lesson.rows.count) if begin > 1]
    in_print = [value for row in earlier for value in row.values()]
    if any(each.rounded([each.answer]) & each.rounded(in_print) for each in problems if not each.choices):
        return None
    decimals = 2 + max(each.decimals for each in problems)
    columns: list[grids.GridColumn] = [
        (header, [with_decimals(row[header], decimals) for row in earlier])
        for header in next(iter(earlier), {})
    ]
    return ProblemSheet(project, _givens(lesson, first, columns, questions), problems)


def _shortlist(lesson: Lesson, place: Place, asked: list[Question]) -> list[Question]:
    """Returns the trees' questions and a few runners-up, so that a student works a few gains, not dozens."""
    others = [each.question for each in lesson.node(place, 0).search.ranked(_CHOICES + 1)]
    by_text = {lesson.rules.question_text(each): each for each in (*asked, *others)}
    return sorted([*by_text.values()][: max(_CHOICES, len(asked) + 1)], key=lambda q: (q.column, q.value))


def _has_clear_lead(lesson: Lesson, place: Place, questions: list[Question]) -> bool:
    root = lesson.node(place, 0)
    if not all(len(side.rows) for each in questions for side in root.sides(each)):
        return False
    gains = [root.gain(question).value for question in questions]
    *_, second, best = sorted([lesson.replay(place).criterion.tolerance, *gains])
    return best > _CLEAR_LEAD * second


def _whole_round(maker: ProblemMaker, places: list[Place], questions: list[Question]) -> Problem:
    lesson, t, outcome = maker.lesson, maker.t, maker.outcome()
    worked: list[Block] = []
    for place in places:
        split = maker.split(place, questions)
        worked += [Text(split.where, "heading"), *split.worked, tree_diagram(lesson, place)]
    prompt = t.sentences([t("sheet.whole_round", round=places[0].round), outcome.prompt])
    where = t("round_of", round=places[0].round, count=places[0].round)
    return replace(outcome, kind="round", where=where, prompt=prompt, worked=[*worked, *outcome.worked])


def _givens(
    lesson: Lesson, maker: ProblemMaker, earlier: list[grids.GridColumn], questions: list[Question]
) -> list[Block]:
    t, rows = lesson.t, np.arange(lesson.rows.count)
    columns = [grids.row_column(lesson, rows), *grids.feature_columns(lesson, rows)]
    table = grids.column_grid([*columns, grids.target_column(lesson, rows), *earlier, *maker.givens()])
    settings = replace(lesson.settings, task=None, positive_class=None)
    named = {t("setting.method"): t(f"choice.{settings.method}")} | dict(settings_in_words(settings, t))
    if applies("reg_lambda", settings):
        named.setdefault(t("setting.reg_lambda"), "0")
    said = [t("sheet.predict", target=lesson.target.name)]
    if lesson.data.task.name == "binary":
        said.append(t("sheet.positive", label=lesson.target.label(0)))
    said += [*maker.conventions(), t("sheet.exact"), t("sheet.shortlist")]
    choices = " · ".join(map(lesson.rules.question_text, questions))
    return [
        table,
        Text(" · ".join(map(" ".join, named.items())), "caption"),
        Text(t.sentences(said)),
        Text(choices, "note"),
    ]
