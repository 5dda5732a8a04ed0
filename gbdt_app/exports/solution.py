"""The walkthrough on paper, with each step's appendix."""

from itertools import chain

from gbdt_app.exports.documents import document
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.walkthrough import check_size, with_new_row
from gbdt_app.lesson.steps import extras
from gbdt_app.lesson.steps.cover import cover
from gbdt_app.progress import counted


def check(request: ExportRequest) -> None:
    check_size(request.lesson, request.rounds)


def write(request: ExportRequest) -> bytes:
    check(request)
    lesson, rounds = with_new_row(request), request.rounds
    steps = (extras.section(lesson, page) for page in counted(extras.pages(lesson, rounds, request.extras)))
    return document(
        lesson, "solution.html", "handout.css", steps=chain([cover(lesson, rounds)], steps)
    ).encode()
