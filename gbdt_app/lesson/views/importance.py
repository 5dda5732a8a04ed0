"""Permutation importance (Breiman, 2001): how far the held-out loss rises when one column is shuffled.

A column's gain also counts what the trees memorised through it. On the Titanic, that puts ticket numbers
above sex.
"""

import numpy as np

from gbdt_app import progress
from gbdt_engine._inspect import Floats, Trace

SHUFFLES = 5


def rows_shuffled(trace: Trace) -> int:
    """Returns how many rows go down the trees, which decides whether the reader must wait."""
    return SHUFFLES * int(trace.held_out.sum()) * len(trace.data.features)


def permutation_importances(trace: Trace) -> Floats:
    """Returns each column's mean rise over a few seeded shuffles. It is 0 if no tree uses the column."""
    values, loss = trace.data.values[:, trace.held_out], trace.reported_loss
    observed = np.tile(trace.data.observed[trace.held_out], (SHUFFLES, 1))
    random = np.random.RandomState(trace.settings.random_state)
    order = np.concatenate([random.permutation(values.shape[1]) for _ in range(SHUFFLES)])
    repeated = np.tile(values, SHUFFLES)

    def mean_loss(cells: Floats) -> float:
        scores = trace.ensemble.final_scores(cells)
        return loss.reported_factor * float(loss.row_losses(observed, scores).mean())

    asked = {split.question.column for trees in trace.rounds for tree in trees for split in tree.splits}
    rises, unshuffled = np.zeros(len(values)), mean_loss(repeated)
    for column in progress.counted(sorted(asked)):
        shuffled = repeated.copy()
        shuffled[column] = values[column, order]
        rises[column] = mean_loss(shuffled) - unshuffled
    return rises
