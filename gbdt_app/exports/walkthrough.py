"""What the exports that show every step have in common. PowerPoint's needs neither Plotly nor Graphviz."""

from collections.abc import Sequence

from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import MOST_STEPS_EXPORTED
from gbdt_engine import InputError


def check_size(lesson: Lesson, rounds: Sequence[int]) -> None:
    """Every refusal that a deck or a worked handout can meet, made without building a step."""
    count = len(lesson.outline.exported(rounds))
    if count > MOST_STEPS_EXPORTED:
        raise InputError("too_many_steps", count=count, limit=MOST_STEPS_EXPORTED)


def with_new_row(request: ExportRequest) -> Lesson:
    return open_lesson(
        request.lesson.trace, request.t, new_row=request.project.new_values(request.lesson.data)
    )
