"""Gradient boosted trees, written to be read.

    model = fit(frame, "Likes sci-fi", Settings(learning_rate=0.8, max_leaf_nodes=3, n_estimators=2))
    model.predict_proba(new_rows)

Reading order: `_methods/boosting` (the loop), `_losses` (its formulas), `_growth/grower` (one tree),
`_growth/search/plain` (one question), `_ensemble` (predictions), `_training` (what goes round the loop).
`_methods/adaboost` and `_methods/forest` are two other loops over the same trees.
"""

from typing import TYPE_CHECKING, Any

from gbdt_engine._errors import InputError
from gbdt_engine._settings import Settings

if TYPE_CHECKING:
    from gbdt_engine._model import fit

__all__ = ["InputError", "Settings", "fit"]


def __getattr__(name: str) -> Any:
    """Imports `fit` when it is first used, because it alone needs pandas. The rest runs on numpy."""
    if name != "fit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gbdt_engine._model import fit

    return fit


def __dir__() -> list[str]:
    return __all__
