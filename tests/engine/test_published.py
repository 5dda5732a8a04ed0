"""The figures that the lessons print. By-hand figures must match exactly, the others to the last digit."""

import pytest

from gbdt_engine import Settings, fit
from gbdt_engine._record.replay import TreeReplay
from tests.engine.support import ARTICLE, ARTICLE_SETTINGS, VIEWER, leaves, questions, splits, train

DOSAGE_SETTINGS = {"method": "xgboost", "base_prediction": 0.5, "learning_rate": 0.3, "max_depth": 2}
EFFECTIVENESS = {"dosage": [10, 20, 25, 35], "effectiveness": [-10, 7, 8, -7]}
EFFECTIVE = {"dosage": [2, 8, 12, 18], "effective": [0, 1, 1, 0]}


def printed(figures, digits):
    return pytest.approx(figures, abs=0.5 * 10**-digits, rel=0)


@pytest.mark.parametrize("decimals", [1, None])
def test_the_search_finds_the_articles_trees(decimals):
    trace = train(ARTICLE, **ARTICLE_SETTINGS, decimals=decimals)
    assert questions(trace, 1) == ["Favorite color = Red", "Age ≤ 38.0"]
    assert questions(trace, 2) == ["Age ≤ 65.5", "Age ≤ 38.0"]


def test_article_by_hand():
    trace = train(ARTICLE, **ARTICLE_SETTINGS, decimals=1)
    assert trace.start.tolist() == [0.7]
    assert trace.predictions(0)[:, 0].tolist() == [0.7] * 6
    assert trace.residuals(0)[:, 0].tolist() == [0.3, 0.3, -0.7, -0.7, 0.3, 0.3]
    assert leaves(trace, 1) == {(4,): -3.3, (1, 5, 6): 1.4, (2, 3): -1.0}
    assert trace.scores[1][:, 0].tolist() == [1.8, -0.1, -0.1, -1.9, 1.8, 1.8]
    assert trace.predictions(1)[:, 0].tolist() == [0.9, 0.5, 0.5, 0.1, 0.9, 0.9]
    assert trace.residuals(1)[:, 0].tolist() == [0.1, 0.5, -0.5, -0.1, 0.1, 0.1]
    assert leaves(trace, 2) == {(2,): 2.0, (1, 4, 5, 6): 0.6, (3,): -2.0}


def test_article_exactly():
    trace = train(ARTICLE, **ARTICLE_SETTINGS)
    assert trace.start == printed([0.693147], 6)
    assert trace.predictions(0)[:, 0] == printed([0.666667] * 6, 6)
    assert leaves(trace, 1) == printed({(4,): -3, (1, 5, 6): 1.5, (2, 3): -0.75}, 12)
    assert trace.predictions(1)[:, 0] == printed(
        [0.869114, 0.523270, 0.523270, 0.153572, 0.869114, 0.869114], 6
    )
    assert leaves(trace, 2) == printed({(2,): 1.911059, (1, 4, 5, 6): 0.507341, (3,): -2.097623}, 6)
    assert trace.training_losses[0] == printed(0.6365, 4)


def test_a_tree_does_not_help_every_row():
    trace = train(ARTICLE, **ARTICLE_SETTINGS)
    assert [trace.residuals(done)[3, 0] for done in range(3)] == printed([-0.667, -0.154, -0.214], 3)


def test_the_articles_new_viewer():
    by_hand = fit(ARTICLE, "Likes sci-fi", Settings(**ARTICLE_SETTINGS, decimals=1))
    assert by_hand.decision_function(VIEWER).tolist() == [2.3]
    assert by_hand.predict_proba(VIEWER).tolist() == [[0.1, 0.9]]
    exact = fit(ARTICLE, "Likes sci-fi", Settings(**ARTICLE_SETTINGS))
    assert exact.decision_function(VIEWER) == printed([2.299020], 6)
    assert exact.predict_proba(VIEWER)[0, 1] == printed(0.908796, 6)
    assert by_hand.predict(VIEWER).tolist() == exact.predict(VIEWER).tolist() == ["Yes"]


def test_xgboosts_gain_picks_green_for_the_articles_second_tree():
    model = fit(ARTICLE, "Likes sci-fi", Settings(**ARTICLE_SETTINGS, method="xgboost"))
    assert questions(train(ARTICLE, **ARTICLE_SETTINGS, method="xgboost"), 2)[0] == "Favorite color = Green"
    assert model.predict_proba(VIEWER)[0, 1] == printed(0.96, 2)


def test_statquest_gradient_boost_part_1():
    table = {
        "height": [1.6, 1.6, 1.5, 1.8, 1.5, 1.4],
        "color": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
        "gender": ["Male", "Female", "Female", "Male", "Male", "Female"],
        "weight": [88, 76, 56, 73, 77, 57],
    }
    trace = train(table, learning_rate=0.1, max_leaf_nodes=4, n_estimators=1, decimals=1)
    assert trace.start.tolist() == [71.2]
    assert leaves(trace) == {(3, 6): -14.7, (2,): 4.8, (4, 5): 3.8, (1,): 16.8}
    assert trace.scores[1][0, 0] == 72.9


def test_li_hang_example_8_2():
    table = {"x": range(1, 11), "y": [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]}
    trace = train(table, learning_rate=1, max_leaf_nodes=2, n_estimators=6, base_prediction=0, decimals=2)
    rounds = range(1, 7)
    assert [splits(trace, number)[0].question.value for number in rounds] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert [tuple(leaves(trace, number).values()) for number in rounds] == [
        (6.24, 8.91),
        (-0.52, 0.22),
        (0.15, -0.22),
        (-0.16, 0.11),
        (0.07, -0.11),
        (-0.15, 0.04),
    ]
    assert trace.scores[6][:, 0].tolist() == [5.63, 5.63, 5.82, 6.56, 6.83, 6.83, 8.95, 8.95, 8.95, 8.95]


def test_statquest_xgboost_part_1():
    trace = train(EFFECTIVENESS, **DOSAGE_SETTINGS, n_estimators=1)
    root_gains = {
        question.value: gain for question, gain in list(TreeReplay(trace, 1).search(0).candidates(0))
    }
    assert root_gains == printed({15: 120.33, 22.5: 4, 30: 56.33}, 2)
    assert questions(trace) == ["dosage ≤ 15.0", "dosage ≤ 30.0"]
    assert [split.gain for split in splits(trace)] == printed([120.33, 140.17], 2)
    assert leaves(trace) == {(1,): -10.5, (2, 3): 7, (4,): -7.5}
    assert trace.scores[1][0, 0] == printed(-2.65, 12)


def test_statquest_xgboost_part_1_with_lambda():
    trace = train(EFFECTIVENESS, **DOSAGE_SETTINGS, n_estimators=1, reg_lambda=1)
    assert splits(trace)[0].gain == printed(62.49, 2)


@pytest.mark.parametrize(("gamma", "pruned", "leaf_count"), [(130, False, 3), (150, True, 1)])
def test_statquest_xgboost_part_1_pruning(gamma, pruned, leaf_count):
    trace = train(EFFECTIVENESS, **DOSAGE_SETTINGS, n_estimators=1, gamma=gamma)
    assert [split.pruned for split in splits(trace)] == [pruned, pruned]
    assert len(leaves(trace)) == leaf_count


def test_statquest_xgboost_part_2():
    trace = train(EFFECTIVE, **DOSAGE_SETTINGS, n_estimators=1)
    assert leaves(trace) == {(1,): -2, (2, 3): 2, (4,): -2}
    assert trace.predictions(1)[:, 0] == printed([0.35, 0.65, 0.65, 0.35], 2)
    with_lambda = train(EFFECTIVE, **DOSAGE_SETTINGS, n_estimators=1, reg_lambda=1)
    assert leaves(with_lambda) == printed({(1,): -0.4, (2, 3): 0.67, (4,): -0.4}, 2)
