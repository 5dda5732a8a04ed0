"""A practice problem, and how an answer to it is judged."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_engine._inspect import round_by_hand

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Problem:
    kind: str
    where: str
    prompt: str
    facts: Sequence[Block]
    hint: str
    worked: Sequence[Block]
    answers: tuple[float, ...]  # the model's figure, then what the shortened figures on show lead to
    decimals: int
    mistakes: Mapping[str, float]  # what each usual slip gives
    choices: Sequence[str] = ()  # when there are any, an answer is a place among them

    def rounded(self, value: float) -> float:
        return float(round_by_hand(np.array(value), self.decimals))

    @property
    def answer_text(self) -> str:
        if self.choices:
            return " / ".join(self.choices[int(place)] for place in self.answers)
        return f"{self.rounded(self.answers[0]):.{self.decimals}f}".replace("-", "−")

    def judge(self, typed: str) -> str:
        """ "right", "unreadable", the name of a usual mistake, or "wrong"."""
        readings = {self.rounded(number) for number in read_numbers(typed)}
        if not readings:
            return "unreadable"
        if readings & {self.rounded(answer) for answer in self.answers}:
            return "right"
        return next(
            (name for name, value in self.mistakes.items() if self.rounded(value) in readings), "wrong"
        )


def read_numbers(typed: str) -> list[float]:
    """What the text may mean: 0,7 and 2/3 and −3.3 have one reading each; 1,234 has two."""
    text = re.sub(r"[\s≈=]", "", unicodedata.normalize("NFKC", typed))
    text = text.translate(str.maketrans("−–—⁄÷。", "---//."))
    scale = 100 if text.endswith("%") else 1
    top, slash, bottom = text.removesuffix("%").partition("/")
    numbers = [
        a / b / scale for a in _plain_numbers(top) for b in _plain_numbers(bottom if slash else "1") if b
    ]
    return [number for number in numbers if abs(number) < 1e200]


def _plain_numbers(text: str) -> list[float]:
    text = text.strip("()")
    spellings = [text.replace(",", ".")] + ([text.replace(",", "")] if _THOUSANDS.fullmatch(text) else [])
    numbers = []
    for spelling in spellings:
        try:
            numbers.append(float(spelling))
        except ValueError:
            continue
    return [number for number in numbers if math.isfinite(number)]
