"""Cleans, compares and quotes cells as they were typed."""

import re
import unicodedata
from collections.abc import Iterable

from gbdt_app.locales.names import DIRECTION_CONTROLS

# Only a workbook or the editor knows that a cell is a number. An empty cell is "".
Cell = str | float

NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff\ud800-\udfff"
    f"{DIRECTION_CONTROLS}]+"
)
_ODD_SPACE = re.compile(r"[\x0b\x0c\xa0\u2007\u2009\u202f\u3000]")
# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
FORMULA_START = r"""(?=[\s"]*[=+\-@＝＋－＠])"""
_GUARDED = re.compile(rf"(^|;)'{FORMULA_START}")
_LONGEST_QUOTE = 40


def clean(text: str) -> str:
    """Drops invisible characters and normalises the rest, so that texts that look the same are equal."""
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def narrow(text: str) -> str:
    return (text if text.isascii() else text.translate(NARROW)).strip()


def single_spaced(text: str) -> str:
    """Inside a number, a date or a time, any run of white space counts as one space."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """Returns the key that spellings of one name share, whatever their case or character width."""
    return narrow(text).casefold()


def unguard(text: str) -> str:
    """Removes the apostrophe that keeps a downloaded cell from running as a formula, so it reads back."""
    return _GUARDED.sub(r"\1", text) if "'" in text else text


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(cell + 0.0).removesuffix(".0")


def excerpt(*cells: Cell) -> str:
    """Returns the cells as a message quotes them: short, and on one line."""
    text = " ".join(" ".join(map(as_text, cells)).split())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def blank_spellings(words: Iterable[str]) -> frozenset[Cell]:
    """Returns the words in their usual cases, except that Na is sodium and Nan is a name."""
    typed = {word.strip() for word in words}
    return frozenset(
        {"", *typed}
        | {spell(word) for word in typed for spell in (str.lower, str.upper)}
        | {word.capitalize() for word in typed if fold(word) not in ("na", "nan")}
        | ({"？"} if "?" in typed else set())
    )
