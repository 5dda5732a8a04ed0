"""A practice problem, and how an answer to it is judged."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_engine._inspect import round_by_hand

RIGHT = ("right", "close")
_DECIMALS = re.compile(r"[.,。](\d+)$")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Problem:
    kind: str
    where: str
    prompt: str
    hint: str
    worked: Sequence[Block]
    answer: float
    decimals: int
    mistakes: Mapping[str, float]  # what each usual slip gives
    choices: Sequence[str] = ()  # when there are any, the answer is a place among them
    # Slips that are not worth asking for another decimal, but are named if the answer has one.
    near_misses: Mapping[str, float] = field(default_factory=dict)

    def rounded(self, values: Iterable[float], more: int = 0) -> set[float]:
        return set((round_by_hand(np.array([*values]), self.decimals + more) + 0.0).tolist())

    @property
    def answer_text(self) -> str:
        if self.choices:
            return self.choices[int(self.answer)]
        return with_decimals(self.answer, self.decimals)

    @property
    def clashes(self) -> tuple[int, int]:
        """Counts the mistakes that would be marked right, and the pairs of mistakes that look alike."""
        mistakes = [self.rounded([value]) for value in self.mistakes.values()]
        alike = sum(one == other for one, other in combinations(mistakes, 2))
        return mistakes.count(self.rounded([self.answer])), alike

    def judge(self, typed: str) -> list[str]:
        """Returns one of `RIGHT`, "unreadable", "too_short" or "wrong", or the mistakes that match."""
        if not (numbers := read_numbers(typed)):
            return ["unreadable"]

        def is_typed(value: float) -> bool:
            return bool(self.rounded(numbers, 1) & (self.rounded([value]) | self.rounded([value], 1)))

        near = [name for name, value in self.near_misses.items() if is_typed(value)]
        if near and not is_typed(self.answer):
            return near
        readings, [right] = self.rounded(numbers), self.rounded([self.answer])
        if right in readings:
            return ["right"]
        written = _DECIMALS.search(unicodedata.normalize("NFKC", typed).strip())
        is_coarse = any(self.rounded([self.answer], -fewer) & {*numbers} for fewer in range(1, self.decimals))
        if is_coarse and written and len(written[1]) < self.decimals:
            return ["too_short"]
        usual = {**self.near_misses, **self.mistakes}
        if mistakes := [name for name, value in usual.items() if readings & self.rounded([value])]:
            return mistakes
        # A student rounds on the way, which can move the last digit.
        if not self.choices and any(abs(each - right) < 1.5 * 10**-self.decimals for each in readings):
            return ["close"]
        return ["too_short" if is_coarse else "wrong"]


def with_decimals(value: float, decimals: int) -> str:
    return f"{round_by_hand(np.array([value]), decimals)[0] + 0.0:.{decimals}f}".replace("-", "−")


def read_numbers(typed: str) -> list[float]:
    """Returns what the text may mean: 0,7 and 2/3 and −3.3 have one reading each; 1,234 has two."""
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
        with suppress(ValueError):
            numbers.append(float(spelling))
    return [number for number in numbers if math.isfinite(number)]
