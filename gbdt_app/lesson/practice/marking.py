"""A practice problem, and how an answer to it is judged."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from gbdt_app.lesson.blocks import Block
from gbdt_engine._inspect import round_by_hand

_DECIMALS = re.compile(r"[.,。](\d+)$")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Problem:
    kind: str
    where: str
    prompt: str
    facts: Sequence[Block]
    hint: str
    worked: Sequence[Block]
    answers: tuple[float, ...]  # the model's figure, then what the other right ways of working lead to
    decimals: int
    mistakes: Mapping[str, Sequence[float]]  # what each usual slip gives, by each way of working
    choices: Sequence[str] = ()  # when there are any, an answer is a place among them
    scene: Callable[[], Sequence[Block]] = tuple  # the table and the tree, for a screen
    # Slips that are not worth asking for another decimal, but are named if the answer has one.
    near_misses: Mapping[str, float] = field(default_factory=dict)

    def rounded(self, values: Iterable[float], decimals: int | None = None) -> list[float]:
        kept = round_by_hand(np.array([*values]), self.decimals if decimals is None else decimals)
        return list(dict.fromkeys((kept + 0.0).tolist()))

    @property
    def answer_texts(self) -> list[str]:
        if self.choices:
            return [" / ".join(self.choices[int(place)] for place in self.answers)]
        return [f"{each:.{self.decimals}f}".replace("-", "−") for each in self.rounded(self.answers)]

    @property
    def answer_text(self) -> str:
        return self.answer_texts[0]

    @property
    def clashes(self) -> tuple[int, int]:
        """How many slips would be marked right, and how many pairs of slips look alike."""
        right, slips = self.rounded(self.answers), [set(self.rounded(v)) for v in self.mistakes.values()]
        alike = sum(bool(one & other) for one, other in combinations(slips, 2))
        return sum(not slip.isdisjoint(right) for slip in slips), alike

    def judge(self, typed: str) -> list[str]:
        """ "right", "unreadable", "too_short", "wrong", or every usual mistake that gives this number."""
        if not (numbers := read_numbers(typed)):
            return ["unreadable"]
        readings, finer = set(self.rounded(numbers)), set(self.rounded(numbers, self.decimals + 1))
        if finer.isdisjoint([*self.rounded(self.answers), *self.rounded(self.answers, self.decimals + 1)]):
            for name, value in self.near_misses.items():
                if finer.intersection([*self.rounded([value]), *self.rounded([value], self.decimals + 1)]):
                    return [name]
        if readings.intersection(self.rounded(self.answers)):
            return ["right"]
        written = _DECIMALS.search(unicodedata.normalize("NFKC", typed).strip())
        coarser = {each for digits in range(1, self.decimals) for each in self.rounded(self.answers, digits)}
        is_coarse = not coarser.isdisjoint(numbers)
        if is_coarse and written and len(written[1]) < self.decimals:
            return ["too_short"]
        slips = [
            name for name, values in self.mistakes.items() if readings.intersection(self.rounded(values))
        ]
        return slips or ["too_short" if is_coarse else "wrong"]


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
