"""Holding the engine against another library, tie or no tie.

After a tie two correct programs part ways, so comparing their scores would prove nothing about later rounds.
The engine is therefore also fitted with the peer's splits forced on it. That fit must give the peer's scores
in every round. On each round's residuals, the engine's own tree must be the peer's or first differ at a tie.
"""

import math

import numpy as np
import pandas as pd
from sklearn import datasets

from gbdt_engine._forced import ForcedSplit, forced_questions
from gbdt_engine._growth.grower import Grower
from gbdt_engine._record.replay import TreeReplay
from gbdt_engine._tree import Tree
from tests.engine import support
from tests.engine.support import train

TASKS = ["binary", "multiclass", "regression"]
REAL_TABLES = {
    "binary": datasets.load_breast_cancer,
    "multiclass": datasets.load_wine,
    "regression": datasets.load_diabetes,
}


def real_table(task):
    x, y = REAL_TABLES[task](return_X_y=True)
    return float32_exact(x), y


def random_table(random, task):
    rows, columns = random.randint(30, 150), random.randint(1, 6)
    x = random.normal(size=(rows, columns))
    coarse = random.rand(columns) < 0.4
    x[:, coarse] = np.round(2 * x[:, coarse])
    signal = x @ random.normal(size=columns) + np.sin(3 * x[:, 0]) + random.normal(size=rows)
    if task == "regression":
        return float32_exact(x), float32_exact(signal)
    shares = [random.uniform(0.3, 0.7)] if task == "binary" else [0.3, 0.55, 0.8][: random.randint(2, 4)]
    return float32_exact(x), np.digitize(signal, np.quantile(signal, shares))


def float32_exact(numbers):
    """Both peers read features as float32."""
    return numbers.astype(np.float32).astype(np.float64)


def forced_split(task, round_number, output, path, column, threshold, blank_is_yes=False):
    tree_class = str(output) if task == "multiclass" else None
    return ForcedSplit(
        round_number, tree_class, path, f"x{column}", "at_most", float(threshold), blank_is_yes
    )


def gain(replay, groups):
    """Of dividing rows into two groups, by the textbook formula. No split gains nothing."""
    settings = replay.trace.settings

    def similarity(rows):
        cover = (
            math.fsum(replay.before.hessians[:, replay.output][list(rows)])
            if settings.method == "xgboost"
            else len(rows)
        )
        return math.fsum(replay.residuals[list(rows)]) ** 2 / (cover + settings.reg_lambda)

    return sum(map(similarity, groups)) - similarity(frozenset().union(*groups)) if groups else 0.0


def divisions(replay, path_questions):
    """Each (path, question), parents first, as the two groups of rows that it makes, whichever says yes."""
    rows_at, found = {"": frozenset(np.flatnonzero(replay.drawn).tolist())}, []
    for path, question in path_questions:
        yes = rows_at[path] & set(np.flatnonzero(question.answers(replay.trace.data.values)).tolist())
        rows_at[path + "y"], rows_at[path + "n"] = yes, rows_at[path] - yes
        found.append({yes, rows_at[path] - yes})
    return found


def own_divisions(replay, free):
    """The tree that the unforced fit would grow on the replay's residuals."""
    criterion = free.method.criterion(replay.before, replay.output, replay.drawn)
    grower = Grower(free.data.values, free.settings, criterion, {})
    tree = Tree(grower.grow(support.usual_search(free.data, free.settings)(criterion))[0], np.empty(0))
    return divisions(replay, [(tree.nodes[s.node].path, s.question) for s in tree.splits if not s.pruned])


def assert_agreement(x, y, settings, peer_splits, peer_scores, *, tolerance, differences, tie_width):
    """`differences` pairs the first divisions at which two trees differ. `tie_width` bounds a tie's gap."""
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    free = train(frame, **settings)
    guided = train(frame, peer_splits, **settings | {"gamma": 1e300})  # prunes all but the forced splits
    np.testing.assert_allclose(guided.scores[1:], peer_scores, atol=tolerance, rtol=0)
    has_tied = False
    for number, trees in enumerate(guided.rounds, 1):
        for output in range(len(trees)):
            replay = TreeReplay(guided, number, output)
            theirs = divisions(
                replay, forced_questions(peer_splits, guided.data, number, guided.owners[output]).items()
            )
            for our_groups, their_groups in differences(own_divisions(replay, free), theirs):
                assert abs(gain(replay, our_groups) - gain(replay, their_groups)) <= tie_width(replay)
                has_tied = True
        if not has_tied:
            np.testing.assert_allclose(free.scores[number], peer_scores[number - 1], atol=tolerance, rtol=0)
