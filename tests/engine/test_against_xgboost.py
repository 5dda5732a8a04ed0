"""Every round agrees with xgboost's exact method to 1e-5, or the first difference is a tie."""

import json

import numpy as np
import pytest
import xgboost

from tests.engine.peers import TASKS, assert_agreement, float32_exact, forced_split, random_table, real_table

pytestmark = pytest.mark.slow
OBJECTIVES = {"binary": "binary:logistic", "multiclass": "multi:softprob", "regression": "reg:squarederror"}
SMALLEST_GAIN = 1e-6  # xgboost treats a gain up to this as none


def splits_of(booster, task, outputs):
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    for index, tree in enumerate(trees):
        round_index, output = divmod(index, outputs)
        waiting = [(0, "")]
        for node, path in waiting:
            if tree["left_children"][node] > 0:
                waiting += [
                    (tree["left_children"][node], path + "y"),
                    (tree["right_children"][node], path + "n"),
                ]
                # xgboost asks x < t.
                threshold = np.nextafter(float(np.float32(tree["split_conditions"][node])), -np.inf)
                column, blank_is_yes = tree["split_indices"][node], bool(tree["default_left"][node])
                yield forced_split(task, round_index + 1, output, path, column, threshold, blank_is_yes)


def first_differences(ours, theirs):
    """xgboost grows level by level, so each branch has its own first difference."""
    our_division, their_division = (
        {frozenset().union(*groups): groups for groups in tree} for tree in (ours, theirs)
    )
    waiting = [max(our_division | their_division, key=len, default=None)]
    for rows in waiting:
        if our_division.get(rows) == their_division.get(rows):
            waiting += our_division.get(rows, [])
        else:
            yield our_division.get(rows), their_division.get(rows)


def float32_tie_width(replay):
    """xgboost keeps gains in float32, so it cannot order those that differ only in the last bits."""
    largest_similarity = np.sum(replay.residuals**2 / replay.before.hessians[:, replay.output])
    return max(SMALLEST_GAIN, np.finfo(np.float32).eps * largest_similarity)


def compare(x, y, task, rounds, **shared):
    outputs = len(set(y)) if task == "multiclass" else 1
    rows = xgboost.DMatrix(x, y, base_margin=np.zeros((len(y), outputs)), nthread=1)
    own = {"objective": OBJECTIVES[task], "tree_method": "exact", "nthread": 1}
    booster = xgboost.train(own | shared | ({"num_class": outputs} if outputs > 1 else {}), rows, rounds)
    scores = [
        booster.predict(rows, output_margin=True, iteration_range=(0, done)).reshape(len(y), -1)
        for done in range(1, rounds + 1)
    ]
    settings = shared | {
        "method": "xgboost",
        "task": task,
        "n_estimators": rounds,
        "max_leaf_nodes": 2 ** shared["max_depth"],
        "base_prediction": 0 if task == "regression" else 0.5,
    }
    assert_agreement(
        x,
        y,
        settings,
        list(splits_of(booster, task, outputs)),
        scores,
        tolerance=1e-5,
        differences=first_differences,
        tie_width=float32_tie_width,
    )


@pytest.mark.parametrize("task", TASKS, ids=["breast cancer", "wine", "diabetes"])
@pytest.mark.parametrize("penalty", [0, 1])
def test_real_tables(task, penalty):
    x, y = real_table(task)
    if task == "regression":  # float32 cannot hold a score of 300 to 1e-5
        y = float32_exact(y / 100)
    compare(x, y, task, 20, learning_rate=0.3, max_depth=3, reg_lambda=penalty, min_child_weight=penalty)


@pytest.mark.parametrize("seed", range(120))
def test_random_tables(seed):
    random, task = np.random.RandomState(seed), TASKS[seed % 3]
    x, y = random_table(random, task)
    x[random.rand(*x.shape) < random.choice([0, 0.15])] = np.nan
    compare(
        x,
        y,
        task,
        5,
        learning_rate=random.choice([0.1, 0.3]),
        max_depth=random.randint(1, 4),
        reg_lambda=random.choice([0, 1, 3.5]),
        gamma=random.choice([0, 0, 0.7]),
        min_child_weight=random.choice([0, 0, 1.1]),
    )
