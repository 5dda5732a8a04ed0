"""One sheet of questions with blanks, then its answer key on pages of its own."""

from gbdt_app.exports.documents import document
from gbdt_app.exports.job import Job, pick_rounds
from gbdt_app.lesson.practice.choosing import worksheet


def check(job: Job) -> None:
    pick_rounds(job.written_rounds, job.lesson)


def write(job: Job) -> bytes:
    has_first = 1 in pick_rounds(job.written_rounds, job.lesson)
    sheet = worksheet(job.project, job.lesson.trace, job.t, job.seed, "alone" if has_first else "later")
    page = {"number": job.seed, "name": "", "sheet": sheet}
    return document(job.lesson, "worksheet.html", "handout.css", pages=[page], link="", **page).encode()
