"""How wide text is in Arial, for layouts made where the reader's fonts cannot be asked."""

import math
import re
import unicodedata
from functools import lru_cache

_LONGEST_TEXT = 160
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def em_width(text: str) -> float:
    return math.fsum(map(_character_width, text))  # `sum` rounds differently from Python 3.12 on


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "…@—MW%":
        return 1.0
    if character in " .,:;!|'ijltfr()[]·-":
        return 0.31
    return 0.72 if character.isupper() or character in "mw&" else 0.57


def wrapped(text: str, widest: float) -> list[str]:
    text = _NOT_IN_XML.sub(" ", text)
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT // 2]}…{text[-_LONGEST_TEXT // 2 :]}"
    if em_width(text) <= widest:
        return [text.rstrip() or " "]
    lines = [""]
    # A minus sign stays with its digits, or the number on the next line would look positive.
    for word in re.findall(r"−?\d[\d.:]{0,23}(?:e−?\d+)?[!-~]{0,24}\s*|[!-~]{1,24}\s*|.", text):
        if lines[-1] and em_width(lines[-1] + word) > widest:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() or " " for line in lines]
