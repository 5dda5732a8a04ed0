"""The walkthrough on paper, with each step's appendix."""

from itertools import chain

from gbdt_app.exports.documents import handout
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.walkthrough import check, with_new_row
from gbdt_app.lesson.steps import extras
from gbdt_app.lesson.steps.cover import cover
from gbdt_app.progress import counted


def write(request: ExportRequest) -> bytes:
    check(request)
    lesson, rounds = with_new_row(request), request.rounds
    steps = (extras.section(lesson, page) for page in counted(extras.pages(lesson, rounds, request.extras)))
    return handout(lesson, "solution.html", steps=chain([cover(lesson, rounds)], steps))
