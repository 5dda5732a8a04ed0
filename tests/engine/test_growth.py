"""The rules for growing a tree: order, thresholds, categories, blanks, ties, and why a leaf stops."""

import numpy as np
import pandas as pd
import pytest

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
    stop_reasons,
    train,
    written,
)

BLANK = np.nan
pytestmark = pytest.mark.usefixtures("each_search")


def test_the_leaf_with_the_largest_gain_splits_first():
    trace = train({"x": range(6), "y": [0, 0, 1, 50, 50, 60]}, **ONE_TREE)
    assert questions(trace) == ["x ≤ 2.5", "x ≤ 4.5", "x ≤ 1.5"]


def test_gain_is_the_drop_in_squared_error():
    y = np.array([1.0, 2, 9, 12, 13])
    drop = 5 * y.var() - 2 * y[:2].var() - 3 * y[2:].var()
    assert splits(train({"x": range(5), "y": y}, **STUMP))[0].gain == pytest.approx(drop, rel=1e-12)


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0.1, 0.2, 0.15),
        (-0.3, 0.1, -0.1),
        (-1.0, 1.0, 0.0),
        (1e308, 1.7e308, 1.35e308),
        (-1.7e308, 1.7e308, 0.0),
        (0.3, 0.1 + 0.2, 0.3),
        (np.nextafter(1, 0), 1.0, np.nextafter(1, 0)),
        (0.0, 5e-324, 0.0),
    ],
)
def test_a_threshold_is_halfway_free_of_noise_and_below_the_higher_value(low, high, threshold):
    trace = train({"x": [low, high], "y": [1, 2]}, **STUMP)
    assert questions(trace) == [f"x ≤ {threshold}"]
    assert leaves(trace) == {(1,): 1, (2,): 2}


def test_a_threshold_lies_between_the_nodes_own_values():
    table = {"group": ["a", "b", "b", "a"], "x": [0, 1, 2, 10], "y": [0, 100, 100, 1]}
    trace = train(table, **ONE_TREE)
    assert questions(trace) == ["group = a", "x ≤ 5.0"]
    assert [split.tie for split in splits(trace)] == [None, None]


def test_a_category_is_one_value_against_the_rest_and_an_unseen_one_answers_no():
    trace = train({"color": ["a", "b", "c", "d"], "y": [0, 0, 9, 0]}, **STUMP)
    assert questions(trace) == ["color = c"]
    assert scores_of(trace, {"color": ["c", "never seen", None]}) == [9, 0, 0]


def test_every_sort_of_blank_is_one_category():
    trace = train({"color": ["a", None, "b", "", " ", BLANK], "y": [0, 9, 0, 9, 9, 9]}, **STUMP)
    assert leaves(trace) == {(2, 4, 5, 6): 9, (1, 3): 0}


@pytest.mark.parametrize(
    ("y", "question", "blank_score"),
    [([0, 0, 9, 9], "x ≤ 2.5", 9), ([0, 9, 9, 0], "x ≤ 1.5", 0), ([0, 0, 0, 9], "x is blank", 9)],
)
def test_blank_numbers_go_where_they_gain_most(y, question, blank_score):
    trace = train({"x": [1, 2, 3, BLANK], "y": y}, **STUMP)
    assert questions(trace) == [question]
    assert scores_of(trace, {"x": [BLANK]}) == [blank_score]


@pytest.mark.parametrize(("y", "blank_score"), [([1, 1, 1, 5], 1), ([1, 5, 5, 5], 5), ([1, 1, 5, 5], 5)])
def test_an_unforeseen_blank_follows_the_larger_child_or_else_answers_no(y, blank_score):
    assert scores_of(train({"x": range(4), "y": y}, **STUMP), {"x": [BLANK]}) == [blank_score]


def test_a_column_of_blanks_is_never_asked_about():
    assert questions(train({"empty": [BLANK] * 2, "x": [1, 2], "y": [0, 1]}, **ONE_TREE)) == ["x ≤ 1.5"]


@pytest.mark.parametrize(
    ("table", "winner"),
    [
        ({"b": [2, 1], "a": [1, 2], "y": [0, 1]}, "b ≤ 1.5"),
        ({"text": ["p", "q"], "number": [1, 2], "y": [0, 1]}, "text = p"),
        ({"number": [1, 2], "text": ["p", "q"], "y": [0, 1]}, "number ≤ 1.5"),
        ({"a": [1, 2, 3], "b": [1, 1, 2], "c": [1, 2, BLANK], "y": [0, 0, 1]}, "a ≤ 2.5"),
        ({"x": [3, 2, 1], "y": [0, 1, 0]}, "x ≤ 1.5"),
        ({"text": ["z", "m", "a"], "y": [1, 0, -1]}, "text = z"),
        ({"x": [BLANK, 1, 2], "y": [1, 0, -1]}, "x ≤ 1.5"),
    ],
    ids=["column", "category left", "number left", "mixed", "threshold", "table order", "is blank last"],
)
@pytest.mark.parametrize("unit", [1e-30, 0.1, 1e30])
def test_tied_questions(table, winner, unit):
    trace = train(table | {"y": np.array(table["y"]) * unit}, **STUMP)
    assert questions(trace) == [winner]
    assert splits(trace)[0].tie == "question"


def test_tied_blanks_answer_no():
    (split,) = splits(train({"x": [1, 2, BLANK], "y": [-1, 1, 0]}, **STUMP))
    assert (split.question.blank_is_yes, split.tie) == (False, "question")


def test_of_tied_leaves_the_oldest_splits_first_and_yes_before_no():
    trace = train({"x": range(8), "y": [0, 1, 10, 11, 100, 101, 110, 111]}, **ONE_TREE)
    assert [split.node for split in splits(trace)] == [0, 1, 2, 3, 4, 5, 6]
    assert [split.tie for split in splits(trace)] == [None, "leaf", None, "leaf", "leaf", "leaf", None]


def test_a_small_real_difference_is_no_tie():
    trace = train({"x": [1, 2, 3], "y": [0, 1, -1e-10]}, **STUMP)
    assert (questions(trace), splits(trace)[0].tie) == (["x ≤ 2.5"], None)


def test_the_two_values_of_a_category_do_not_tie_with_each_other():
    trace = train({"text": ["q", "p", "p"], "y": [0.1, 0.7, 0.7]}, **STUMP)
    assert (questions(trace), splits(trace)[0].tie) == (["text = q"], None)


@pytest.mark.parametrize("method", ["classic", "xgboost"])
def test_float_noise_never_lets_a_mirrored_column_win_however_small_the_residuals_get(method):
    x = np.random.RandomState(0).normal(size=60)
    table = {"x": x, "mirror": -x, "y": np.abs(x) > 0.7}
    trace = train(table, method=method, learning_rate=1, n_estimators=25)
    assert np.abs(trace.residuals(25)).max() < 1e-9
    assert trace.importances()[1] == 0


@pytest.mark.parametrize(
    ("table", "settings", "reasons"),
    [
        ({"x": range(4), "y": [0, 1, 8, 9]}, {"max_leaf_nodes": 2}, ["leaf_cap"] * 2),
        ({"x": range(4), "y": [0, 1, 8, 9]}, {"max_depth": 1}, ["depth"] * 2),
        ({"x": range(4), "y": [0, 1, 8, 9]}, {"min_samples_leaf": 2}, ["too_few_rows"] * 2),
        ({"x": range(4), "y": [0.1, 0.1, 0.1, 9]}, {}, ["equal_residuals", "too_few_rows"]),
        ({"x": [1, 1], "text": ["a", "a"], "y": [0, 1]}, {}, ["no_question"]),
        ({"text": ["a", "a", "b", "b"], "y": [0, 1, 8, 9]}, {}, ["no_question"] * 2),
        ({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]}, {"method": "xgboost"}, ["no_gain"]),
        ({"x": [0, 1], "y": [0, 1]}, {"method": "xgboost", "gamma": 9}, ["pruned"]),
    ],
)
def test_each_leaf_knows_why_it_stopped(table, settings, reasons):
    assert stop_reasons(train(table, **ONE_TREE | settings)) == reasons


def test_a_leaf_with_nothing_to_divide_by_outputs_zero():
    trace = train({"x": [1, 2], "y": [0, 1]}, base_prediction=1e-200, n_estimators=1)
    assert leaves(trace) == {(1,): 0, (2,): 0}
    assert trace.residuals(0)[1, 0] == 1


def test_dates_are_asked_about_as_numbers():
    table = {"day": pd.to_datetime(["2024-01-01", "2024-01-03", None]), "y": [1, 5, 5]}
    new = {"day": ["2024-01-02", "2024-01-02T00:00:01", None]}
    assert scores_of(train(table, **STUMP), new) == [1, 5, 5]


def test_the_replay_ranks_the_articles_first_questions():
    trace = train(ARTICLE, **ARTICLE_SETTINGS)
    ranked = TreeReplay(trace, 1).search(0).ranked(3)
    assert [written(trace, question) for question, _ in ranked] == [
        "Favorite color = Red",
        "Age ≤ 16.5",
        "Favorite color = Green",
    ]
    assert [gain for _, gain in ranked] == pytest.approx([8 / 15, 1 / 3, 1 / 3])


def test_a_tree_can_be_read_as_it_stood_after_each_split():
    tree = train(ARTICLE, **ARTICLE_SETTINGS).rounds[0][0]
    assert [tree.leaves(grown=count) for count in range(3)] == [[0], [1, 2], [1, 3, 4]]
    assert [node.path for node in tree.nodes] == ["", "y", "n", "ny", "nn"]
    assert tree.rule(3) == [(tree.splits[0], False), (tree.splits[1], True)]
