"""Slides and handouts are single HTML files that need no network, made from `templates/`."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gbdt_app.lesson.blocks import Step
from gbdt_app.lesson.cover import cover
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.render.charts import plotly_script
from gbdt_app.render.markup import asset, blocks_html, heading_html, step_heading_html
from gbdt_engine import InputError

MAX_DOCUMENT_BYTES = 8_000_000
MAX_STEPS = 300
_ROOM_FOR_PLOTLY = 5_100_000

TEMPLATES = Environment(
    loader=PackageLoader("gbdt_app.exports"), autoescape=True, trim_blocks=True, undefined=StrictUndefined
)
TEMPLATES.globals.update(
    asset=asset, blocks=blocks_html, heading=heading_html, step_heading=step_heading_html
)


def steps(lesson: Lesson, rounds: Sequence[int]) -> Iterator[tuple[str, Step]]:
    """Each with the code of its place. Too many are refused at once; each is built only when it is read."""
    places = lesson.outline.exported(rounds)
    if len(places) > MAX_STEPS:
        raise InputError("too_many_steps", count=len(places), limit=MAX_STEPS)
    return chain([("cover", cover(lesson, rounds))], ((place.code, lesson.step(place)) for place in places))


def document(lesson: Lesson, template: str, stylesheet: str, **fields: Any) -> str:
    pieces, size = [], _ROOM_FOR_PLOTLY
    for piece in TEMPLATES.get_template(template).generate(fields, t=lesson.t):
        size += len(piece.encode())
        if size > MAX_DOCUMENT_BYTES:
            raise InputError("document_too_large", limit=MAX_DOCUMENT_BYTES // 10**6)
        pieces.append(piece)
    body = "".join(pieces)
    page = {"body": body, "stylesheet": stylesheet, "target": lesson.target.name}
    page["plotly"] = plotly_script() if 'class="chart"' in body or "deck" in fields else ""
    return TEMPLATES.get_template("page.html").render(page, t=lesson.t)
