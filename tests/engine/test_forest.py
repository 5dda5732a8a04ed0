import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from gbdt_engine import InputError, Settings, fit
from gbdt_engine._methods import forest
from gbdt_engine._record.out_of_bag import out_of_bag
from gbdt_engine._record.replay import TreeReplay
from tests.engine.support import ARTICLE, questions, train


def noisy_table(task, rows=500):
    random = np.random.RandomState(1)
    x = random.normal(size=(rows, 4)).astype(np.float32).astype(float)
    scores = x[:, :3] @ random.normal(size=(3, 3)) + random.normal(size=(rows, 3))
    y = {"binary": 1 * (scores[:, 0] > 0), "multiclass": scores.argmax(axis=1), "regression": scores[:, 0]}
    return x, y[task]


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_given_scikit_learns_draws_the_predictions_and_the_out_of_bag_error_are_its_own(task, monkeypatch):
    x, y = noisy_table(task)
    size = {"n_estimators": 30, "max_leaf_nodes": 5, "min_samples_leaf": 20}  # small nodes would tie
    kind = RandomForestRegressor if task == "regression" else RandomForestClassifier
    peer = kind(max_features=None, oob_score=True, random_state=1, **size).fit(x, y)
    draws = [1.0 * np.bincount(rows, minlength=len(y)) for rows in peer.estimators_samples_]
    monkeypatch.setattr(forest, "bootstrap_counts", lambda training, settings, number: draws[number - 1])
    trace = train(pd.DataFrame(x).assign(y=y), method="forest", task=task, **size)
    assert not any(split.tie for (tree,) in trace.rounds for split in tree.splits)
    *_, last = out_of_bag(trace)
    if task == "regression":
        assert trace.scores[-1][:, 0] == pytest.approx(peer.predict(x), abs=1e-9)
        assert last.error == pytest.approx(((peer.oob_prediction_ - y) ** 2).mean(), abs=1e-9)
    else:
        assert trace.probabilities(trace.scores[-1]) == pytest.approx(peer.predict_proba(x), abs=1e-9)
        assert last.error == pytest.approx(1 - peer.oob_score_, abs=1e-9)


def test_a_saved_forest_always_draws_the_same_rows_and_columns():
    trace = train(ARTICLE, method="forest", n_estimators=2, max_features=1)
    replay = TreeReplay(trace, 2)
    assert replay.counts.tolist() == [1, 0, 0, 2, 0, 3]
    assert [replay.columns_at(path).argmax() for path in ("", "y", "n", "yn")] == [2, 0, 1, 1]


def test_a_draw_has_as_many_rows_as_training_and_none_that_is_held_out():
    x, y = noisy_table("binary")
    trace = train(pd.DataFrame(x).assign(y=y), method="forest", n_estimators=1, validation_fraction=0.2)
    counts = TreeReplay(trace, 1).counts
    assert (counts.sum(), counts[trace.held_out].sum()) == (400, 0)
    assert not next(out_of_bag(trace)).tree_counts[trace.held_out].any()


def test_each_split_is_the_best_on_its_own_draw_of_the_columns():
    x, y = noisy_table("multiclass", 80)
    table = pd.DataFrame(x).assign(text=list("abcd") * 20, y=y)
    trace = train(table, method="forest", task="multiclass", n_estimators=20, max_features=2)
    for replay in (TreeReplay(trace, number) for number in range(1, 21)):
        for split in replay.tree.splits:
            columns = replay.columns_at(replay.tree.nodes[split.node].path)
            assert columns.sum() == 2 and columns[split.question.column]
            assert replay.search(split.node).ranked(1)[0].question == split.question
    assert len({tree.splits[0].question.column for (tree,) in trace.rounds}) > 3


def test_neither_the_learning_rate_nor_the_targets_mean_plays_a_part():
    x, y = noisy_table("regression", 60)
    plain, moved = (
        train(pd.DataFrame(x).assign(y=y + shift), method="forest", n_estimators=3, learning_rate=rate)
        for shift, rate in ((0, 0.1), (1e7, 1))
    )
    assert questions(plain, 3) == questions(moved, 3)
    assert moved.scores[-1] - 1e7 == pytest.approx(plain.scores[-1], abs=1e-7)


def test_more_columns_than_there_are_is_refused():
    with pytest.raises(InputError) as refusal:
        fit(ARTICLE, "Likes sci-fi", Settings(method="forest", max_features=4))
    assert (refusal.value.code, refusal.value.details["limit"]) == ("too_many_features", 3)
