"""Carries out the editor's edits, each once and in the order typed."""

from collections.abc import Callable
from functools import partial

from gbdt_app.project import Project, costs
from gbdt_app.project.changes import Edit, Pasted, cells_read, changed
from gbdt_app.project.editing import blank_project
from gbdt_app.project.examples.points import with_point, without_point
from gbdt_app.ui import waiting
from gbdt_app.ui.reading import fresh_settings
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.waiting import Task
from gbdt_app.ui.work import Upload, Work
from gbdt_engine import InputError

_ON_THE_SPOT = ("undo", "redo", "addPoint", "removePoint", "blank")
_MOST_REFUSALS = 3


def apply_all(current: Visitor, edits: list[Edit]) -> None:
    """Those behind a slow one stay in the tab's message until it is done."""
    for edit in edits:
        if edit["serial"] <= current.applied_edit or current.chore:
            continue
        work = next((work for work in current.shelf if work.id == edit["table"]), None)
        if edit["do"] == "dismiss":
            _answer(current, edit, current.edit_refusals.clear)
        elif work is None:
            _answer(
                current, edit, partial(_open_blank, current, edit) if edit["do"] == "blank" else lambda: None
            )
        elif edit["do"] in _ON_THE_SPOT:
            _answer(current, edit, partial(_turn_or_click, current, work, edit))
        else:
            _change(current, work, edit)


def _answer(current: Visitor, edit: Edit, apply: Callable[[], object]) -> None:
    """A refusal stays until the same place is edited again, since a typist may not look up for a while."""
    current.applied_edit, place = edit["serial"], (edit["do"], edit.get("row"), edit.get("column"))
    current.edit_refusals.pop(place, None)
    try:
        apply()
    except InputError as refusal:
        newest = [*current.edit_refusals.items(), (place, refusal.with_traceback(None))]
        current.edit_refusals = dict(newest[-_MOST_REFUSALS:])


def refusals(current: Visitor) -> str:
    return current.t.sentences(dict.fromkeys(map(current.t.explain, current.edit_refusals.values())))


def _open_blank(current: Visitor, edit: Edit) -> None:
    """The editor names the new table itself, so that it can take keys before the server has answered."""
    project = blank_project(fresh_settings(current.project.settings), current.t)
    current.open(Work(project, current.t("shelf.unnamed"), id=str(edit["table"])))


def _turn_or_click(current: Visitor, work: Work, edit: Edit) -> None:
    if edit["do"] in ("undo", "redo"):
        (work.undo if edit["do"] == "undo" else work.redo)()
    elif edit["do"] != "blank" and (recipe := work.recipe):
        change = with_point if edit["do"] == "addPoint" else without_point
        current.edit(change(work.project, edit["point"]), work)
        work.recipe = recipe  # it is now a table of the visitor's own, but the next click works too
        if work is current.work:
            current.open(work)  # it is no longer borrowed


def _change(current: Visitor, work: Work, edit: Edit) -> None:
    before = work.project

    def keep(after: Project, pasted: Pasted | None) -> None:
        current.edit(after, work)
        work.upload = Upload("", *pasted) if pasted else work.upload
        work.is_target_open |= bool(pasted) or (
            edit["do"] == "removeColumn" and after.target != before.target
        )

    def finish(result: Callable[[], tuple[Project, Pasted | None]]) -> None:
        if work.project is before:  # or a slider has moved meanwhile, and the edit is made again
            _answer(current, edit, lambda: keep(*result()))

    change = partial(changed, before, edit, fresh_settings(before.settings), current.t)
    task = Task(change, costs.of_cells(cells_read(before, edit)), "read")
    waiting.then(
        current, task, finish, of_project=False, give_up=partial(_answer, current, edit, lambda: None)
    )
