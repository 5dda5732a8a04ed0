"""The walkthrough on paper, with each step's appendix."""

from itertools import chain

from gbdt_app.exports.documents import document
from gbdt_app.exports.job import Job
from gbdt_app.exports.walkthrough import check_size, with_new_row
from gbdt_app.lesson import extras
from gbdt_app.lesson.cover import cover
from gbdt_app.progress import counted


def check(job: Job) -> None:
    check_size(job.lesson, job.rounds)


def write(job: Job) -> bytes:
    check(job)
    lesson, rounds = with_new_row(job), job.rounds
    steps = (extras.step(lesson, page) for page in counted(extras.pages(lesson, rounds, job.extras)))
    return document(
        lesson, "solution.html", "handout.css", steps=chain([cover(lesson, rounds)], steps)
    ).encode()
