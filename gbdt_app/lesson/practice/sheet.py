"""A student's own table, with questions that print nothing else, so that none gives another away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.cover import settings_in_words
from gbdt_app.lesson.diagrams import tree_diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.practice import MAKERS
from gbdt_app.lesson.practice.likeness import Likeness
from gbdt_app.lesson.practice.maker import CHOICES, Maker
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import Question, Trace, applies, prepare, train

_CARRIED = ("method", "learning_rate", "loss", "alpha", "reg_lambda", "positive_class")
_PATIENCE = 600  # tables in a row that give no new sheet
_CLEAR_LEAD = 1.02  # of the best gain over the next, so that a calculator's rounding cannot swap them


@dataclass(frozen=True)
class Sheet:
    project: Project
    givens: Sequence[Block]
    problems: Sequence[Problem]


def sheets(project: Project, trace: Trace, t: Translator, seed: int) -> Iterator[Sheet]:
    """No two have the same answers. Refuses once it can find no more."""
    random, likeness = np.random.RandomState(seed % 2**32), Likeness(project, trace)
    settings, seen, last_found = _stumps(trace), set[tuple[str, ...]](), 0
    for attempt in count():
        if attempt > last_found + _PATIENCE:
            raise InputError("too_few_sheets" if seen else "no_sheet", count=len(seen))
        own = Project(likeness.table(random), project.target, settings)
        sheet = _sheet(own, t, random.randint(2**31))
        if sheet and (answers := tuple(each.answer_text for each in sheet.problems)) not in seen:
            seen.add(answers)
            last_found = attempt
            yield sheet


def _stumps(trace: Trace) -> Settings:
    carried = {name: getattr(trace.settings, name) for name in _CARRIED if applies(name, trace.settings)}
    rounds = 1 if len(trace.owners) > 1 else 2
    return Settings(**carried, task=trace.data.task.name, max_leaf_nodes=2, n_estimators=rounds)


def _sheet(project: Project, t: Translator, seed: int) -> Sheet | None:
    """None if the table has a tie, or anything else that a student could not settle."""
    try:
        trace = train(prepare(project.table.frame, project.target, project.settings), project.settings)
    except InputError:  # such as a target that came out constant
        return None
    trees, last = [tree for trees in trace.rounds for tree in trees], project.settings.n_estimators
    if len(trace.rounds) < last or any(len(tree.leaves()) < 2 or tree.splits[0].tie for tree in trees):
        return None
    lesson = open_lesson(trace, t)
    decimals = 3 if trace.data.classes else 2  # a small learning rate barely moves a probability
    first, final = (MAKERS[trace.settings.method](lesson, seed + n, [n], decimals) for n in (1, last))
    questions = _shortlist(lesson, [tree.splits[0].question for tree in trees])
    places = [Place("outputs", n, k) for n in range(1, last + 1) for k in range(len(trace.owners))]
    if first.has_surprise() or not all(_has_clear_lead(lesson, place, questions) for place in places):
        return None
    split = first.split(places[seed % len(trace.owners)], questions)
    steps = first.steps(split) if split else [None]
    problems = [*filter(None, steps), _whole_round(final, places[-len(trace.owners) :], questions)]
    if None in steps or any(each.clashes[0] for each in problems):
        return None
    # A key works from the facts that the sheet leaves out.
    bare = [replace(each, facts=(), scene=tuple, worked=[*each.facts, *each.worked]) for each in problems]
    return Sheet(project, _givens(lesson, first, questions), bare)


def _shortlist(lesson: Lesson, asked: list[Question]) -> list[Question]:
    """What the trees ask, among near misses, so that a student works a few gains and not dozens."""
    others = [each.question for each in lesson.node(Place("outputs"), 0).search.ranked(CHOICES + 1)]
    by_text = {lesson.rules.question_text(each): each for each in (*asked, *others)}
    return sorted([*by_text.values()][: max(CHOICES, len(asked) + 1)], key=lambda q: (q.column, q.value))


def _has_clear_lead(lesson: Lesson, place: Place, questions: list[Question]) -> bool:
    root = lesson.node(place, 0)
    if not all(len(side.rows) for each in questions for side in root.sides(each)):
        return False
    *_, second, best = sorted(
        [lesson.replay(place).criterion.tolerance, *(root.gain(q).value for q in questions)]
    )
    return best > _CLEAR_LEAD * second


def _whole_round(maker: Maker, places: list[Place], questions: list[Question]) -> Problem:
    lesson, t, outcome = maker.lesson, maker.t, maker.outcome()
    worked: list[Block] = []
    for place in places:
        split = maker.split(place, questions)
        assert split
        worked += [Text(split.where, "heading"), *split.facts, *split.worked, tree_diagram(lesson, place)]
    prompt = t.sentences([t("sheet.whole_round", round=places[0].round), outcome.prompt])
    where = t("round_of", round=places[0].round, count=places[0].round)
    worked += [*outcome.facts, *outcome.worked]
    return replace(outcome, kind="round", where=where, prompt=prompt, facts=(), worked=worked)


def _givens(lesson: Lesson, maker: Maker, questions: list[Question]) -> list[Block]:
    t, rows = lesson.t, np.arange(lesson.rows.count)
    columns = [grids.row_column(lesson, rows), *grids.feature_columns(lesson, rows)]
    table = grids.column_grid([*columns, grids.target_column(lesson, rows), *maker.givens()])
    settings = replace(lesson.settings, task=None, positive_class=None)
    named = {t("setting.method"): t(f"choice.{settings.method}")} | dict(settings_in_words(settings, t))
    if applies("reg_lambda", settings):
        named.setdefault(t("setting.reg_lambda"), "0")
    said = [t("sheet.predict", target=lesson.target.name)]
    said += [t("sheet.positive", label=lesson.target.label(0))] * (lesson.data.task.name == "binary")
    said += [t("sheet.exact"), t("sheet.shortlist")]
    choices = " · ".join(map(lesson.rules.question_text, questions))
    return [
        table,
        Text(" · ".join(map(" ".join, named.items())), "caption"),
        Text(t.sentences(said)),
        Text(choices, "note"),
    ]
