"""What each setting does, and which values it refuses."""

import dataclasses
import math

import numpy as np
import pytest

from gbdt_engine import InputError, Settings
from gbdt_engine._record.replay import TreeReplay
from tests.engine.support import (
    ARTICLE,
    ARTICLE_SETTINGS,
    ONE_TREE,
    STUMP,
    leaves,
    questions,
    scores_of,
    splits,
    train,
)

_random = np.random.RandomState(0)
_x = _random.normal(size=100)
NOISY = {"x": _x, "noise": _random.normal(size=100), "y": _x + _random.normal(size=100) > 0.5}
THREE_CLASSES = {"x": range(6), "y": list("aaabbc")}


def test_defaults():
    chosen = {name: value for name, value in dataclasses.asdict(Settings()).items() if value is not None}
    assert chosen == {
        "learning_rate": 0.1,
        "max_leaf_nodes": 8,
        "n_estimators": 100,
        "min_samples_leaf": 1,
        "validation_fraction": 0,
        "subsample": 1,
        "random_state": 0,
        "method": "classic",
        "reg_lambda": 0,
        "gamma": 0,
        "min_child_weight": 0,
        "alpha": 0.9,
        "criterion": "gini",
    }


def test_learning_rate_scales_the_step_and_not_the_leaf():
    trace = train({"x": [1, 2], "y": [4, 8]}, **STUMP | {"learning_rate": 0.25})
    assert leaves(trace) == {(1,): 4, (2,): 8}
    assert trace.scores[1][:, 0].tolist() == [1, 2]


def test_n_estimators_and_max_leaf_nodes():
    trace = train(NOISY, n_estimators=4, max_leaf_nodes=5)
    assert [len(tree.leaves()) for (tree,) in trace.rounds] == [5] * 4
    assert (len(trace.scores), trace.stopped_by) == (5, "n_estimators")


def test_max_depth():
    trace = train(NOISY, n_estimators=5, max_leaf_nodes=64, max_depth=3)
    assert max(len(node.path) for (tree,) in trace.rounds for node in tree.nodes) == 3


def test_min_samples_leaf():
    trace = train(NOISY, n_estimators=5, min_samples_leaf=7)
    assert min(len(rows) for number in range(1, 6) for rows in leaves(trace, number)) == 7


@pytest.mark.parametrize(
    ("y", "chosen", "task"),
    [
        ([3, 7, 7], None, "binary"),
        (["a", "b", "b"], None, "binary"),
        (["a", "b", "c"], None, "multiclass"),
        ([1, 2, 3], None, "regression"),
        ([1, 2, 3], "multiclass", "multiclass"),
        ([0, 1, 1], "multiclass", "multiclass"),
        ([0, 1, 1], "regression", "regression"),
    ],
)
def test_task(y, chosen, task):
    assert train({"x": range(3), "y": y}, task=chosen, n_estimators=1).data.task.name == task


@pytest.mark.parametrize(
    ("y", "chosen", "classes"),
    [
        (["YES", "no"], None, ("no", "YES")),
        (["true", "untrue"], None, ("untrue", "true")),
        ([True, False], None, (False, True)),
        ([1, 2], None, (2, 1)),
        (["是", "没有"], None, ("没有", "是")),
        (["dog", "cat"], None, ("cat", "dog")),
        ([10, 9], None, (9, 10)),
        (["Yes", "No"], "no", ("Yes", "No")),
        ([0.0, 1.0], "0", (1, 0)),
    ],
)
def test_positive_class(y, chosen, classes):
    data = train({"x": [1, 2], "y": y}, positive_class=chosen, n_estimators=1).data
    assert data.classes == classes
    assert data.observed[:, 0].tolist() == [label == classes[1] for label in y]


@pytest.mark.parametrize(
    ("table", "chosen", "start"),
    [
        (ARTICLE, 0.2, [math.log(0.25)]),
        ({"x": range(3), "y": [1, 2, 6]}, None, [3]),
        ({"x": range(3), "y": [1, 2, 6]}, -7, [-7]),
        (THREE_CLASSES, None, np.log([3 / 6, 2 / 6, 1 / 6])),
        (THREE_CLASSES, 0.9, [0, 0, 0]),
    ],
)
def test_base_prediction(table, chosen, start):
    assert train(table, base_prediction=chosen, n_estimators=1).start == pytest.approx(start)


def test_multiclass_grows_a_tree_per_class_and_shortens_its_step():
    trace = train(THREE_CLASSES, n_estimators=1)
    assert len(trace.rounds[0]) == 3
    assert leaves(trace, 1, 0) == pytest.approx({(1, 2, 3): 2 / 3 * 2, (4, 5, 6): 2 / 3 * -2})


def test_residual_tol_stops_after_the_first_quiet_round():
    trace = train(ARTICLE, learning_rate=0.8, max_leaf_nodes=3, residual_tol=0.01)
    moves = np.abs(np.diff([trace.residuals(done) for done in range(len(trace.scores))], axis=0))
    assert trace.stopped_by == "residual_tol"
    assert moves[-1].max() <= 0.01 < moves[:-1].max(axis=1).min()


def test_residual_tol_by_hand_ignores_float_noise():
    # The residuals go from ±0.4 to ±0.3.
    table = {"x": [1, 2], "y": [-0.4, 0.4]}
    assert len(train(table, task="regression", learning_rate=0.25, decimals=1, residual_tol=0.1).rounds) == 1


def test_validation_fraction_holds_out_the_same_share_of_each_class():
    trace = train({"x": range(51), "y": ["a"] * 40 + ["b"] * 10 + ["c"]}, validation_fraction=0.5)
    assert trace.data.observed[trace.held_out].sum(axis=0).tolist() == [20, 5, 0]


def test_validation_fraction_holds_out_at_least_one_row():
    assert train(ARTICLE, validation_fraction=0.01, n_estimators=1).held_out.sum() == 1


def test_held_out_rows_teach_nothing():
    trace = train(NOISY, validation_fraction=0.3, n_estimators=10)
    without = train({name: cells[~trace.held_out] for name, cells in NOISY.items()}, n_estimators=10)
    assert trace.scores[-1][:, 0] == pytest.approx(scores_of(without, NOISY), abs=1e-12)
    assert trace.training_losses == pytest.approx(without.training_losses, abs=1e-12)
    right_class = np.where(NOISY["y"], trace.predictions(10)[:, 0], 1 - trace.predictions(10)[:, 0])
    assert trace.held_out_losses[10] == pytest.approx(-np.log(right_class[trace.held_out]).mean())
    assert (without.held_out_losses, without.best_round) == (None, None)


def test_n_iter_no_change_stops_so_many_rounds_after_the_best():
    trace = train(NOISY, validation_fraction=0.3, n_iter_no_change=4)
    assert trace.stopped_by == "n_iter_no_change"
    assert len(trace.rounds) == trace.best_round + 4
    assert trace.held_out_losses[trace.best_round] == trace.held_out_losses.min()


def test_subsample_draws_anew_each_round_from_the_training_rows():
    trace = train(NOISY, subsample=0.5, validation_fraction=0.2, n_estimators=3)
    draws = [TreeReplay(trace, number).drawn for number in (1, 2, 3)]
    assert [drawn.sum() for drawn in draws] == [40] * 3
    assert len({drawn.tobytes() for drawn in draws}) == 3
    assert not (np.array(draws) & trace.held_out).any()


def test_a_subsampled_tree_learns_from_the_drawn_rows_and_moves_every_row():
    table = {"x": NOISY["x"], "y": NOISY["noise"]}
    trace = train(table, **ONE_TREE, subsample=0.5)
    drawn = TreeReplay(trace, 1).drawn
    alone = train({name: cells[drawn] for name, cells in table.items()}, **ONE_TREE)
    assert trace.scores[1][:, 0] == pytest.approx(scores_of(alone, table), abs=1e-12)


@pytest.mark.parametrize("draw", [{"subsample": 0.5}, {"validation_fraction": 0.5}])
def test_random_state_decides_the_draw(draw):
    first, again, other = (train(NOISY, **draw, random_state=seed, n_estimators=2) for seed in (1, 1, 2))
    assert np.array_equal(first.scores, again.scores)
    assert not np.array_equal(first.scores, other.scores)


def test_max_delta_step_caps_outputs():
    trace = train(ARTICLE, **ARTICLE_SETTINGS, max_delta_step=1)
    assert leaves(trace) == pytest.approx({(4,): -1, (1, 5, 6): 1, (2, 3): -0.75})


def test_reg_lambda_joins_every_denominator():
    trace = train({"x": [1, 2], "y": [-6, 9]}, **STUMP, method="xgboost", reg_lambda=2)
    assert leaves(trace) == {(1,): -2, (2,): 3}
    assert splits(trace)[0].gain == pytest.approx(36 / 3 + 81 / 3 - 9 / 4)


@pytest.mark.parametrize(
    ("gamma", "pruned"), [(2, [False, False]), (2.1, [False, True]), (999, [True, True])]
)
def test_gamma_prunes_a_gain_below_it(gamma, pruned):
    trace = train({"x": [1, 2, 3], "y": [0, 2, 20]}, **ONE_TREE, method="xgboost", gamma=gamma)
    assert [split.pruned for split in splits(trace)] == pruned


@pytest.mark.parametrize(("weight", "asked"), [(0.09, "x ≤ 0.5"), (0.27, "x ≤ 2.5"), (0.28, "x ≤ 3.5")])
def test_min_child_weight_counts_cover_as_on_paper(weight, asked):
    table = {"x": range(10), "y": [0] + [1] * 9}  # p = 0.9, so each row covers 0.09
    assert questions(train(table, method="xgboost", min_child_weight=weight, n_estimators=1))[0] == asked


def test_the_classic_method_ignores_xgboosts_settings():
    with_them = train(NOISY, n_estimators=3, reg_lambda=5, gamma=5, min_child_weight=5)
    assert np.array_equal(with_them.scores, train(NOISY, n_estimators=3).scores)


@pytest.mark.parametrize(
    ("code", "name", "values"),
    [
        ("setting_number", "learning_rate", [0, 10.1, math.nan, "0.1", None, True, 10**400]),
        ("setting_whole_number", "max_leaf_nodes", [1, 2.5, None]),
        ("setting_whole_number", "n_estimators", [0, True]),
        ("setting_whole_number", "max_depth", [0]),
        ("setting_whole_number", "min_samples_leaf", [0]),
        ("setting_whole_number", "decimals", [-1, 11]),
        ("setting_number", "base_prediction", [math.inf, -1e101]),
        ("setting_number", "residual_tol", [-1]),
        ("setting_number", "validation_fraction", [-0.1, 1]),
        ("setting_whole_number", "n_iter_no_change", [0]),
        ("setting_number", "subsample", [0, 1.1]),
        ("setting_whole_number", "random_state", [-1, 2**32]),
        ("setting_number", "max_delta_step", [0]),
        ("setting_number", "reg_lambda", [-1, math.inf]),
        ("setting_number", "gamma", [-1]),
        ("setting_number", "min_child_weight", [-1]),
        ("setting_choice", "task", ["ranking"]),
        ("setting_choice", "method", ["lightgbm", None]),
    ],
)
def test_a_value_out_of_range_is_refused_by_name(code, name, values):
    for value in values:
        with pytest.raises(InputError) as refusal:
            Settings(**{name: value})
        assert (refusal.value.code, refusal.value.details["name"]) == (code, name)


def test_numpy_numbers_are_stored_as_plain_ones():
    settings = Settings(n_estimators=np.int64(3), learning_rate=np.float32(0.5))
    assert (type(settings.n_estimators), type(settings.learning_rate)) == (int, float)
