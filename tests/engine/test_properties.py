"""What must hold for any table."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbdt_app.lesson.advice import diagnose
from gbdt_engine._data.frames import columns_of
from gbdt_engine._growth.search.group import halfway
from gbdt_engine._losses import LOSSES
from gbdt_engine._record.replay import TreeReplay
from tests.engine.naive import NaiveGrower
from tests.engine.strategies import any_loss, problems, seeded
from tests.engine.support import ONE_TREE, SEARCHES, splits, train


def replays(trace):
    for number, trees in enumerate(trace.rounds, 1):
        for output in range(len(trees)):
            yield TreeReplay(trace, number, output)


@pytest.mark.usefixtures("each_search")
@seeded(150)
@given(problems())
def test_each_search_grows_the_naive_tree(problem):
    frame, settings = problem
    for replay in replays(train(frame, **settings)):
        fast, naive = replay.tree.splits, NaiveGrower(replay).grow()
        assert [(s.node, s.question, s.tie) for s in fast] == [(s.node, s.question, s.tie) for s in naive]
        assert [s.gain for s in fast] == pytest.approx([float(s.gain) for s in naive], abs=1e-12, rel=1e-12)


@pytest.mark.parametrize("method", ["classic", "xgboost"])
@pytest.mark.parametrize("task", ["binary", "regression"])
@pytest.mark.slow
def test_the_fast_searches_agree_with_the_plain_one_on_a_large_table(task, method):
    random, rows = np.random.RandomState(0), 20_000
    x = random.normal(size=rows)
    table = {
        "distinct": x,
        "repeats": np.where(random.rand(rows) < 0.1, np.nan, (x + random.normal(size=rows)).round(1)),
        "mirror": -x,
        "text": random.choice(list("abc"), rows),
    }
    table["y"] = np.sin(3 * x) + np.nan_to_num(table["repeats"]) + (table["text"] == "b") > random.rand(rows)
    found, settings = [], {"task": task, "method": method, "max_leaf_nodes": 32, "subsample": 0.9}
    for search in SEARCHES:
        trace = train(table, search=search, n_estimators=2, **settings)
        found.append([(s.node, s.question, s.tie) for each in replays(trace) for s in each.tree.splits])
    assert found[0] == found[1] == found[2]
    assert {question.column for _, question, _ in found[0]} == {0, 1, 3}


@pytest.mark.usefixtures("each_search")
@pytest.mark.parametrize("columns", [16, 17, 100])
def test_sums_do_not_overflow_on_a_wide_table(columns):
    # Residuals of one sign, with a sum just under a power of two, are the worst case.
    frame = pd.DataFrame(np.random.RandomState(0).normal(size=(16, columns))).add_prefix("x")
    frame["y"] = np.where(frame.iloc[:, -1] > 0, 0.999, 0.99)
    assert [split.question.column for split in splits(train(frame, **ONE_TREE))] == [columns - 1]


@seeded(300)
@given(st.lists(st.integers(-(10**14), 10**14), min_size=2, max_size=2, unique=True), st.integers(-30, 10))
def test_a_threshold_is_the_decimal_midpoint(digits, exponent):
    low, high = (Decimal(each).scaleb(exponent) for each in sorted(digits))
    assert halfway(float(low), float(high)) == float((low + high) / 2)


@seeded(300)
@given(st.floats(-1e308, 1e308), st.integers(1, 3))
def test_a_threshold_separates_neighbouring_floats(low, steps):
    high = low
    for _ in range(steps):
        high = math.nextafter(high, math.inf)
    assert low <= halfway(low, high) < high


@seeded(60)
@given(problems())
def test_the_replay_lists_the_naive_candidates(problem):
    frame, settings = problem
    replay = TreeReplay(train(frame, **settings), settings["n_estimators"])
    naive = NaiveGrower(replay)
    for node in range(len(replay.tree.nodes)):
        expected = {question: float(gain) for question, gain, _ in naive.candidates(list(replay.rows(node)))}
        listed = [
            each
            for column in range(frame.shape[1] - 1)
            for each in list(replay.search(node).candidates(column))
        ]
        assert [question for question, _ in listed] == list(expected)
        assert dict(listed) == pytest.approx(expected, abs=1e-12, rel=1e-12)
        assert dict(replay.search(node).ranked(1000)) == dict(listed)


@pytest.mark.usefixtures("each_search")
@seeded(120)
@given(problems(), st.integers(1, 5))
def test_the_replays_winner_is_the_split_that_training_took(problem, most):
    frame, settings = problem
    for replay in replays(train(frame, **settings)):
        for split in replay.tree.splits:
            ranked = replay.search(split.node).ranked(most)
            assert ranked[0].question == split.question
            assert ranked[0].gain == pytest.approx(split.gain, abs=replay.criterion.tolerance, rel=0)
            everything = replay.search(split.node).ranked(1000)
            assert ranked == everything[:most]


@seeded(80)
@given(problems())
def test_the_start_and_the_trees_terms_add_up_to_the_prediction(problem):
    frame, settings = problem
    trace = train(frame, **settings | {"decimals": None})
    # The table's own rows, then new ones made by sliding each column along.
    slid = np.array([np.roll(cells, shift) for shift, cells in enumerate(trace.data.values)])
    values = np.hstack([trace.data.values, slid])
    total = np.tile(trace.start, (values.shape[1], 1))
    for trees in trace.rounds:
        for output, tree in enumerate(trees):
            for leaf in tree.leaves():
                total[tree.reaches(leaf, values), output] += settings["learning_rate"] * tree.outputs[leaf]
    assert np.array_equal(total, trace.ensemble.final_scores(values))


@seeded(60)
@given(problems())
def test_predicting_the_table_repeats_trainings_scores(problem):
    frame, settings = problem
    trace = train(frame, **settings)
    assert np.array_equal(
        list(trace.ensemble.staged_scores(trace.data.encode(columns_of(frame)))), trace.scores
    )


@pytest.mark.parametrize(
    ("task", "name", "outputs"),
    [("binary", "log_loss", 1), ("multiclass", "log_loss", 3), ("regression", "squared_error", 1)],
)
@seeded(40)
@given(st.lists(st.floats(-8, 8), min_size=3, max_size=3), st.integers(0, 2))
def test_residual_and_hessian_are_the_derivatives_of_the_loss(task, name, outputs, drawn_scores, label):
    loss, step = LOSSES[task][name](), 1e-3
    scores, observed = np.array([drawn_scores[:outputs]]), np.eye(3)[[label], :outputs]
    rows = observed, scores, loss.link(scores)
    for output, nudge in enumerate(step * np.eye(outputs)):
        below, at, above = (loss.row_losses(observed, scores + way * nudge)[0] for way in (-1, 0, 1))
        slope, bend = (above - below) / (2 * step), (above - 2 * at + below) / step**2
        assert loss.negative_gradient(*rows)[0, output] == pytest.approx(-slope, abs=1e-7)
        assert loss.hessians(rows[2], loss.negative_gradient(*rows))[0, output] == pytest.approx(
            bend, abs=1e-7
        )


@pytest.mark.usefixtures("each_search")
@seeded(80)
@given(problems(wild=True), st.integers(0, 3))
def test_no_input_gives_inf_or_nan(problem, pick):
    frame, settings = problem
    trace = train(frame, **settings, loss=any_loss(settings, pick))
    trees = [tree for trees in trace.rounds for tree in trees]
    figures = [
        trace.scores,
        trace.training_losses,
        trace.importances(),
        trace.probabilities(trace.ensemble.final_scores(trace.data.values[:, ::-1])),
        *(tree.outputs for tree in trees),
        [(split.gain, split.question.value) for tree in trees for split in tree.splits],
    ]
    assert all(np.isfinite(figure).all() for figure in figures)
    assert all(note.details.get("round", 1) <= len(trace.rounds) for note in diagnose(trace))


@seeded(40)
@given(problems())
def test_the_same_input_gives_the_same_model(problem):
    frame, settings = problem
    first, second = train(frame, **settings), train(frame.copy(), **settings)
    assert [each.tree.splits for each in replays(first)] == [each.tree.splits for each in replays(second)]
    assert np.array_equal(first.scores, second.scores)
