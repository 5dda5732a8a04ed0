"""Splits messages into parts, so that a figure in a sentence keeps its id and a term can explain itself."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from gbdt_app.lesson.blocks import Part, Term
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.numbers import Shown
from gbdt_app.lesson.maths.printing import Parts
from gbdt_app.locales import Translator, catalogue

_HELD = re.compile("\0(\\w+)\0")


def phrased(t: Translator, key: str, arguments: Mapping[str, Any]) -> Parts:
    """Returns a message in parts. Arguments go in last, so that no user text is taken for a term."""
    held = {name: value for name, value in arguments.items() if isinstance(value, str | Figure)}
    message = t(key, **{**arguments, **{name: f"\0{name}\0" for name in held}})
    parts, explained = list[Part](), set[str]()
    for place, piece in enumerate(_HELD.split(message)):  # words and arguments' names alternate
        parts += _parts_of(held[piece]) if place % 2 else _with_terms(piece, t.language, explained)
    return tuple(parts)


def _parts_of(value: str | Figure) -> tuple[str, ...]:
    shown = value.shown if isinstance(value, Figure) else value
    return shown.marked if isinstance(shown, Shown) else (shown,)


@cache
def terms(language: str) -> dict[str, str]:
    """Maps each spelling of a glossary term to the term's name, with the longest spellings first."""
    entries = catalogue(language)
    names = [key.split(".")[1] for key in entries if re.fullmatch(r"term\.\w+\.words", key)]
    found = {word: name for name in names for word in entries[f"term.{name}.words"].split(", ")}
    return {word: found[word] for word in sorted(found, key=len, reverse=True)}


@cache
def _any_term(language: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])({'|'.join(map(re.escape, terms(language)))})(?![a-z])", re.IGNORECASE)


def _with_terms(text: str, language: str, explained: set[str]) -> Iterator[Part]:
    spellings = terms(language)
    for place, piece in enumerate(_any_term(language).split(text)):
        name = spellings[piece.lower()] if place % 2 else None
        yield Term(piece, name) if name and name not in explained else piece
        explained.add(name or "")
