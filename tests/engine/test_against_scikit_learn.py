"""Every round agrees with scikit-learn to 1e-9, or the first difference is a tie."""

from itertools import islice, zip_longest

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from tests.engine.peers import TASKS, assert_agreement, forced_split, random_table, real_table

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("each_search"),
    pytest.mark.parametrize("each_search", ["sorted", "tallied"], indirect=True),
]


def splits_of(peer, task):
    """In the order they were made, which is the order of their children's numbers."""
    for (round_index, output), estimator in np.ndenumerate(peer.estimators_):
        tree, paths = estimator.tree_, {0: ""}
        for node in sorted(np.flatnonzero(tree.children_left > 0), key=lambda node: tree.children_left[node]):
            paths[tree.children_left[node]] = paths[node] + "y"
            paths[tree.children_right[node]] = paths[node] + "n"
            yield forced_split(
                task, round_index + 1, output, paths[node], tree.feature[node], tree.threshold[node]
            )


def first_difference(ours, theirs):
    return islice((pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1]), 1)


def compare(x, y, task, **settings):
    kind = GradientBoostingRegressor if task == "regression" else GradientBoostingClassifier
    peer = kind(random_state=0, **{"max_depth": None} | settings).fit(x, y)
    staged = peer.staged_predict(x) if task == "regression" else peer.staged_decision_function(x)
    scores = np.array([each.reshape(len(x), -1) for each in staged])
    if task == "multiclass":  # scikit-learn centres the start scores, which the softmax ignores
        scores += np.log(np.bincount(y) / len(y)).mean()
    assert_agreement(
        x,
        y,
        settings | {"task": task},
        list(splits_of(peer, task)),
        scores,
        tolerance=1e-9,
        differences=first_difference,
        tie_width=lambda replay: 1e-12 * np.sum(replay.residuals**2),
    )


@pytest.mark.parametrize("task", TASKS, ids=["breast cancer", "wine", "diabetes"])
def test_real_tables(task):
    compare(*real_table(task), task, n_estimators=50, max_leaf_nodes=8, learning_rate=0.1)


@pytest.mark.parametrize("seed", range(120))
def test_random_tables(seed):
    random, task = np.random.RandomState(seed), TASKS[seed % 3]
    compare(
        *random_table(random, task),
        task,
        n_estimators=6,
        learning_rate=random.choice([0.05, 0.1, 0.3, 0.5]),
        max_leaf_nodes=random.randint(2, 11),
        max_depth=random.choice([None, None, 2, 3]),
        min_samples_leaf=random.choice([1, 1, 2, 5]),
    )
