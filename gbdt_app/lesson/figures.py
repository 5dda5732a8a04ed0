"""Numbers as text that a calculator can follow."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np

from gbdt_app.lesson.blocks import Part, Result
from gbdt_engine._inspect import Floats, round_by_hand

_FLOAT_NOISE = 1e-13


class Figure(str):
    """A printed number that knows whether it was shortened."""

    exact = True

    @property
    def about(self) -> str:
        return self if self.exact else f"≈{self}"

    @property
    def term(self) -> str:
        """Fit to follow an operator."""
        return f"({self})" if self.startswith("−") else self

    @property
    def number(self) -> float:
        return float(self.replace("−", "-"))


def _figure(text: str, exact: bool = True) -> Figure:
    made = Figure(text.replace("-", "−"))
    made.exact = exact
    return made


def given(value: float) -> Figure:
    """A number that the reader supplied, in full."""
    return _figure(repr(float(value) + 0.0).removesuffix(".0"))


def figure(value: float, least_decimals: int = 2, noise: float = 0.0) -> Figure:
    """At least four significant digits. A difference below `noise` is float error, not a digit."""
    if abs(value) <= noise:
        return _figure("0")
    magnitude = math.floor(math.log10(abs(value)))
    if -6 < magnitude < 15:
        digits, exponent = f"{value:.{max(3 - magnitude, min(4, 6 - magnitude), least_decimals)}f}", ""
    else:
        digits, power = f"{value:.3e}".split("e")
        exponent = f"e{int(power)}"
    exact = math.isclose(float(digits + exponent), value, rel_tol=_FLOAT_NOISE, abs_tol=noise)
    return _figure((digits.rstrip("0").rstrip(".") if exact else digits) + exponent, exact)


def relation(*figures: Figure) -> str:
    return "=" if all(each.exact for each in figures) else "≈"


def added(figures: Iterable[Figure]) -> str:
    return " + ".join(each.term if place else each for place, each in enumerate(figures))


def percent(share: float) -> str:
    text = f"{100 * share:.1f}"
    return f"{text.removesuffix('.0')}%" if math.isclose(float(text), 100 * share) else f"≈{text}%"


class Figures:
    """Formats for one model: by hand or exact, at the size of its target."""

    def __init__(self, decimals: int | None, scale: float) -> None:
        self.decimals = decimals
        self._noise = scale * 1e-14
        self._sum_decimals = 2 if decimals is None else max(2, min(2 * decimals, 12))

    def kept(self, value: float) -> Figure:
        """A score or an output: one of the figures that by-hand mode rounds."""
        if self.decimals is None or abs(value) >= 1e15:
            return figure(value, noise=self._noise)
        return _figure(f"{value:.{self.decimals}f}")

    def probability(self, value: float) -> Figure:
        """With enough digits to work out 1 − p."""
        if self.decimals is not None:
            return self.kept(value)
        nines = -math.floor(math.log10(1 - value)) if 0.9 < value < 1 else 0
        return figure(value, min(nines + 2, 16))

    def total(self, value: float, terms: Floats) -> Figure:
        """A sum, which by-hand mode leaves unrounded."""
        return figure(value, self._sum_decimals, _FLOAT_NOISE * float(np.abs(terms).sum()))

    def outcome(self, unrounded: float, kept: Figure, *inputs: Figure) -> tuple[Part, ...]:
        """The end of a formula: "≈ 1.8931", or by hand "= 1.82 ≈ 1.8"."""
        if self.decimals is None or math.isclose(unrounded, kept.number, rel_tol=1e-12, abs_tol=self._noise):
            return relation(kept, *inputs), Result(kept)
        # 0.24996 must not be shown as "0.2500 ≈ 0.2".
        for decimals in range(self.decimals + 2, 16):
            before = figure(unrounded, decimals, self._noise)
            if round_by_hand(np.array(before.number), self.decimals) == kept.number:
                break
        return relation(before, *inputs), Result(before), "≈", Result(kept)


def date_text(seconds: float) -> str:
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return moment.isoformat(" ").removesuffix(":00").removesuffix(" 00:00")


def threshold_text(threshold: float, cells: Floats, is_date: bool) -> str:
    """As short as it can be while every one of `cells` still follows the printed rule."""
    if is_date:
        shorter = [math.floor(threshold / unit) * float(unit) for unit in (86_400, 60, 1)]
    else:
        whole_digits = len(f"{abs(threshold):.0f}")
        shorter = [
            float(f"{threshold:.{digits}g}") for digits in range(min(max(6, whole_digits + 1), 17), 17)
        ]
    at_most = np.count_nonzero(cells <= threshold)
    chosen = next((short for short in shorter if np.count_nonzero(cells <= short) == at_most), threshold)
    return date_text(chosen) if is_date else given(chosen)
