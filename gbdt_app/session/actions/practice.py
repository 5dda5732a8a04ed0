"""Answering practice questions. Each level of each model has its own set of them."""

from typing import Literal

from gbdt_app.lesson.practice.choosing import practice_sheet
from gbdt_app.lesson.practice.exercise import exercise
from gbdt_app.lesson.practice.sheet import Level, ProblemSheet
from gbdt_app.session.models import fitted_part
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.scores import Attempt
from gbdt_app.session.stage import current_lesson
from gbdt_app.session.state import Session


def sheet_for(session: Session, level: Level) -> ProblemSheet:
    """Returns the questions that the reader is at. Raises InputError if none can be asked."""
    project, lesson = session.project, current_lesson(session)
    seed = session.scores.of(project, level).seed
    inputs = (fitted_part(project), lesson.t, level, seed)
    return session.cache.get(
        "problems", inputs, lambda: practice_sheet(project, lesson.trace, lesson.t, seed, level)
    )


def answer(session: Session, level: Level, index: int, typed: str) -> None:
    _attempt(session, level, index).answer(sheet_for(session, level).problems[index], typed)


def give_help(session: Session, level: Level, index: int, kind: Literal["hint", "answer"]) -> None:
    attempt = _attempt(session, level, index)
    attempt.has_hint, attempt.is_closed = True, attempt.is_closed or kind == "answer"


def turn_problem(session: Session, level: Level, by: int) -> None:
    progress, count = session.scores.of(session.project, level), len(sheet_for(session, level).problems)
    progress.index = min(max(progress.index + by, 0), count - 1)


def ask_again(session: Session, level: Level) -> None:
    session.scores.of(session.project, level).ask_again()


def new_exercise(session: Session) -> None:
    """Opens a small made-up table with the same task and method."""
    lesson = current_lesson(session)
    seed = session.choices["count-exercise"] = session.choices.get("count-exercise", 0) + 1
    project = exercise(seed, lesson.data.task.name, lesson.settings, lesson.t)
    session.open(OpenTable(project, session.t("shelf.exercise"), "exercise"))


def _attempt(session: Session, level: Level, index: int) -> Attempt:
    return session.scores.of(session.project, level).attempts.setdefault(index, Attempt())
