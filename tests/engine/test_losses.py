"""Absolute error, quantile, Huber and exponential loss."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from gbdt_engine import InputError, Settings, fit
from gbdt_engine._inspect import TreeReplay
from tests.engine.support import ARTICLE, train

ROBUST = ["absolute_error", "quantile", "huber"]
ALPHA = 0.75


def noisy(rows, seed):
    x, y = make_friedman1(rows, 5, random_state=seed)
    y += np.random.RandomState(seed).standard_t(2, rows)
    return pd.DataFrame(x.astype(np.float32), dtype=float).assign(y=y)


def between(values, level):
    """A quantile as a student finds it."""
    ordered, place = sorted(values), level * (len(values) - 1)
    low, high = ordered[int(np.floor(place))], ordered[int(np.ceil(place))]
    return low + (place - np.floor(place)) * (high - low)


def naive_round(loss, gaps, training):
    """Each row's negative gradient, and the value of a leaf with some rows."""
    delta = between([abs(gaps[row]) for row in training], ALPHA)

    def clipped(gap):
        return max(-delta, min(gap, delta))

    def huber_value(rows):
        median = between([gaps[row] for row in rows], 0.5)
        return median + sum(clipped(gaps[row] - median) for row in rows) / len(rows)

    if loss == "huber":
        return [*map(clipped, gaps)], huber_value
    up, down, level = (1, -1, 0.5) if loss == "absolute_error" else (ALPHA, ALPHA - 1, ALPHA)
    slopes = [up if gap > 0 else down if gap < 0 else 0 for gap in gaps]
    return slopes, lambda rows: between([gaps[row] for row in rows], level)


@pytest.mark.parametrize("loss", ROBUST)
@pytest.mark.parametrize("extra", [{}, {"subsample": 0.7, "validation_fraction": 0.2}])
@pytest.mark.parametrize("seed", range(4))
def test_every_round_against_a_naive_reference(loss, extra, seed):
    frame = noisy(20 + seed, seed)
    trace = train(frame, loss=loss, alpha=ALPHA, n_estimators=6, learning_rate=0.5, max_leaf_nodes=4, **extra)
    y, training = frame["y"].tolist(), np.flatnonzero(~trace.held_out)
    scores = [between([y[row] for row in training], ALPHA if loss == "quantile" else 0.5)] * len(y)
    for number in range(1, 7):
        replay = TreeReplay(trace, number)
        slopes, value_of = naive_round(
            loss, [round(a - b, 12) for a, b in zip(y, scores, strict=True)], training
        )
        assert replay.residuals == pytest.approx(slopes, abs=1e-9)
        values = {leaf: value_of(replay.rows(leaf)) for leaf in replay.tree.leaves()}
        scores = [
            score + 0.5 * values[leaf] for score, leaf in zip(scores, replay.leaves.of_row, strict=True)
        ]
        assert trace.scores[number][:, 0] == pytest.approx(scores, abs=1e-9)


def test_no_output_gives_a_leaf_less_absolute_error():
    trace = train(noisy(60, 0), loss="absolute_error", n_estimators=5)
    for replay in (TreeReplay(trace, number) for number in range(1, 6)):
        for leaf in replay.tree.leaves():
            gaps = replay.before.gaps[replay.rows(leaf), 0]
            least = minimize_scalar(lambda shift, gaps=gaps: np.abs(gaps - shift).sum(), bounds=(-99, 99)).fun
            assert np.abs(gaps - replay.tree.outputs[leaf]).sum() <= least + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("loss", ROBUST)
def test_held_out_error_is_level_with_scikit_learns(loss):
    frame, new = noisy(3000, 1), noisy(3000, 2)
    shared = {"loss": loss, "alpha": ALPHA, "n_estimators": 60, "max_leaf_nodes": 8}
    theirs = GradientBoostingRegressor(max_depth=None, random_state=0, **shared).fit(
        frame.iloc[:, :5], frame["y"]
    )
    gaps = [
        new["y"] - model.predict(new.iloc[:, :5]) for model in (fit(frame, "y", Settings(**shared)), theirs)
    ]
    level = ALPHA if loss == "quantile" else 0.5
    ours, library = (np.maximum(level * each, (level - 1) * each).mean() for each in gaps)
    assert ours == pytest.approx(library, rel=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_the_exponential_loss_agrees_with_scikit_learn(seed):
    frame = noisy(400, seed)
    frame["y"] = (frame["y"] > 13).astype(int)
    shared = {"loss": "exponential", "n_estimators": 15, "max_leaf_nodes": 4, "min_samples_leaf": 20}
    theirs = GradientBoostingClassifier(max_depth=None, random_state=0, **shared).fit(
        frame.iloc[:, :5], frame["y"]
    )
    ours = fit(frame, "y", Settings(**shared))
    assert ours.decision_function(frame) == pytest.approx(
        theirs.decision_function(frame.iloc[:, :5]), abs=1e-9
    )
    assert ours.predict_proba(frame) == pytest.approx(theirs.predict_proba(frame.iloc[:, :5]), abs=1e-9)


def test_five_rows_do_not_stall():
    trace = train(
        {"x": range(5), "y": [1, 2, 3, 4, 50]}, loss="absolute_error", learning_rate=1, n_estimators=5
    )
    assert trace.training_losses[-1] == 0


def test_float_noise_has_no_sign():
    trace = train(
        {"x": range(3), "y": [0.3, 0.1, 0.7]}, loss="absolute_error", learning_rate=1, n_estimators=1
    )
    assert trace.residuals(1)[:, 0].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("target", "settings", "code"),
    [
        ("Likes sci-fi", {"loss": "huber"}, "loss_not_for_task"),
        ("Favorite color", {"loss": "exponential"}, "loss_not_for_task"),
        ("Age", {"loss": "log_loss"}, "loss_not_for_task"),
        ("Age", {"loss": "quantile", "method": "xgboost"}, "loss_not_for_method"),
        ("Age", {"loss": "hinge"}, "setting_choice"),
        ("Age", {"alpha": 1}, "setting_number"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused_by_name(target, settings, code):
    with pytest.raises(InputError) as refusal:
        fit(ARTICLE, target, Settings(**settings))
    assert refusal.value.code == code
