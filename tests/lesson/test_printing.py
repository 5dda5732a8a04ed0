"""The printer on shapes that no loss uses yet."""

import pytest

from gbdt_app.lesson import blocks
from gbdt_app.lesson.maths.expressions import Figure, FigureId, apply
from gbdt_app.lesson.maths.numbers import given
from gbdt_app.lesson.maths.printing import as_text, in_figures

A, B = (
    Figure(FigureId("setting", subject=name), name, value, given) for name, value in (("a", 2), ("b", -3))
)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (-B, "3"),
        (-(A * B), "−2 × (−3)"),
        (-(B * A), "−(−3 × 2)"),
        (-(A + B), "−(2 + (−3))"),
        (A - (A - B), "2 − (2 − (−3))"),
        (apply("square", A * A), "(2 × 2)²"),
        (apply("square", A / A), "([2 / 2])²"),
        (apply("ln", A * A), "ln (2 × 2)"),
    ],
)
def test_no_operand_is_lost_and_brackets_keep_the_meaning(expression, text):
    assert as_text(in_figures(expression)) == text


def test_a_product_under_a_fraction_line_keeps_together_on_one_line():
    assert as_text([blocks.Fraction(("−0.7",), ("0.7×(1−0.7)",))]) == "[−0.7 / (0.7×(1−0.7))]"
