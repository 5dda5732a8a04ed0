"""The walkthrough on paper, with each step's appendix."""

from gbdt_app.exports.documents import document, steps
from gbdt_app.exports.job import Job


def check(job: Job) -> None:
    steps(job.lesson, job.rounds)


def write(job: Job) -> bytes:
    return document(job.lesson, "solution.html", "handout.css", steps=steps(job.lesson, job.rounds)).encode()
