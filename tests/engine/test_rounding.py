"""By-hand arithmetic."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from gbdt_engine._record.replay import TreeReplay
from gbdt_engine._rounding import round_by_hand
from tests.engine.support import ARTICLE, ARTICLE_SETTINGS, leaves, splits, train


def on_paper(number, decimals):
    return number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


@pytest.mark.parametrize(
    ("value", "decimals", "rounded"),
    [
        (0.25, 1, 0.3),
        (-0.25, 1, -0.3),
        (2.675, 2, 2.68),
        (1.005, 2, 1.01),
        (2.5, 0, 3),
        (0.2499999, 1, 0.2),
        (1e100, 10, 1e100),
        (0.123456, None, 0.123456),
    ],
)
def test_halves_round_away_from_zero(value, decimals, rounded):
    assert round_by_hand(np.array([value]), decimals).tolist() == [rounded]


def test_minus_zero_is_never_produced():
    assert str(round_by_hand(np.array([-0.04, -0.0]), 1).tolist()) == "[0.0, 0.0]"


@pytest.mark.parametrize("offset", [0, 1_000, 10**9])
def test_rounding_agrees_with_decimal_arithmetic(offset):
    numbers = [offset + Decimal(thousandths) / 1000 for thousandths in range(-2000, 2000)]
    rounded = round_by_hand(np.array(numbers, dtype=float), 2)
    assert rounded.tolist() == [float(on_paper(number, 2)) for number in numbers]


@pytest.mark.parametrize("offset", [0, 1_000, 10**9])
def test_a_regression_can_be_repeated_on_paper(offset):
    y = [offset + Decimal(int(cents)) / 100 for cents in np.random.RandomState(0).randint(0, 2000, 40)]
    trace = train({"x": range(40), "y": np.array(y, dtype=float)}, learning_rate=0.5, decimals=1)
    scores = [on_paper(sum(y) / 40, 1)] * 40
    for number in range(1, 21):
        replay = TreeReplay(trace, number)
        for rows in map(replay.rows, replay.tree.leaves()):
            output = on_paper(sum(on_paper(y[row] - scores[row], 1) for row in rows) / len(rows), 1)
            for row in rows:
                scores[row] = on_paper(scores[row] + output / 2, 1)
        assert trace.scores[number][:, 0].tolist() == [float(score) for score in scores]


def test_sums_denominators_gains_and_losses_are_not_rounded():
    trace = train(ARTICLE, **ARTICLE_SETTINGS, decimals=1)
    assert leaves(trace)[4,] == -3.3  # −0.7 / 0.21; a denominator of 0.2 would give −3.5
    assert splits(trace)[0].gain == pytest.approx(0.7**2 + 0.5**2 / 5 - 0.2**2 / 6)
    assert trace.training_losses[0] == pytest.approx(np.log1p(np.exp(0.7)) - 0.7 * 4 / 6)


def test_the_score_decides_the_class_when_p_rounds_to_a_half():
    trace = train(ARTICLE, **ARTICLE_SETTINGS, decimals=1)
    assert trace.classify(np.array([[-0.1], [0.0], [0.1]])).tolist() == [0, 1, 1]
