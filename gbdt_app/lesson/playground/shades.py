"""Colouring. A shade is one number: its colour's place in `colours` × LEVELS + its strength."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gbdt_app.lesson.blocks import Colour
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.lesson.target import Target
from gbdt_engine._inspect import Floats, Indices, Trace

LEVELS = 32


class Key(NamedTuple):
    shade: int
    text: str


def shade(colour: ArrayLike, strength: ArrayLike = 1.0) -> Indices:
    return np.asarray(np.multiply(colour, LEVELS) + np.rint(np.clip(strength, 0, 1) * (LEVELS - 1)), np.intp)


def rounded(value: float, digits: int = 3) -> str:
    return given(float(f"{value:.{digits}g}"))


class Shades:
    """Each class has its colour. Numbers run from the first colour, through none, to the second."""

    def __init__(self, trace: Trace, target: Target) -> None:
        self._data, self._classes = trace.data, target.classes
        own: list[Colour] = [tag.colour for tag in target.classes] or [0, 1]
        self.colours: list[Colour] = [*own, "muted", "accent"]
        self.muted, self.accent = len(own), len(own) + 1
        self._low, self._high = float(trace.data.observed.min()), float(trace.data.observed.max())

    def of_numbers(self, numbers: Floats) -> Indices:
        above = numbers - (self._low + self._high) / 2
        return shade(above > 0, np.abs(above) / ((self._high - self._low) / 2 or 1))

    def of_scores(self, trace: Trace, scores: Floats) -> Indices:
        """Shades by the predicted number, or by the likeliest class: the surer, the stronger."""
        predictions = trace.probabilities(scores)
        if not self._classes:
            return self.of_numbers(predictions[:, 0])
        even = 1 / len(self._classes)
        sureness = ((predictions.max(axis=1) - even) / (1 - even)).clip(0)
        return shade(trace.classify(scores), sureness**0.7)  # or the first small steps would not show

    def of_rows(self, rows: Indices, is_map: bool) -> Indices:
        if self._classes:
            return shade(self._data.class_of_row[rows])
        numbers = self._data.observed[rows, 0]
        return self.of_numbers(numbers) if is_map else shade(np.full(len(rows), self.muted))

    def keys(self, is_map: bool) -> list[Key]:
        if self._classes:
            return [Key(int(shade(place)), tag.text) for place, tag in enumerate(self._classes)]
        stops = np.unique(np.linspace(self._low, self._high, 3 if is_map else 0))
        return [Key(int(self.of_numbers(at)), short(at).about) for at in stops]
