"""The practice problems with blanks, then their answer key on pages of its own."""

from gbdt_app.exports.documents import document
from gbdt_app.exports.job import Job, pick_rounds
from gbdt_app.lesson.cover import cover
from gbdt_app.lesson.practice import problems


def check(job: Job) -> None:
    pick_rounds(job.written_rounds, job.lesson)


def write(job: Job) -> bytes:
    lesson, rounds = job.lesson, pick_rounds(job.written_rounds, job.lesson)
    fields = {"about": cover(lesson, rounds).sentences, "problems": problems(lesson, job.seed, rounds)}
    return document(lesson, "worksheet.html", "handout.css", seed=job.seed, **fields).encode()
