"""What the learner is told about a fit."""

import numpy as np
import pytest

from gbdt_engine._errors import Note
from tests.engine.support import ARTICLE, ARTICLE_SETTINGS, notes, train

LINE = {"x": range(4), "y": [0, 1, 4, 9]}


def first_rise(trace):
    return int(np.flatnonzero(np.diff(trace.training_losses) > 0)[0]) + 1


def test_an_uneventful_fit_has_no_notes():
    assert notes(train({"x": range(4), "y": [0, 0, 1, 1]}, n_estimators=5)) == {}


def test_float_noise_around_a_settled_loss_is_no_rise():
    trace = train({"x": [0, 0, 0, 1, 1, 1], "y": [0.1, 0.7, 0.3, 5.1, 0.9, 2.3]}, learning_rate=0.5)
    assert (np.diff(trace.training_losses) > 0).any()
    assert notes(trace) == {}


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"positive_class": 1}, "positive_class_unused"),
        ({"reg_lambda": 1}, "xgboost_settings_unused"),
        ({"gamma": 1}, "xgboost_settings_unused"),
        ({"min_child_weight": 1}, "xgboost_settings_unused"),
    ],
)
def test_a_setting_without_effect(settings, code):
    assert notes(train(LINE, n_estimators=1, **settings))[code] == Note(code)


@pytest.mark.parametrize("arithmetic", [{}, {"decimals": 2}])
@pytest.mark.parametrize("unit", [1, 1e6])
def test_a_regression_step_past_twice_the_residual_is_too_long(arithmetic, unit):
    trace = train(LINE | {"y": np.array(LINE["y"]) * unit}, learning_rate=2.5, n_estimators=3, **arithmetic)
    assert notes(trace)["step_too_long"] == Note("step_too_long", warning=True, round=1)


def test_a_rise_is_noticed_in_any_unit():
    trace = train(LINE | {"y": np.array(LINE["y"]) * 1e-12}, learning_rate=2.5, n_estimators=3)
    assert notes(trace)["step_too_long"].details == {"round": 1}


@pytest.mark.parametrize("offset", [0, 1e12])
def test_float_noise_around_a_perfect_fit_is_no_rise(offset):
    y = np.random.RandomState(0).normal(size=8) + offset
    assert "step_too_long" not in notes(train({"x": range(8), "y": y}, learning_rate=1.5, max_leaf_nodes=4))


def test_a_runaway_regression_stops_before_it_overflows():
    trace = train(LINE, learning_rate=10, n_estimators=1000)
    assert trace.stopped_by == "diverged"
    assert np.isfinite(trace.training_losses).all()


def test_a_rise_caused_by_the_subsample():
    trace = train(
        {"x": range(8), "y": [0, 9, 1, 8, 2, 7, 3, 6]}, subsample=0.5, learning_rate=0.5, n_estimators=10
    )
    assert notes(trace)["rise_by_subsample"] == Note("rise_by_subsample", round=first_rise(trace))


def test_a_rise_caused_by_rounding():
    # Residuals of 0.5, 0.5, 0.5 and −0.4 round to 1, 1, 1 and 0, which asks for a step of 1.
    table = {"x": [1] * 4 + [2] * 4, "y": [0.5, 0.5, 0.5, -0.4, -0.5, -0.5, -0.5, 0.4]}
    trace = train(table, task="regression", learning_rate=1, decimals=0, n_estimators=1)
    assert notes(trace)["rise_by_rounding"] == Note("rise_by_rounding", round=first_rise(trace))


def test_rounding_swallows_a_small_step():
    trace = train(ARTICLE, learning_rate=0.01, decimals=1, n_estimators=3)
    assert notes(trace)["rounding_stalled"] == Note("rounding_stalled", warning=True, round=1)


def test_rounding_makes_a_row_certain():
    trace = train(ARTICLE, **ARTICLE_SETTINGS | {"n_estimators": 10}, decimals=1)
    certain = [bool(np.isin(trace.predictions(done), (0, 1)).any()) for done in range(10)]
    assert notes(trace)["rounding_certain"].details == {"round": certain.index(True) + 1}


def test_a_perfect_fit_is_no_stall():
    assert "rounding_stalled" not in notes(train(LINE, learning_rate=1, decimals=1, n_estimators=3))


def test_ties_are_counted():
    trace = train({"x": [1, 2], "copy": [1, 2], "y": [0, 1]}, n_estimators=3)
    assert notes(trace)["ties"] == Note("ties", count=3, round=1)
