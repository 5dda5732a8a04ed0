"""One tree's settings in scikit-learn's words. Each method's `script.py.jinja` has the loop round it."""

from typing import Any

from gbdt_app.exports.script.library import LibraryScript
from gbdt_engine._inspect import applies


class WeightedScript(LibraryScript):
    def parameters(self) -> dict[str, Any]:
        names = ("max_leaf_nodes", "max_depth", "min_samples_leaf", "max_features")
        return {name: getattr(self._settings, name) for name in names if applies(name, self._settings)}

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        return {
            "perfect_tree": self._trace.stopped_by == "perfect",
            "drawn_columns": self._settings.max_features is not None,
            "tiny_gains": least_gain < 1e-15 * rows,
        }
