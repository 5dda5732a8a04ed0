"""Prints the lesson's expressions as spreadsheet formulas."""

import math
import re
from collections.abc import Callable

import numpy as np

from gbdt_app.lesson.maths.expressions import Constant, Expression, Figure, Operation, Ranked, Total, inputs
from gbdt_engine._inspect import Trace

_SUMS, _PRODUCTS = ("+", "−"), ("×", "/")


class FormulaWriter:
    """Prints an expression. `cell_of` gives a figure's cell, and a setting is a name from the start sheet."""

    def __init__(self, cell_of: Callable[[Figure], str], clean_digits: int, mean: str = "") -> None:
        self._cell_of, self._clean_digits, self._mean = cell_of, clean_digits, mean

    def __call__(self, expression: Expression, *bracketed: str) -> str:
        if isinstance(expression, Figure):
            return expression.id.subject if expression.id.kind == "setting" else self._cell_of(expression)
        if isinstance(expression, Constant):
            return expression.text
        assert isinstance(expression, Operation), "the sheet lays out each total"
        text = self._operation(expression)
        return f"({text})" if expression.operator in bracketed else text

    def _operation(self, operation: Operation) -> str:
        first, *others = operation.operands
        match operation.operator:
            case "+":
                return "+".join(map(self, operation.operands))
            case "−":
                return f"{self(first)}-{self(others[0], *_SUMS)}"
            case "×":
                return f"{self(first, *_SUMS, '/')}*{self(others[0], *_SUMS)}"
            case "/":
                return f"{self(first, *_SUMS)}/{self(others[0], *_SUMS, *_PRODUCTS)}"
            case "negative":
                return f"-{self(first, *_SUMS, 'square')}"
            case "square":
                return f"{self(first, *_SUMS, *_PRODUCTS)}^2"
            case "exp":  # MIN and MAX change nothing, except that EXP cannot overflow
                return f"EXP(MIN({self(first)},709))"
            case "softmax":
                # The scores may all be multiplied by one constant, which is written before their range.
                scores = f"{self(others[0])}:{self(next(inputs(others[-1])))}"
                top = re.sub(r"[^*]+$", r"MAX(\g<0>)", scores)
                return f"EXP({self(first)}-{top})/SUMPRODUCT(EXP({scores}-{top}))"
            case "ln":
                return f"LN({self(first)})"
            case "mean":
                return self._mean
            case "cap":
                return f"MAX(-{self(others[0])},MIN({self(others[0])},{self(first)}))"
            case "round":
                return self._rounded(first, int(self(others[0])))
            case "tight":
                return self(first)
            case "sign" | "abs" as name:
                return f"{name.upper()}({self(first)})"
            case "clip":  # MIN and MAX would not work on a whole column at once
                value, limit = self(first), self(others[0])
                return f"IF({value}>{limit},{limit},IF({value}<-{limit},-{limit},{value}))"
            case "by_sign":
                value, (above, zero, below) = self(first), map(self, others)
                rest = below if zero == below else f"IF({value}<0,{below},{zero})"
                return f"IF({value}>0,{above},{rest})"

    def over_rows(self, total: Expression, wanted: str) -> str:
        """Prints an array formula. `cell_of` must give whole columns, and `wanted` may pick their rows."""
        assert isinstance(total, Total)
        terms = self(total.term(int(total.rows[0])))
        terms = f"IF({wanted},{terms})" if wanted else terms
        if not isinstance(total, Ranked):
            return f"SUM({terms})"
        return f"PERCENTILE({terms},{self(total.level)})" if total.level else f"MEDIAN({terms})"

    def _rounded(self, expression: Expression, decimals: int) -> str:
        """Prints a ROUND that first clears float noise: 73 − 71.15 comes out as 1.8499999999999943."""
        text = self(expression)
        if isinstance(expression, Constant):
            return text
        # Neither a logarithm, a power of e nor a difference of probabilities lands on a half.
        has_probability = any(each.id.kind == "prediction" for each in inputs(expression))
        if "LN(" in text or "EXP(" in text or has_probability:
            return f"ROUND({text},{decimals})"
        clean = min(max(self._clean_digits, decimals + 2), decimals + 9)
        return f"ROUND(ROUND({text},{clean}),{decimals})"


def clean_digits(trace: Trace) -> int:
    """Returns how many decimals are free of float noise, by the same allowance as `round_by_hand`."""
    largest = max(1.0, *(float(np.abs(figures).max()) for figures in (trace.data.observed, *trace.scores)))
    return math.floor(15 - math.log10(largest))
