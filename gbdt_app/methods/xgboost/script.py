"""The settings in xgboost's words. `script.py.jinja` has the code that uses them."""

from typing import Any

from gbdt_app.exports.script.library import FLOAT32_SAFE, LibraryScript


class XGBoostScript(LibraryScript):
    template = "methods/xgboost/script.py.jinja"
    package = "xgboost"
    takes_blanks = True
    largest_target = FLOAT32_SAFE
    last_caveats = ("xgboost_float32",)

    def parameters(self) -> dict[str, Any]:
        settings, cap = self._settings, self._settings.max_leaf_nodes
        parameters: dict[str, Any] = {"objective": self.loss.objective}
        if owners := self._lesson.target.owners:
            parameters["num_class"] = len(owners)
        parameters |= {"max_depth": min(settings.max_depth or cap, cap - 1), "tree_method": "exact"}
        if self._needs_histograms():
            parameters |= {"tree_method": "hist", "grow_policy": "lossguide", "max_leaves": cap}
            parameters["max_bin"] = max(256, 2 * self._lesson.rows.count)  # every value gets its own bin
        shared = ("learning_rate", "reg_lambda", "gamma", "min_child_weight", "subsample")
        parameters |= {name: getattr(settings, name) for name in shared} | {"seed": settings.random_state}
        if settings.min_samples_leaf > 1 and not self._lesson.figures.has_hessian:  # each row's hessian is 1
            parameters["min_child_weight"] = max(settings.min_child_weight, settings.min_samples_leaf)
        if settings.max_delta_step is not None:
            parameters["max_delta_step"] = settings.max_delta_step
        return parameters

    def _needs_histograms(self) -> bool:
        """Tells whether the cap on leaves stopped a tree. xgboost's exact method has no such cap."""
        cap, depth = self._settings.max_leaf_nodes, self._settings.max_depth
        may_reach_cap = depth is None or depth >= cap.bit_length()
        return may_reach_cap and any(len(tree.splits) + 1 == cap for tree in self._trees)

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        settings = self._settings
        has_least_cover = settings.min_child_weight > 0 or settings.min_samples_leaf > 1
        return {
            "xgboost_cap": settings.max_delta_step is not None,
            "xgboost_leaf_rows": settings.min_samples_leaf > 1 and self._lesson.figures.has_hessian,
            "xgboost_lone_leaf": has_least_cover and any(not tree.splits for tree in self._trees),
            "xgboost_histograms": self._needs_histograms(),
            "xgboost_pruning": self._needs_histograms() and settings.gamma > 0,
            "tiny_gains": least_gain < 1e-5,
        }
