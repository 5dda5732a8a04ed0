"""Code shared by the exports that show every step. It loads neither Plotly nor Graphviz, for pptx's sake."""

from collections.abc import Sequence

from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import MOST_STEPS_EXPORTED
from gbdt_engine import InputError


def check(request: ExportRequest) -> None:
    check_size(request.lesson, request.rounds)


def check_size(lesson: Lesson, rounds: Sequence[int]) -> None:
    """Refuses rounds that have too many steps for one file. It counts the steps without building them."""
    count = len(lesson.outline.exported(rounds))
    if count > MOST_STEPS_EXPORTED:
        raise InputError("too_many_steps", count=count, limit=MOST_STEPS_EXPORTED)


def with_new_row(request: ExportRequest) -> Lesson:
    new_row = request.project.new_values(request.lesson.data)
    return open_lesson(request.lesson.trace, request.t, new_row=new_row)
