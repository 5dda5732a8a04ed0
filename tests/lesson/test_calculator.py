"""Every printed formula follows from its printed figures."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbdt_app.lesson.blocks import Formula, Fraction
from gbdt_app.lesson.maths.numbers import Digits, short
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.render.plain import step_text
from gbdt_app.tables import Table
from tests.engine.strategies import seeded
from tests.frames import frame_of
from tests.lesson.calculator import every_formula, links_checked
from tests.samples import lesson_of, projects, samples


@pytest.mark.parametrize("name", samples())
def test_the_samples(name):
    lessons = [lesson_of(name, followed=followed) for followed in (0, 2)]
    assert sum(links_checked(each) for one in lessons for each in every_formula(one)) >= 20


@seeded(40)
@given(projects(), st.sampled_from([1, 1e5, 1.3e6, 4.91e7, 1e9, 3e12]))
def test_targets_of_any_size(project, unit):
    if project.settings.task == "regression":
        table = Table.of(frame_of(project.table).assign(y=frame_of(project.table)["y"] * unit))
        project = replace(project, table=table).with_settings(base_prediction=0.5)
    assert sum(map(links_checked, every_formula(lesson_of(project)))) >= 5


@pytest.mark.parametrize(
    "parts",
    [
        ("0.7 + 0.8 × 1.4 = 1.8",),
        (Fraction(("2",), ("3",)), " ≈ 0.6668"),
        (Fraction(("49099997.5²",), ("5",)), " = 482161950900001.19"),
    ],
)
def test_the_calculator_catches_a_wrong_figure(parts):
    with pytest.raises(AssertionError):
        links_checked(Formula("", parts))


def test_squares_of_millions_keep_their_last_digits():
    text = step_text(section_of(lesson_of("millions"), Place("split")))
    assert "Similarity = 482161950900001.25" in text  # 49099997.5² / 5
    assert "≈ 1439998800000.25 + 482161950900001.25 − 421681616366668.17 ≈ 61920333333333.33" in text
    assert "for a gain of ≈61920333333333.33" in text


def test_a_sigmoid_of_a_shortened_score_is_approximate():
    assert "p ≈ [1 / (1 + e^(−0.6931))] ≈ 0.6667" in step_text(section_of(lesson_of("exact"), Place()))
    assert "p = [1 / (1 + e^(0))] = 0.5" in step_text(section_of(lesson_of("xor"), Place()))


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.1 + 0.2, "0.3"),
        (2 / 3, "≈0.6667"),
        (-0.0, "0"),
        (100.0, "100"),
        (130.105 / 4, "≈32.5263"),
        (0.5 + 0.3 * 6100000002.5 + 0.3 * 4270000001.75, "≈3111000001.78"),
        (1e20 / 3, "≈3.333333e19"),
        (3e20, "3e20"),
        (-1234.56789, "≈−1234.568"),
        (1e-9, "1e−9"),
        (49099997.5, "49099997.5"),
        (21e12, "21000000000000"),
        (182e9 / 3, "≈60666666666.67"),
        (1e14 + 0.25, "≈100000000000000"),
        (49099997.5**2 / 5, "≈482161950900001"),
    ],
)
def test_a_figure_on_its_own(value, shown):
    assert short(value).about == shown


def test_no_shortened_figure_passes_for_exact_at_any_size():
    random = np.random.RandomState(0)
    sevenths = (7 * np.floor(10 ** random.uniform(0, 15, 3000)) + random.randint(1, 7, 3000)) / 7
    assert not any(short(value).exact for value in sevenths)
    assert not any(len(re.sub(r"\D", "", short(value))) > 15 for value in sevenths)


@pytest.mark.parametrize("value", [0.0, 1.0, 1 - 2e-16, 1 - 1.03e-11])
def test_a_probability_at_the_edge_of_a_float_is_approximate(value):
    assert not Digits(None, 1).probability(value).exact
