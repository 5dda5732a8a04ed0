"""The walkthrough as a deck."""

from collections.abc import Sequence

from gbdt_app.exports.documents import document, steps
from gbdt_app.exports.job import Job
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place


def deck(lesson: Lesson, rounds: Sequence[int], hide_results: bool, open_at: Place | None = None) -> str:
    """`open_at` is for the app's Present page, where a rebuilt deck returns to the slide last shown."""
    fields = {"steps": steps(lesson, rounds), "hide_results": hide_results, "open_at": open_at}
    return document(lesson, "slides.html", "slides.css", **fields)


def check(job: Job) -> None:
    steps(job.lesson, job.rounds)


def write(job: Job) -> bytes:
    return deck(job.lesson, job.rounds, job.hide_results).encode()
