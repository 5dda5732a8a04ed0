"""Prepares users' names for columns, categories and tables to be shown among the app's own words."""

import re
from collections import Counter
from collections.abc import Iterable

# Unicode's bidirectional controls, as a character class. U+202E reverses all the text that follows it.
DIRECTION_CONTROLS = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
LONGEST_NAME = 48
_KEPT_AT_THE_END = 16
_CONTROL = re.compile(f"[{DIRECTION_CONTROLS}]")


def without_direction_controls(text: str) -> str:
    return text if text.isascii() else _CONTROL.sub("", text)


def short_name(name: str) -> str:
    """A long name loses its middle, because a survey's questions often differ only at the end."""
    name = without_direction_controls(name)
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME - _KEPT_AT_THE_END - 1]}…{name[-_KEPT_AT_THE_END:]}"


def short_names(names: Iterable[str]) -> list[str]:
    """Names that would become the same are numbered, so that the reader can still tell them apart."""
    seen, shown = Counter[str](), []
    for name in map(short_name, names):
        seen[name] += 1
        shown.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return shown
