"""LightGBM's estimators and its Booster, from the model's own text."""

import json
import re
from typing import Any

import numpy as np

from gbdt_app.importers.dump import Categories, Cut, Dump, Fork, Leaf, Nodes, causes_among
from gbdt_engine import InputError
from gbdt_engine._inspect import LossName, Question, TaskName

_OBJECTIVES: dict[str, tuple[TaskName, LossName]] = {
    "binary sigmoid:1": ("binary", "log_loss"),
    "multiclass": ("multiclass", "log_loss"),
    "regression": ("regression", "squared_error"),
    "regression_l1": ("regression", "absolute_error"),
    "quantile": ("regression", "quantile"),
}
_IS_CATEGORY, _BLANK_GOES_LEFT, _SAW_BLANKS = 1, 2, 8  # bits of a split's `decision_type`


def read(model: Any) -> Dump:
    if not getattr(model, "__sklearn_is_fitted__", lambda: True)():
        raise InputError("model_not_fitted", model=type(model).__name__)
    booster = getattr(model, "booster_", model)
    text, _, ending = booster.model_to_string().partition("\nend of trees")  # up to its best iteration
    head, *trees = (
        dict(line.partition("=")[::2] for line in part.splitlines()) for part in text.split("\nTree=")
    )
    training = dict(re.findall(r"^\[(\w+): (.*)\]$", ending, re.MULTILINE))
    task, loss = _checked(head, training)
    count = int(head["num_tree_per_iteration"])
    # It adds the start to the first trees' leaves, and marks them by a shrinkage of 1.
    is_folded = training["boost_from_average"] == "1"
    first = [float((tree["internal_value"] or tree["leaf_value"]).split()[0]) for tree in trees[:count]]
    columns = [
        at for at, info in enumerate(head["feature_infos"].split()) if not info.startswith(("[", "none"))
    ]
    return Dump(
        "LightGBM",
        task,
        loss,
        [[_tree(tree) for tree in trees[at : at + count]] for at in range(0, len(trees), count)],
        first if is_folded else [0.0] * count,
        float(training["learning_rate"]),
        lambda rows: model.predict(rows, raw_score=True),
        int(head["max_feature_idx"]) + 1,
        None if head["feature_names"].startswith("Column_0") else head["feature_names"].split(" "),
        dict.fromkeys(columns),
        getattr(model, "classes_", None),
        reg_lambda=float(training["lambda_l2"]),
        alpha=float(training["alpha"]) if loss == "quantile" else 0.5,
        curvature=(count, count - 1) if count > 1 else (1, 1),
        causes=causes_among(
            subsample=training["data_sample_strategy"] == "goss"
            or (training["bagging_freq"] != "0" and float(training["bagging_fraction"]) < 1),
            l1=float(training["lambda_l1"]),
            cap=float(training["max_delta_step"]),
            smoothing=float(training["path_smooth"]),
            monotone=training["monotone_constraints"].strip("0,"),
            class_weights=training["is_unbalance"] == "1"
            or training["scale_pos_weight"] != "1"
            or getattr(model, "class_weight", None),
        ),
        is_start_folded=is_folded,
        categories_in_order=json.loads(ending.rpartition("pandas_categorical:")[2]) or [],
    )


def _checked(head: dict[str, str], training: dict[str, str]) -> tuple[TaskName, LossName]:
    objective = re.sub(r" num_class:\d+", "", head.get("objective", "custom"))
    if training["boosting"] in ("dart", "rf"):
        raise InputError(
            "dart_not_supported" if training["boosting"] == "dart" else "library_forest_not_supported"
        )
    if training["linear_tree"] == "1":
        raise InputError("linear_not_supported")
    if training["zero_as_missing"] == "1":
        raise InputError("number_for_blank_not_supported", value=0)
    if objective not in _OBJECTIVES:
        raise InputError(
            "ranking_not_supported" if "rank" in objective else "objective_not_supported", objective=objective
        )
    return _OBJECTIVES[objective]


def _tree(tree: dict[str, str]) -> Nodes:
    def whole(name: str) -> list[int]:
        return [*map(int, tree.get(name, "").split())]

    values, bounds, words = (
        [*map(float, tree["leaf_value"].split())],
        whole("cat_boundaries"),
        whole("cat_threshold"),
    )
    parts = map(whole, ("split_feature", "decision_type", "left_child", "right_child"))
    nodes: list[Leaf | Fork] = []
    for threshold, column, flags, *children in zip(
        map(float, tree["threshold"].split()), *parts, strict=True
    ):
        # A column that had no blank in training takes one for 0.
        blank_goes_left = bool(flags & _BLANK_GOES_LEFT) if flags & _SAW_BLANKS else threshold >= 0
        rule: Cut | Categories = Cut(Question, threshold, blank_goes_left)
        if flags & _IS_CATEGORY:
            bits = np.array(words[bounds[int(threshold)] : bounds[int(threshold) + 1]], "<u4").view(np.uint8)
            rule = Categories(
                frozenset(np.flatnonzero(np.unpackbits(bits, bitorder="little")).tolist()), True, False
            )
        left, right = (child if child >= 0 else len(values) - 1 + ~child for child in children)
        nodes.append(Fork(column, rule, left, right, len(nodes)))
    counts = whole("leaf_count") or [0]
    return [*nodes, *map(Leaf, values, counts)]
