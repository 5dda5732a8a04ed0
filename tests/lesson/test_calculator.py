"""Works out every printed formula from its printed figures alone, as a student would."""

import math
import re
from itertools import pairwise

import pytest

from gbdt_app.lesson import whys
from gbdt_app.lesson.blocks import Exp, Formula, Fraction
from gbdt_app.lesson.practice import problems
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.steps import build_step
from tests.samples import PROJECTS, every_place, flat, lesson_of

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"


def keyed_in(part):
    if isinstance(part, Fraction):
        return "(({}) / ({}))".format(*(" ".join(map(keyed_in, side)) for side in part))
    if isinstance(part, Exp):
        return f"exp({keyed_in(part.power)})"
    return part.replace("−", "-").replace("×", "*").replace("²", "**2").replace("ln", "log")


def last_digit(number):
    digits, _, power = number.partition("e")
    return 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))


def value_of(text):
    """None for a side in letters, or one that is cut short."""
    if not re.fullmatch(rf"(?>{NUMBER}|exp|log|[-+*/() ])+", text):
        return None
    try:
        return eval(text, {"exp": lambda power: math.exp(min(power, 700)), "log": math.log})
    except ZeroDivisionError:
        return None


def leeway(text):
    """How far the value moves if each figure of four digits or more is off by half its last digit."""
    total = 0
    for found in re.finditer(NUMBER, text):
        if len(found[0].partition("e")[0].replace(".", "").lstrip("0")) >= 4:
            nudged = repr(float(found[0]) + last_digit(found[0]) / 2)
            total += abs(
                (value_of(text[: found.start()] + nudged + text[found.end() :]) or 0) - value_of(text)
            )
    return total


def links_checked(formula):
    written = " ".join(map(keyed_in, formula.parts))
    pieces = [piece.strip() for piece in re.split("([=≈])", written)]
    count = 0
    for (left, right), sign in zip(pairwise(pieces[::2]), pieces[1::2], strict=True):
        a, b = value_of(left), value_of(right)
        if a is None or b is None:
            continue
        allowed = 1e-12 * max(float(n) for n in re.findall(NUMBER, left))
        if sign == "≈":
            own_rounding = last_digit(right.lstrip("-")) / 2 if re.fullmatch(f"-?{NUMBER}", right) else 0
            allowed += 1.01 * (leeway(left) + max(leeway(right), own_rounding))
        assert abs(a - b) <= allowed, written
        count += 1
    return count


@pytest.mark.parametrize("name", PROJECTS)
def test_every_formula_follows_from_its_printed_figures(name):
    count = 0
    for followed in (0, 2):
        lesson = lesson_of(name, followed=followed)
        blocks = Prediction(lesson, lesson.followed_values).arithmetic(0)
        blocks += [block for problem in problems(lesson, followed) for block in problem.worked]
        for place in every_place(lesson):
            step = build_step(lesson, place)
            blocks += [*step.blocks, *step.appendix()]
            if place.stage == "split" and lesson.replay(place).tree.splits:
                blocks += whys.why_this_split(lesson, place, 0)
        count += sum(map(links_checked, flat(blocks, Formula)))
    assert count >= 20


@pytest.mark.parametrize("parts", [("0.7 + 0.8 × 1.4 = 1.8",), (Fraction(("2",), ("3",)), "≈ 0.6668")])
def test_the_calculator_catches_a_wrong_figure(parts):
    with pytest.raises(AssertionError):
        links_checked(Formula("", parts))
