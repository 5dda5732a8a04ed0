"""Reads scikit-learn's GradientBoosting and HistGradientBoosting estimators."""

from typing import Any

import numpy as np

from gbdt_app.importers.dump import Categories, Cut, Dump, Fork, Leaf, Nodes, options_among, require_version
from gbdt_engine import InputError
from gbdt_engine._inspect import AtMostInFloat32, Question, TaskName

_LOSSES = ("log_loss", "exponential", "squared_error", "absolute_error", "huber", "quantile")


def _shared(model: Any, fitted_attribute: str) -> dict[str, Any]:
    require_version("sklearn", "scikit-learn", "1.3")
    if not hasattr(model, fitted_attribute):
        raise InputError("model_not_fitted", model=type(model).__name__)
    if model.loss not in _LOSSES:
        raise InputError("objective_not_supported", objective=str(model.loss))
    classes = getattr(model, "classes_", None)
    task: TaskName = "regression" if classes is None else "binary" if len(classes) == 2 else "multiclass"
    return {
        **{"library": "scikit-learn", "task": task, "loss": model.loss, "rate": model.learning_rate},
        "scores_of": model.predict if classes is None else model.decision_function,
        "column_count": model.n_features_in_,
        "names": getattr(model, "feature_names_in_", None),
        "classes": classes,
    }


def gradient_boosting(model: Any) -> Dump:
    shared = _shared(model, "estimators_")
    if not (isinstance(model.init_, str) or type(model.init_).__name__.startswith("Dummy")):
        raise InputError("start_from_another_model", model=type(model.init_).__name__)
    count = model.estimators_.shape[1]
    return Dump(
        **shared,
        rounds=[[_tree(each.tree_) for each in trees] for trees in model.estimators_],
        start=model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))[0].tolist(),
        is_shrunk=False,
        alpha=getattr(model, "alpha", 0.9),
        hessian=(count, count - 1) if count > 1 else (1, 1),
        options=options_among(subsample=model.subsample < 1, held_out=model.n_iter_no_change is not None),
    )


def _tree(tree: Any) -> Nodes:
    parts = tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.value[:, 0, 0]
    return [
        Leaf(value, count)
        if left < 0
        else Fork(column, Cut(AtMostInFloat32, threshold, False), left, right, left)
        for left, right, column, threshold, value, count in zip(
            *(each.tolist() for each in (*parts, tree.n_node_samples)), strict=True
        )
    ]


def hist_gradient_boosting(model: Any) -> Dump:
    shared = _shared(model, "_predictors")
    is_category = (
        np.zeros(model.n_features_in_, bool) if model.is_categorical_ is None else model.is_categorical_
    )
    if is_category.any():  # earlier releases keep the categories elsewhere, and order the columns otherwise
        require_version("sklearn", "scikit-learn", "1.4", "library_too_old_for_categories")
    columns = np.argsort(~is_category, kind="stable").tolist()  # its trees have the categories first
    known = model._preprocessor.named_transformers_["encoder"].categories_ if is_category.any() else []
    return Dump(
        **shared,
        rounds=[[_hist_tree(tree, columns) for tree in trees] for trees in model._predictors],
        start=model._baseline_prediction.ravel().tolist(),
        categories={column: own.tolist() for column, own in zip(columns, known, strict=False)},
        reg_lambda=model.l2_regularization,
        alpha=getattr(model, "quantile", None) or 0.5,
        options=options_among(
            held_out=bool(model.do_early_stopping_ and model.validation_fraction),
            class_weights=bool(getattr(model, "class_weight", None)),
            monotone=model.monotonic_cst is not None,
        ),
        in_float32=frozenset(["gradients"]),
    )


def _hist_tree(tree: Any, columns: list[int]) -> Nodes:
    def node_of(node: Any) -> Leaf | Fork:
        if node["is_leaf"]:
            return Leaf(float(node["value"]), int(node["count"]))
        blank_goes_left = bool(node["missing_go_to_left"])
        rule: Cut | Categories = Cut(Question, float(node["num_threshold"]), blank_goes_left)
        if node["is_categorical"]:
            words = tree.raw_left_cat_bitsets[node["bitset_idx"]].astype("<u4")
            goes_left = np.unpackbits(words.view(np.uint8), bitorder="little").astype(bool)
            # A category that it never saw goes the way of the blanks.
            listed = frozenset(np.flatnonzero(goes_left != blank_goes_left).tolist())
            rule = Categories(listed, not blank_goes_left, blank_goes_left)
        return Fork(
            columns[node["feature_idx"]], rule, int(node["left"]), int(node["right"]), int(node["depth"])
        )

    return [node_of(node) for node in tree.nodes]
