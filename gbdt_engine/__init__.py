"""Gradient boosted trees, written to be read.

    model = fit(frame, "Likes sci-fi", Settings(learning_rate=0.8, max_leaf_nodes=3, n_estimators=2))
    model.predict_proba(new_rows)

Reading order: `_boosting` (the loop), `_losses` (its formulas), `_grower` (one tree), `_tree`
(how a row finds its leaf), `_model` (predictions). `_splits` and the two searches behind it hold the
speed, and can be skipped.
"""

from gbdt_engine._boosting import fit
from gbdt_engine._errors import InputError
from gbdt_engine._settings import Settings

__all__ = ["InputError", "Settings", "fit"]
