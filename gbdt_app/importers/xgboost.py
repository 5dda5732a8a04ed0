"""xgboost's estimators and its Booster, from the model's own JSON."""

import json
import math
import sys
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.importers.dump import Categories, Cut, Dump, Fork, Leaf, Nodes, causes_among
from gbdt_engine import InputError
from gbdt_engine._inspect import BelowInFloat32, LossName, TaskName

_OBJECTIVES: dict[str, tuple[TaskName, LossName]] = {
    "binary:logistic": ("binary", "log_loss"),
    "multi:softprob": ("multiclass", "log_loss"),
    "multi:softmax": ("multiclass", "log_loss"),
    "reg:squarederror": ("regression", "squared_error"),
    "reg:absoluteerror": ("regression", "absolute_error"),
    "reg:quantileerror": ("regression", "quantile"),
}


def read(model: Any, table: Any) -> Dump:
    is_estimator = hasattr(model, "get_booster")
    if callable(getattr(model, "objective", None)):
        raise InputError("objective_not_supported", objective="custom")
    try:
        booster = model.get_booster() if is_estimator else model
        learner, config = (
            json.loads(booster.save_raw("json"))["learner"],
            json.loads(booster.save_config())["learner"],
        )
    except ValueError:
        raise InputError("model_not_fitted", model=type(model).__name__) from None
    forest, training = _checked(model, learner, config)
    (task, loss), sizes = _OBJECTIVES[learner["objective"]["name"]], learner["learner_model_param"]
    count = max(int(sizes["num_class"]), 1)
    trees = forest["trees"]
    if is_estimator and "best_iteration" in learner["attributes"]:  # a Booster predicts with all its trees
        trees = trees[: count * (int(learner["attributes"]["best_iteration"]) + 1)]
    start = np.broadcast_to(_in_float32(json.loads(sizes["base_score"])), count).tolist()
    levels = config["objective"].get("quantile_loss_param", {}).get("quantile_alpha", "0.5")

    def scores_of(rows: Any) -> Any:
        if is_estimator:
            return model.predict(rows, output_margin=True)
        matrix = sys.modules["xgboost"].DMatrix(rows, enable_categorical=True)
        return booster.predict(matrix, output_margin=True, validate_features=False)

    return Dump(
        "xgboost",
        task,
        loss,
        [[_tree(tree) for tree in trees[first : first + count]] for first in range(0, len(trees), count)],
        [math.log(start[0] / (1 - start[0]))] if task == "binary" else start,
        _as_typed(training["eta"]),
        scores_of,
        int(sizes["num_feature"]),
        learner["feature_names"] or None,
        _categories(learner, table),
        getattr(model, "classes_", None) if task != "regression" else None,
        reg_lambda=_as_typed(training["lambda"]) if loss in ("log_loss", "squared_error") else 0,
        alpha=_as_typed(levels.strip("[]()")),
        curvature=(2, 1) if count > 1 else (1, 1),
        causes=causes_among(
            subsample=float(training["subsample"]) < 1,
            l1=float(training["alpha"]),
            cap=float(training["max_delta_step"]),
            monotone=training["monotone_constraints"].strip("()0,"),
            class_weights=float(config["objective"].get("reg_loss_param", {}).get("scale_pos_weight", 1))
            != 1,
        ),
        tolerance=1e-5,
    )


def _checked(
    model: Any, learner: dict[str, Any], config: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The trees and how they were trained."""
    kind, objective = learner["gradient_booster"]["name"], learner["objective"]["name"]
    if kind != "gbtree":
        raise InputError("dart_not_supported" if kind == "dart" else "linear_not_supported")
    if objective not in _OBJECTIVES:
        raise InputError(
            "ranking_not_supported" if objective.startswith("rank") else "objective_not_supported",
            objective=objective,
        )
    forest = learner["gradient_booster"]["model"]
    if int(forest["gbtree_model_param"]["num_parallel_tree"]) > 1:
        raise InputError("library_forest_not_supported")
    is_vector = any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in forest["trees"])
    if is_vector or int(learner["learner_model_param"]["num_target"]) > 1:
        raise InputError("several_targets_not_supported")
    missing = getattr(model, "missing", None)
    if missing is not None and not math.isnan(missing):
        raise InputError("number_for_blank_not_supported", value=missing)
    return forest, config["gradient_booster"]["tree_train_param"]


def _in_float32(numbers: Any) -> Any:
    return np.asarray(numbers, np.float32).astype(np.float64)


def _as_typed(setting: str) -> float:
    """0.3, which it keeps as 0.300000012."""
    return float(str(np.float32(setting)))


def _tree(tree: dict[str, Any]) -> Nodes:
    spans = zip(tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True)
    listed = {node: frozenset(tree["categories"][first : first + size]) for node, first, size in spans}
    names = ("left_children", "right_children", "split_indices", "default_left")
    figures = _in_float32(
        np.array(tree["split_conditions"], float)
    ).tolist()  # a threshold, or a leaf's value
    nodes: list[Leaf | Fork] = []
    for node, (figure, left, right, column, blank) in enumerate(
        zip(figures, *(tree[name] for name in names), strict=True)
    ):
        rule = (
            Categories(listed[node], False, bool(blank))
            if node in listed
            else Cut(BelowInFloat32, figure, bool(blank))
        )
        nodes.append(Leaf(figure) if left < 0 else Fork(column, rule, left, right, left))
    return nodes


def _categories(learner: dict[str, Any], table: Any) -> dict[int, Any]:
    """Those of its training, which it keeps from release 3.1 on. Before that, the codes were the table's."""
    stored = learner["gradient_booster"]["model"].get("cats", {}).get("enc", [])
    found: dict[int, Any] = {}
    for column in (at for at, kind in enumerate(learner["feature_types"]) if kind == "c"):
        name = (learner["feature_names"] or [None] * (column + 1))[column]
        cells = table.get(name) if isinstance(table, pd.DataFrame) else None
        own = cells.cat.categories.tolist() if cells is not None and cells.dtype == "category" else None
        found[column] = (stored and _stored_categories(stored[column])) or own
    return found


def _stored_categories(stored: dict[str, Any]) -> list[Any]:
    """None are trusted if one has a letter outside ASCII, since xgboost cuts those short."""
    values, offsets = stored["values"], stored.get("offsets")
    if offsets is None:
        return list(values)
    if not all(0 <= byte < 128 for byte in values):
        return []
    return [bytes(values[first:end]).decode() for first, end in pairwise(offsets)]
