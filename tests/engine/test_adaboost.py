import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from gbdt_engine import InputError, Settings, fit
from gbdt_engine._forced import ForcedSplit
from tests.engine.strategies import problems, seeded
from tests.engine.support import ARTICLE, questions, train

LI_HANG = {"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
STUMPS = {"method": "adaboost", "learning_rate": 1, "max_leaf_nodes": 2}


def trees(trace):
    return [tree for (tree,) in trace.rounds]


def test_li_hangs_example_8_1():
    trace = train(LI_HANG, **STUMPS, n_estimators=3)
    assert [questions(trace, n) for n in (1, 2, 3)] == [["x ≤ 2.5"], ["x ≤ 8.5"], ["x ≤ 5.5"]]
    assert [round(tree.error, 4) for tree in trees(trace)] == [0.3, 0.2143, 0.1818]
    assert [round(tree.say, 4) for tree in trees(trace)] == [0.4236, 0.6496, 0.7520]
    assert trace.weights[1].round(5).tolist() == [0.07143] * 6 + [0.16667] * 3 + [0.07143]
    assert [int((trace.classify(s) != trace.data.class_of_row).sum()) for s in trace.scores[1:]] == [3, 3, 0]


def test_by_hand_the_weights_the_error_and_the_say_are_rounded():
    trace = train(LI_HANG, **STUMPS, n_estimators=2, decimals=2)
    assert trace.weights[1].tolist() == [0.07] * 6 + [0.17] * 3 + [0.07]
    assert [(tree.error, tree.say) for tree in trees(trace)] == [(0.3, 0.42), (0.21, 0.66)]


@pytest.mark.parametrize("classes", [2, 3])
def test_by_error_each_stump_is_the_least_wrong_of_all(classes):
    random = np.random.RandomState(0)
    x, y = random.randint(12, size=(60, 3)), random.randint(classes, size=60)
    table = {**{f"x{at}": column for at, column in enumerate(x.T)}, "y": y.astype(str)}
    trace = train(table, **STUMPS, n_estimators=8, criterion="error")

    def wrong(weights, side):
        return weights[side].sum() - np.bincount(y[side], weights[side], classes).max()

    for tree, weights in zip(trees(trace), trace.weights, strict=False):
        sides = [column <= cut for column in x.T for cut in range(11)]
        assert tree.error == pytest.approx(
            min(wrong(weights, yes) + wrong(weights, ~yes) for yes in sides), abs=1e-12
        )
    by_gini = train(table, **STUMPS, n_estimators=8)
    assert [questions(trace, n) for n in range(1, 9)] != [questions(by_gini, n) for n in range(1, 9)]


def test_only_adaboost_splits_by_error():
    with pytest.raises(InputError) as refusal:
        fit(ARTICLE, "Likes sci-fi", Settings(method="forest", criterion="error"))
    assert refusal.value.code == "not_for_method"


@pytest.mark.parametrize(("classes", "rate", "leaves"), [(2, 1, 2), (2, 0.3, 4), (3, 1, 2), (5, 0.5, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_every_round_is_scikit_learns(seed, classes, rate, leaves):
    random = np.random.RandomState(seed)
    x = random.normal(size=(600, 4)).astype(np.float32).astype(float)
    y = (x[:, :3] @ random.normal(size=(3, classes)) + random.normal(size=(600, classes))).argmax(axis=1)
    settings = {"learning_rate": rate, "n_estimators": 12}
    peer = AdaBoostClassifier(DecisionTreeClassifier(max_leaf_nodes=leaves), **settings).fit(x, y)
    task = "binary" if classes == 2 else "multiclass"
    trace = train(
        pd.DataFrame(x).assign(y=y), method="adaboost", max_leaf_nodes=leaves, task=task, **settings
    )
    assert [tree.error for tree in trees(trace)] == pytest.approx(peer.estimator_errors_, abs=1e-9)
    assert [2 * rate * tree.say for tree in trees(trace)] == pytest.approx(peer.estimator_weights_, abs=1e-9)
    votes = np.tensordot(
        peer.estimator_weights_, [np.eye(classes)[e.predict(x)] for e in peer.estimators_], 1
    )
    expected = np.exp(votes) / np.exp(votes).sum(axis=1, keepdims=True)
    assert trace.probabilities(trace.scores[-1]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("y", ["aabbabab", "aabcbcab"])
def test_the_weights_are_the_rows_shares_of_the_exponential_loss_which_the_say_minimises(y):
    trace = train({"x": range(8), "y": list(y)}, **STUMPS, n_estimators=5)
    for done in range(1, 6):
        before, after = trace.scores[done - 1 : done + 1]
        losses = trace.reported_losses(after)
        assert trace.weights[done] == pytest.approx(losses / losses.sum(), rel=1e-12)
        nearby = [trace.reported_losses(before + share * (after - before)).sum() for share in (0.99, 1.01)]
        assert losses.sum() < min(nearby)


def test_a_perfect_tree_ends_training_and_decides_alone():
    table, poor = {"x": range(6), "y": list("aaabbb")}, ForcedSplit(1, None, "", "x", "at_most", 1.5)
    trace = train(table, [poor], **STUMPS)
    first, second = trees(trace)
    assert (trace.stopped_by, second.error, second.say) == ("perfect", 0, first.say + 1)
    assert trace.classify(trace.scores[-1]).tolist() == [0, 0, 0, 1, 1, 1]


def test_a_tree_no_better_than_chance_ends_training_with_no_say():
    trace = train({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}, **STUMPS)
    assert (trace.stopped_by, [tree.say for tree in trees(trace)]) == ("chance", [0])
    assert not trace.scores[-1].any()


def test_held_out_rows_have_no_weight():
    trace = train(LI_HANG, **STUMPS, n_estimators=3, validation_fraction=0.3)
    assert all(np.array_equal(weights == 0, trace.held_out) for weights in trace.weights)


@pytest.mark.parametrize(
    ("target", "settings", "code"),
    [
        ("Age", {}, "method_needs_classes"),
        ("Likes sci-fi", {"loss": "log_loss"}, "loss_not_for_method"),
        ("Likes sci-fi", {"subsample": 0.5}, "not_for_method"),
        ("Likes sci-fi", {"base_prediction": 0.5}, "not_for_method"),
        ("Likes sci-fi", {"max_features": 1}, "not_for_method"),
        ("Likes sci-fi", {"decimals": 0}, "weights_round_to_zero"),
    ],
)
def test_what_makes_no_sense_is_refused(target, settings, code):
    with pytest.raises(InputError) as refusal:
        fit(ARTICLE, target, Settings(method="adaboost", **settings))
    assert refusal.value.code == code


@pytest.mark.parametrize("wild", [False, True])
def test_any_table_gives_finite_scores_that_the_plain_search_and_the_ensemble_repeat(wild):
    @seeded(60)
    @given(problems(wild=wild, methods=["adaboost", "forest"]))
    def check(problem):
        table, settings = problem
        fast, plain = (train(table, search=search, **settings) for search in ("sorted", "plain"))
        assert np.isfinite(fast.scores).all() and np.isfinite(fast.training_losses).all()
        assert np.array_equal(fast.ensemble.final_scores(fast.data.values), fast.scores[-1])
        assert wild or [questions(fast, n + 1) for n in range(len(fast.rounds))] == [
            questions(plain, n + 1) for n in range(len(plain.rounds))
        ]

    check()
