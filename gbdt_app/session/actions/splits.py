"""Forcing a split of the reader's own at the node that their step is about."""

from collections.abc import Callable, Collection
from dataclasses import replace

from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.steps.cuts import Cuts
from gbdt_app.session.host import fit_job
from gbdt_app.session.stage import current_lesson
from gbdt_app.session.state import Session
from gbdt_engine import InputError
from gbdt_engine._inspect import Question, Test, Trace


def force(session: Session, column: int, test: Test, value: float, blank_is_yes: bool) -> None:
    _replace_question(session, Question(column, test, value, blank_is_yes))


def unforce(session: Session) -> None:
    _replace_question(session, None)


def remove_forced(session: Session, places: Collection[int]) -> None:
    """Removes the splits at these indexes of `project.forced`."""
    others = tuple(split for place, split in enumerate(session.project.forced) if place not in places)
    session.edit(replace(session.project, forced=others))


def _replace_question(session: Session, question: Question | None) -> None:
    """Replaces the node's forced question, or removes it, and stays with that node."""
    lesson = current_lesson(session)
    place = lesson.outline.nearest(session.table.place)
    cuts = Cuts(lesson, lesson.node(place, lesson.replay(place).tree.splits[place.split].node))
    site, wanted = cuts.site, [] if question is None else [cuts.forced(question)]
    others = [
        each
        for each in session.project.forced
        if (each.round, each.tree_class, each.path) != (site.round, site.tree_class, site.path)
    ]
    project = replace(session.project, forced=(*others, *wanted))

    def finish(fit: Callable[[], Trace]) -> None:
        trace = fit()
        if wanted and forced_split_problem(trace, wanted[0]):
            raise InputError("split_impossible", count=trace.settings.min_samples_leaf)
        session.keep_model(project, trace)
        session.edit(replace(session.project, forced=project.forced))
        near = open_lesson(trace, session.t).outline.nearest(place)
        node = trace.rounds[near.round - 1][near.output].node_at(site.path)
        if node is not None and node.split_number is not None:
            near = near._replace(split=node.split_number)
        session.go(near)

    session.run(fit_job(project), finish)
