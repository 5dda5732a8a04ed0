"""Sentences and formulas as lines of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gbdt_app.exports.pptx.text import Line, TextRun, legal, swatch
from gbdt_app.exports.pptx.theme import ACCENT, QUIET, SMALLEST
from gbdt_app.lesson.blocks import Answer, Exp, Formula, Fraction, Part, Sentence, Shares, Tally, Term, Text
from gbdt_app.lesson.maths.printing import as_text

Prose = Text | Sentence | Formula | Tally | Shares
_LOOSE_BEFORE = re.compile(r"(^|[=≈+−] |\()$")
_LOOSE_AFTER = re.compile(r"$| [=≈+−]|\)")
_TIED = re.compile(" / |[=≈+−] ")  # a line breaks before a sign, and not in a fraction
_BRACKETED = re.compile(r"\([^()]*\)")


def line_of(block: Prose, size: int) -> Line:
    runs: list[TextRun] = []
    match block:
        case Formula():
            label = [TextRun(f"{legal(block.label)}   ", QUIET)] if block.label else []
            runs = [run._replace(text=_TIED.sub(_tie, run.text)) for run in label + runs_of(block.parts)]
        case Tally():
            for row, colour, parts in block.items:
                runs += [swatch(colour), TextRun(f"#{row}\N{NO-BREAK SPACE}", QUIET)]
                runs += runs_of([*parts, "   "])
            runs += runs_of([block.more])
        case Shares():
            for tag, count in block.parts:
                runs += [swatch(tag.colour), TextRun(f"{tag.text}: {count}   ")]
        case _:
            runs = runs_of(block.parts if isinstance(block, Sentence) else [block.text])
            if block.tone in ("heading", "verdict"):
                runs = [run._replace(is_bold=True) for run in runs]
            elif block.tone != "plain":
                runs, size = [run._replace(ink=QUIET) for run in runs], max(size - 2, SMALLEST)
    return Line(runs, size, space=size // 3)


def runs_of(parts: Sequence[Part]) -> list[TextRun]:
    """A fraction goes on one line, in brackets wherever it could be misread without them."""
    runs: list[TextRun] = []
    for place, part in enumerate(parts):
        match part:
            case Fraction():
                flat = [*_side(part.top, " "), TextRun(" / "), *_side(part.bottom, " ×/")]
                following = as_text(parts[place + 1 :])
                is_loose = _LOOSE_BEFORE.search(_text(runs[-2:])) and _LOOSE_AFTER.match(following)
                runs += flat if is_loose else [TextRun("("), *flat, TextRun(")")]
            case Exp():
                runs += [TextRun("e^("), *runs_of(part.power), TextRun(")")]  # a superscript is too small
            case Answer():
                runs += [run._replace(ink=ACCENT, is_bold=True) for run in runs_of(part.parts)]
            case _:
                runs.append(TextRun(legal(part.text if isinstance(part, Term) else part)))
    return list(_joined(runs))


def _tie(match: re.Match[str]) -> str:
    return match[0].replace(" ", "\N{NO-BREAK SPACE}")


def _side(parts: Sequence[Part], signs: str) -> list[TextRun]:
    runs = runs_of(parts)
    outside = _text(runs)
    while _BRACKETED.search(outside):
        outside = _BRACKETED.sub("", outside)
    return [TextRun("("), *runs, TextRun(")")] if set(signs) & set(outside) else runs


def _text(runs: Iterable[TextRun]) -> str:
    return "".join(run.text for run in runs)


def _joined(runs: list[TextRun]) -> Iterator[TextRun]:
    for _, alike in groupby(runs, lambda run: run[1:]):
        first, *rest = alike
        yield first._replace(text=_text([first, *rest]))
