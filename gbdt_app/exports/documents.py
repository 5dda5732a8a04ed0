"""Slides and handouts: single HTML files that need no network."""

from collections.abc import Iterable, Sequence
from html import escape

from gbdt_app.lesson.blocks import Block, Step, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Outline, Place
from gbdt_app.lesson.practice import problems
from gbdt_app.lesson.practice.marking import Problem
from gbdt_app.lesson.steps import build_step, cover
from gbdt_app.render.charts import plotly_script
from gbdt_app.render.markup import asset, blocks_html, heading_html, step_heading_html
from gbdt_engine import InputError

MAX_DOCUMENT_BYTES = 8_000_000
MAX_STEPS = 300
_ROOM_FOR_PLOTLY = 5_100_000
_NO_NETWORK = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data: blob:"


def exported_places(outline: Outline, rounds: Sequence[int]) -> list[Place]:
    places = outline.exported(rounds)
    if len(places) > MAX_STEPS:
        raise InputError("too_many_steps", count=len(places), limit=MAX_STEPS)
    return places


def slides(
    lesson: Lesson, rounds: Sequence[int], hide_results: bool = False, open_at: Place | None = None
) -> str:
    """`open_at` is for the app's Present page, where a rebuilt deck returns to the slide last shown."""
    t = lesson.t
    sections = [_slide("cover", cover(lesson, rounds), t("sentence_separator"))]
    sections += _within_limit(
        _slide(place.code, build_step(lesson, place), t("sentence_separator"))
        for place in exported_places(lesson.outline, rounds)
    )
    buttons = [
        ("back", "‹", "nav.back"),
        ("next", "›", "nav.next"),
        ("full", t("slides.full_screen"), "slides.full_screen"),
    ]
    controls = "".join(
        f'<button id="{name}" aria-label="{escape(t(key))}">{escape(sign)}</button>'
        for name, sign, key in buttons
    )
    options = " data-hide-results" * hide_results + (f' data-open-at="{open_at.code}"' if open_at else "")
    body = (
        f'<main id="deck"{options}>{"".join(sections)}<nav><span id="counter"></span>{controls}</nav></main>'
    )
    return _page(lesson, "slides.css", f"{body}<script>{asset('slides.js')}</script>")


def _slide(name: str, step: Step, separator: str) -> str:
    content = f'{step_heading_html(step, separator)}<div class="body">{blocks_html(step.blocks, 18)}</div>'
    return f'<section class="slide" data-place="{name}"><div class="content">{content}</div></section>'


def worked_solution(lesson: Lesson, rounds: Sequence[int]) -> str:
    def section(step: Step) -> str:
        heading = step_heading_html(step, lesson.t("sentence_separator"))
        return f"<section>{heading}{blocks_html(step.blocks, 12)}</section>{blocks_html(step.appendix(), 12)}"

    steps = (build_step(lesson, place) for place in exported_places(lesson.outline, rounds))
    return _page(
        lesson, "handout.css", section(cover(lesson, rounds)) + "".join(_within_limit(map(section, steps)))
    )


def worksheet(lesson: Lesson, rounds: Sequence[int], seed: int) -> str:
    """The practice problems with blanks, then their answer key on pages of its own."""
    t, asked = lesson.t, problems(lesson, seed, rounds)
    sheet = t("worksheet.sheet", seed=seed)

    def section(number: int, problem: Problem, blocks: Sequence[Block], ending: str = "") -> str:
        heading = heading_html(problem.where, f"{number}. {t(f'practice.kind.{problem.kind}')}")
        return f"<section>{heading}{blocks_html(blocks, 12)}{ending}</section>"

    def blank(problem: Problem) -> str:
        choices = "".join(f"<span>☐ {escape(choice)}</span>" for choice in problem.choices)
        line = f"{escape(t('practice.answer'))} <u></u>"
        return f'<p class="answer">{choices or line}</p>'

    about = [Text(text) for text in cover(lesson, rounds).sentences]
    questions = [section(n, p, [*p.facts, Text(p.prompt)], blank(p)) for n, p in enumerate(asked, 1)]
    answers = [section(n, p, [Text(p.answer_text, "verdict"), *p.worked]) for n, p in enumerate(asked, 1)]
    name_line = f'<p class="answer">{escape(t("worksheet.name"))} <u></u></p>'
    front = f"<h1>{escape(t('worksheet.title'))} · {escape(sheet)}</h1>{name_line}{blocks_html(about, 12)}"
    key_title = f"<h1>{escape(t('worksheet.key'))} · {escape(sheet)}</h1>"
    key = f'<div class="answer-key">{key_title}{"".join(answers)}</div>'
    return _page(lesson, "handout.css", front + "".join(questions) + key)


def _within_limit(sections: Iterable[str]) -> list[str]:
    kept, size = [], _ROOM_FOR_PLOTLY
    for section in sections:
        size += len(section.encode())
        if size > MAX_DOCUMENT_BYTES:
            raise InputError("document_too_large", limit=MAX_DOCUMENT_BYTES // 10**6)
        kept.append(section)
    return kept


def _page(lesson: Lesson, stylesheet: str, body: str) -> str:
    # Plotly comes last, so that the text shows while the browser reads it.
    charts = (
        f"<script>{plotly_script()}</script><script>{asset('charts.js')}</script>"
        if 'class="chart"' in body
        else ""
    )
    return (
        f'<!doctype html><html lang="{lesson.t.language}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(lesson.t('cover.title', target=lesson.target))}</title>"
        f"<style>{asset('blocks.css')}{asset(stylesheet)}</style></head><body>{body}{charts}</body></html>"
    )
