"""Gradient boosting's settings in scikit-learn's words. `script.py.jinja` has the code that uses them."""

from typing import Any

from gbdt_app.exports.script.library import LibraryScript
from gbdt_engine._inspect import applies

_SHARED = ("learning_rate", "max_leaf_nodes", "max_depth", "min_samples_leaf", "subsample", "random_state")


class BoostingScript(LibraryScript):
    template = "methods/boosting/script.py.jinja"

    def parameters(self) -> dict[str, Any]:
        settings, names = self._settings, list(_SHARED)
        if settings.loss:
            names += [name for name in ("loss", "alpha") if applies(name, settings)]
        chosen = {"n_estimators": len(self._trace.rounds)} | {name: getattr(settings, name) for name in names}
        # scikit-learn fails when a subsample leaves no row out.
        return chosen | ({"subsample": 1.0} if (~self._trace.held_out).sum() == 1 else {})

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        return {
            "medians": not self._lesson.formulas.takes_newton_step,
            "cap": self._settings.max_delta_step is not None,
            "tiny_gains": least_gain < 1e-15 * rows,
        }
