"""One sheet of questions with blanks, then its answer key on pages of its own."""

from gbdt_app.exports.documents import handout
from gbdt_app.exports.request import ExportRequest, pick_rounds
from gbdt_app.lesson.practice.choosing import worksheet


def check(request: ExportRequest) -> None:
    pick_rounds(request.written_rounds, request.lesson)


def write(request: ExportRequest) -> bytes:
    has_first = 1 in pick_rounds(request.written_rounds, request.lesson)
    sheet = worksheet(
        request.project, request.lesson.trace, request.t, request.seed, "alone" if has_first else "later"
    )
    page = {"number": request.seed, "name": "", "sheet": sheet}
    return handout(request.lesson, "worksheet.html", pages=[page], link="", **page)
