"""The stage as one file, which carries every part that its player can ask for."""

import gzip
import json
from base64 import b64encode

from gbdt_app.exports.documents import document, steps
from gbdt_app.exports.job import Job
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.cover import cover_line
from gbdt_app.lesson.outline import OPENING
from gbdt_app.render import player
from gbdt_app.render.markup import blocks_html
from gbdt_app.render.scenes import Running, Scenes
from gbdt_app.render.scenes.bundle import bundle


def check(job: Job) -> None:
    steps(job.lesson, job.rounds)


def write(job: Job) -> bytes:
    check(job)
    lesson = open_lesson(job.lesson.trace, job.t, new_row=job.project.new_values(job.lesson.data))
    parts = json.dumps(bundle(Scenes(lesson, Running(tuple(job.rounds)))), ensure_ascii=False)
    deck = {
        "packed": b64encode(gzip.compress(parts.encode(), mtime=0)).decode(),
        "start": {"step": OPENING.code, "row": None, "why": None},
        "hidesResults": job.hide_results,
        "note": blocks_html([Text(cover_line(job.lesson, job.rounds), "caption")]),
    }
    fields = {"loader": player.loader(), "sources": player.sources(), "deck": deck}
    return document(job.lesson, "slides.html", "slides.css", **fields).encode()
