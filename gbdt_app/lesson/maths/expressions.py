"""Defines expression trees. `1 / (1 + apply("exp", -score))` builds one, which printers walk."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from gbdt_app.lesson.maths.numbers import Shown, short
from gbdt_engine._inspect import SMALLEST_DENOMINATOR, Indices, round_by_hand

Operator = Literal[
    "+", "−", "×", "/", "negative", "square", "exp", "ln", "softmax", "mean", "round", "cap", "tight",
    "sign", "abs", "clip", "by_sign",
]  # fmt: skip


class Expression:
    def __add__(self, other: "Expression") -> "Operation":
        return apply("+", self, other)

    def __radd__(self, other: int) -> "Operation":
        return apply("+", other, self)

    def __sub__(self, other: "Expression") -> "Operation":
        return apply("−", self, other)

    def __rsub__(self, other: int) -> "Operation":
        return apply("−", other, self)

    def __mul__(self, other: "Expression") -> "Operation":
        return apply("×", self, other)

    def __truediv__(self, other: "Expression") -> "Operation":
        return apply("/", self, other)

    def __rtruediv__(self, other: int) -> "Operation":
        return apply("/", other, self)

    def __neg__(self) -> "Operation":
        return apply("negative", self)


@dataclass(frozen=True, eq=False)
class Constant(Expression):
    """A constant, or a letter in a formula that is never worked out."""

    text: str


@dataclass(eq=False)  # not frozen, which doubles the cost of making one
class Operation(Expression):
    operator: Operator
    operands: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class Total(Expression):
    """A sum over rows. Its terms are made only when asked for, as there may be 50,000."""

    rows: Indices
    term: Callable[[int], Expression]
    is_count: bool = False

    def terms(self) -> Iterator[Expression]:
        return map(self.term, self.rows.tolist())


@dataclass(frozen=True, eq=False)
class Ranked(Total):
    """A quantile of its terms, with `rows` sorted by term. With no `level`, it is the median."""

    level: "Figure | None" = None

    @property
    def place(self) -> Fraction:
        """Returns the quantile's position among the sorted terms, counted from 0."""
        return (Fraction(repr(self.level.value)) if self.level else Fraction(1, 2)) * (len(self.rows) - 1)

    def picked(self) -> Expression:
        """Returns the term at `place`, or the linear interpolation of the two terms around it."""
        below, share = divmod(self.place, 1)
        low, *above = map(self.term, self.rows[below : below + 2].tolist())
        if not share:
            return low
        if self.level is None:
            return (low + above[0]) / Constant("2")
        return low + Constant(f"{Decimal(share.numerator) / share.denominator:f}") * (above[0] - low)


class FigureId(NamedTuple):
    """Says what a figure is about, so that it survives a change of settings."""

    kind: str
    round: int = 0
    output: int = 0
    subject: str = ""  # a row's number, a node's path or a setting's name

    def __str__(self) -> str:
        return f"{self.kind}:{self.round}:{self.output}:{self.subject}"

    @classmethod
    def parse(cls, text: str) -> "FigureId":
        kind, number, output, subject = text.split(":")
        return cls(kind, int(number), int(output), subject)


UNTRACED = FigureId("")  # marks a figure that a view works out itself, which cannot be clicked


@dataclass(frozen=True, eq=False)
class Figure(Expression):
    """A number of the engine's, and where it comes from. A cell or a setting has no expression."""

    id: FigureId
    symbol: str
    value: float
    write: Callable[[float], Shown]
    derive: Callable[[], Expression] | None = None

    @cached_property
    def expression(self) -> Expression:
        """Returns the formula, or the figure itself if it is a cell or a setting."""
        return self.derive() if self.derive else self

    @cached_property
    def shown(self) -> Shown:
        written = self.write(self.value)
        return Shown(written, written.exact, "" if self.id == UNTRACED else str(self.id))


def apply(operator: Operator, *operands: Expression | int) -> Operation:
    return Operation(operator, tuple(Constant(str(o)) if isinstance(o, int) else o for o in operands))


def added(terms: Iterable[Expression]) -> Operation:
    return apply("+", *terms)


def inputs(expression: Expression) -> Iterator[Figure]:
    """Yields the figures that an expression is made from, in the order written."""
    if isinstance(expression, Figure):
        yield expression
    elif isinstance(expression, Operation | Total):
        for part in expression.terms() if isinstance(expression, Total) else expression.operands:
            yield from inputs(part)
    if isinstance(expression, Ranked) and expression.level:
        yield expression.level


def substituted(expression: Expression, stand_in: Callable[[Figure], Expression]) -> Expression:
    if isinstance(expression, Operation):
        return apply(expression.operator, *(substituted(each, stand_in) for each in expression.operands))
    return stand_in(expression) if isinstance(expression, Figure) else expression


def branch(expression: Expression) -> Expression:
    """Returns the case that a "by_sign" takes."""
    if not (isinstance(expression, Operation) and expression.operator == "by_sign"):
        return expression
    value, above, zero, below = expression.operands
    return above if evaluate(value) > 0 else below if evaluate(value) < 0 else zero


def peeled(expression: Expression, operator: Operator) -> tuple[Expression, Expression | None]:
    """Returns what is inside an outermost "round", "cap" or "mean", and its decimals, limit or count."""
    if isinstance(expression, Operation) and expression.operator == operator:
        return expression.operands[0], expression.operands[1]
    return expression, None


def evaluate(
    expression: Expression, read: Callable[[Figure], Fraction] = lambda f: Fraction(f.value)
) -> Fraction:
    """Works in exact fractions, except that a power of e or a logarithm has a float's digits."""
    if isinstance(expression, Operation):
        return Fraction(_RULES[expression.operator](*(evaluate(each, read) for each in expression.operands)))
    if isinstance(expression, Ranked):
        return evaluate(expression.picked(), read)
    if isinstance(expression, Total):
        return sum((evaluate(term, read) for term in expression.terms()), Fraction())
    assert isinstance(expression, Figure | Constant)
    return read(expression) if isinstance(expression, Figure) else Fraction(expression.text)


def exactly(expression: Expression) -> Fraction | None:
    """Returns what a calculator makes of the printed figures, or None if any of them is shortened."""
    is_exact = all(figure.shown.exact for figure in inputs(expression))
    return evaluate(expression, lambda figure: figure.shown.fraction) if is_exact else None


def _exp(power: Fraction) -> Fraction:
    """Clips the power, so that the result neither overflows nor becomes a 0 that would pass for exact."""
    return Fraction(math.exp(float(max(Fraction(-700), min(power, Fraction(700))))))


def _rounded(value: Fraction, decimals: Fraction) -> Fraction:
    """Rounds as the engine does, for which a hair under a half is a half that a float could not hold."""
    return Fraction(f"{round_by_hand(np.array(float(value)), int(decimals)):.{int(decimals)}f}")


_RULES: dict[Operator, Any] = {
    "+": lambda *terms: sum(terms),
    "−": lambda left, right: left - right,
    "×": lambda left, right: left * right,
    "/": lambda top, bottom: top / bottom if bottom >= SMALLEST_DENOMINATOR else 0,
    "negative": lambda value: -value,
    "square": lambda value: value * value,
    "exp": _exp,
    "ln": math.log,
    "softmax": lambda own, *scores: 1 / sum(_exp(score - own) for score in scores),
    "mean": lambda total, count: total / count,
    "round": _rounded,
    "cap": lambda value, limit: max(-limit, min(value, limit)),
    "sign": lambda value: (value > 0) - (value < 0),
    "abs": abs,
    "clip": lambda value, limit: max(-limit, min(value, limit)),  # a cap that is part of the formula
    "by_sign": lambda value, above, zero, below: above if value > 0 else below if value < 0 else zero,
    "tight": lambda value: value,  # only says that it is printed without spaces
}


def checked(
    id: FigureId, symbol: str, value: float, derive: Callable[[], Expression], noise: float = 0.0
) -> Figure:
    """Returns a figure that prints exact arithmetic on exact inputs, as squares outgrow a float's digits."""

    def opened(figure: Figure) -> Expression:
        return figure.expression if figure.id.kind in ("similarity", "gini", "misclassified") else figure

    def write(value: float) -> Shown:
        return short(value, noise=noise, truly=exactly(substituted(derive(), opened)))

    return Figure(id, symbol, value, write, derive)
