"""Our settings in each library's words, and why its predictions may differ from ours."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_engine._inspect import Feature, Floats, applies

FLOAT32_SAFE = 1e18  # its square still fits in 32 bits

_DAY_SECONDS = 24 * 60 * 60
_SMALLEST_GAP = 1e-6  # the libraries put no threshold between closer values


class Library(ABC):
    """Its part of the script is the template of its name."""

    package = "scikit-learn"
    takes_blanks = False
    largest_target = math.inf
    last_caveats: tuple[str, ...] = ()

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._trace, self._settings = lesson, lesson.trace, lesson.settings
        self._trees = [tree for trees in lesson.trace.rounds for tree in trees]
        self.loss = lesson.formulas.in_libraries

    @abstractmethod
    def parameters(self) -> dict[str, Any]: ...

    @abstractmethod
    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]: ...

    def caveats(self, values: Floats) -> list[str]:
        """`values` includes the new row."""
        t, settings, splits = self._lesson.t, self._settings, [s for tree in self._trees for s in tree.splits]
        columns = zip(self._trace.data.features, values, strict=True)
        blurred = [feature.name for feature, cells in columns if _blurs_in_float32(feature, cells)]
        applies = {
            "by_hand": settings.decimals is not None,
            "forced": any(split.forced for split in splits),
            "subsample": settings.subsample < 1,
            "ties": any(split.tie for split in splits),
            **self._own_caveats(min((split.gain for split in splits), default=math.inf), values.shape[1]),
            "blanks": bool(np.isnan(values).any()),
            "held_out": bool(self._trace.held_out.any()),
            "stopped_early": len(self._trace.rounds) < settings.n_estimators,
            **dict.fromkeys(["unseen_rows", *self.last_caveats], True),
            "float32_columns": bool(blurred),
        }
        return [t(f"script.caveat.{name}", columns=blurred) for name, is_so in applies.items() if is_so]


class ScikitLearn(Library):
    def parameters(self) -> dict[str, Any]:
        shared = (
            "learning_rate",
            "max_leaf_nodes",
            "max_depth",
            "min_samples_leaf",
            "subsample",
            "random_state",
        )
        chosen = {"n_estimators": len(self._trace.rounds)} | {
            name: getattr(self._settings, name) for name in shared
        }
        chosen |= {
            name: getattr(self._settings, name)
            for name in ("loss", "alpha")
            if self._settings.loss and applies(name, self._settings)
        }
        # scikit-learn fails when a draw leaves no row out.
        return chosen | ({"subsample": 1.0} if (~self._trace.held_out).sum() == 1 else {})

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        return {
            "medians": not self._lesson.formulas.takes_newton_step,
            "cap": self._settings.max_delta_step is not None,
            "tiny_gains": least_gain < 1e-15 * rows,
        }


class XGBoost(Library):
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
            bins = max(256, 2 * self._lesson.rows.count)  # one for every value
            parameters |= {
                "tree_method": "hist",
                "grow_policy": "lossguide",
                "max_leaves": cap,
                "max_bin": bins,
            }
        shared = ("learning_rate", "reg_lambda", "gamma", "min_child_weight", "subsample")
        parameters |= {name: getattr(settings, name) for name in shared} | {"seed": settings.random_state}
        if settings.min_samples_leaf > 1 and not self._lesson.figures.has_curvature:  # then a row weighs 1
            parameters["min_child_weight"] = max(settings.min_child_weight, settings.min_samples_leaf)
        if settings.max_delta_step is not None:
            parameters["max_delta_step"] = settings.max_delta_step
        return parameters

    def _needs_histograms(self) -> bool:
        """The exact method has no cap on leaves, so it serves only where the cap stopped no tree."""
        cap, depth = self._settings.max_leaf_nodes, self._settings.max_depth
        may_reach_cap = depth is None or depth >= cap.bit_length()
        return may_reach_cap and any(len(tree.splits) + 1 == cap for tree in self._trees)

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        settings = self._settings
        has_least_cover = settings.min_child_weight > 0 or settings.min_samples_leaf > 1
        return {
            "xgboost_cap": settings.max_delta_step is not None,
            "xgboost_leaf_rows": settings.min_samples_leaf > 1 and self._lesson.figures.has_curvature,
            "xgboost_lone_leaf": has_least_cover and any(not tree.splits for tree in self._trees),
            "xgboost_histograms": self._needs_histograms(),
            "xgboost_pruning": self._needs_histograms() and settings.gamma > 0,
            "tiny_gains": least_gain < 1e-5,
        }


class ScikitLearnTrees(Library):
    """For AdaBoost and a forest, whose templates hold the loop round the tree."""

    def parameters(self) -> dict[str, Any]:
        names = ("max_leaf_nodes", "max_depth", "min_samples_leaf", "max_features")
        return {name: getattr(self._settings, name) for name in names if applies(name, self._settings)}

    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]:
        return {
            "perfect_tree": self._trace.stopped_by == "perfect",
            "drawn_columns": self._settings.max_features is not None,
            "tiny_gains": least_gain < 1e-15 * rows,
        }


LIBRARIES: dict[str, type[Library]] = {
    "scikit-learn": ScikitLearn,
    "xgboost": XGBoost,
    "adaboost": ScikitLearnTrees,
    "forest": ScikitLearnTrees,
}


def _blurs_in_float32(feature: Feature, cells: Floats) -> bool:
    numbers = np.unique(cells[~np.isnan(cells)]) / (_DAY_SECONDS if feature.kind == "date" else 1)
    shortened = numbers.clip(-FLOAT32_SAFE, FLOAT32_SAFE).astype(np.float32)
    return bool((np.diff(shortened) < _SMALLEST_GAP).any())
