"""The seams that further methods and losses build on."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from gbdt_engine import Settings
from gbdt_engine._ensemble import Ensemble, Scoring
from gbdt_engine._growth.criteria import Criterion, Weighted
from gbdt_engine._growth.grower import Grower
from gbdt_engine._inspect_pandas import prepare_frame
from gbdt_engine._losses import LOSSES
from gbdt_engine._losses.log_loss import LogLoss
from gbdt_engine._losses.squared_error import SquaredError
from gbdt_engine._tree import Leaves, Question, Split, Tree, route
from tests.engine.peers import random_table
from tests.engine.support import SEARCHES, STUMP, leaves, train
from tests.samples import PROJECTS


def test_an_ensemble_predicts_from_trees_that_nothing_trained():
    stump = Tree((Split(0, Question(0, "at_most", 5.0), 0.0),), np.array([0.0, -2.0, 4.0]))
    ensemble = Ensemble(Scoring(LogLoss(), learning_rate=0.5), np.array([1.0]), ((stump,), (stump,)))
    scores = ensemble.final_scores(np.array([[3.0, 7.0]]))
    assert scores.tolist() == [[-1], [5]]
    assert ensemble.scoring.predictions(scores) == pytest.approx(1 / (1 + np.exp([[1], [-5]])))


def test_a_leaf_value_may_use_the_leafs_rows(monkeypatch):
    class MedianLeaves(SquaredError):
        def leaf_values(self, leaves, now, k):
            return leaves.each(lambda rows: np.median(now.residuals[rows, k]))

    monkeypatch.setitem(LOSSES["regression"], "squared_error", MedianLeaves)
    table = {"x": [1, 1, 1, 2, 2], "y": [1, 2, 9, 50, 60]}
    assert leaves(train(table, **STUMP)) == {(1, 2, 3): 2, (4, 5): 55}
    y = np.array(table["y"])
    for rows, output in leaves(train(table, **STUMP, subsample=0.8)).items():
        assert output == np.median(y[np.array(rows) - 1])


def grown(x, y, criterion, search, **settings):
    chosen = Settings(task="regression", **settings)
    data = prepare_frame(pd.DataFrame(x).assign(y=y), "y", chosen)
    return Grower(data.values, chosen, criterion, {}).grow(SEARCHES[search](data, chosen)(criterion))


@pytest.mark.parametrize("search", ["plain", "sorted"])
@pytest.mark.parametrize("seed", range(20))
def test_a_row_of_weight_w_counts_as_w_rows(seed, search):
    random = np.random.RandomState(seed)
    x, y = random_table(random, "regression")
    x = pd.DataFrame(x).assign(text=random.choice(list("abc"), len(y)))
    counts = random.poisson(1, len(y))
    copies = np.arange(len(y)).repeat(counts)
    weighted, _ = grown(x, y, Weighted(y, counts.astype(float)), search)
    repeated, _ = grown(x.iloc[copies], y[copies], Criterion(y[copies], copies >= 0), search)
    assert [split.gain for split in weighted] == pytest.approx([split.gain for split in repeated], rel=1e-9)
    assert [(s.node, s.question.column) for s in weighted] == [(s.node, s.question.column) for s in repeated]


@pytest.mark.parametrize("search", ["plain", "sorted"])
@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
@pytest.mark.parametrize("seed", range(10))
def test_a_weighted_tree_is_scikit_learns(seed, unit, search):
    random = np.random.RandomState(seed)
    x, y = random_table(random, "regression")
    weights = random.exponential(size=len(y))
    splits, leaf_of_row = grown(x, y, Weighted(y, weights * unit), search, min_samples_leaf=2)
    found = Leaves(splits, leaf_of_row, weights)
    means = found.sums(y)[leaf_of_row] / found.sums(np.ones(len(y)))[leaf_of_row]
    peer = DecisionTreeRegressor(max_leaf_nodes=8, min_samples_leaf=2).fit(x, y, weights)
    assert means == pytest.approx(peer.predict(x), abs=1e-12)


def test_weighted_rows_with_equal_residuals_stay_together():
    y = np.array([0.1, 0.1, 0.1, 7])
    splits, _ = grown({"x": range(4)}, y, Weighted(y, np.array([0.3, 1e-9, 5, 1])), "sorted")
    assert [split.question.value for split in splits] == [2.5]


@pytest.mark.parametrize("name", ["messy", "pruned"])
def test_a_row_alone_ends_in_the_leaf_that_it_ends_in_among_others(name):
    trace = PROJECTS[name].train()
    values = trace.data.values
    for tree in (tree for trees in trace.rounds for tree in trees):
        alone = [route(tree.splits, values[:, [row]])[0] for row in range(values.shape[1])]
        assert alone == route(tree.splits, values).tolist()
