"""Our settings in each library's words."""

from typing import Any, NamedTuple

from gbdt_app.exports.script import templates
from gbdt_engine._inspect import Trace

_OBJECTIVES = {"binary": "binary:logistic", "multiclass": "multi:softprob", "regression": "reg:squarederror"}
_INDENT = " " * 8


class LibraryPart(NamedTuple):
    imports: str
    code: str  # a template that defines fit_and_predict
    fields: dict[str, str]


def library_part(trace: Trace) -> LibraryPart:
    return _xgboost(trace) if trace.settings.method == "xgboost" else _scikit_learn(trace)


def needs_histograms(trace: Trace) -> bool:
    """xgboost's exact method has no cap on leaves, so it serves only where the cap stopped no tree."""
    cap, depth = trace.settings.max_leaf_nodes, trace.settings.max_depth
    if depth is not None and depth < cap.bit_length():
        return False
    return any(len(tree.splits) + 1 == cap for trees in trace.rounds for tree in trees)


def _scikit_learn(trace: Trace) -> LibraryPart:
    settings, task = trace.settings, trace.data.task.name
    estimator = "GradientBoostingRegressor" if task == "regression" else "GradientBoostingClassifier"
    imports, code = [f"from sklearn.ensemble import {estimator}"], templates.SCIKIT_LEARN
    shared = ("learning_rate", "max_leaf_nodes", "max_depth", "min_samples_leaf", "subsample", "random_state")
    arguments = {"n_estimators": len(trace.rounds)} | {name: getattr(settings, name) for name in shared}
    if (~trace.held_out).sum() == 1:  # scikit-learn fails when a draw leaves no row out
        arguments["subsample"] = 1.0
    written = [f"{name}={value!r}" for name, value in arguments.items()]
    if (start := settings.base_prediction) is not None:
        if task == "multiclass":
            written.append('init="zero"')
        elif task == "regression":
            imports.insert(0, "from sklearn.dummy import DummyRegressor")
            written.append(f'init=DummyRegressor(strategy="constant", constant={start!r})')
        else:
            imports.insert(0, "from sklearn.base import BaseEstimator")
            written.append(f"init=StartAt({start!r})")
            code = templates.START_PROBABILITY + code
    method = {
        "binary": "predict_proba(X)[:, 1]",
        "multiclass": "predict_proba(X)",
        "regression": "predict(X)",
    }
    fields = {"estimator": estimator, "arguments": _lines(written), "prediction": f"model.{method[task]}"}
    return LibraryPart("\n".join(imports), code, fields)


def _xgboost(trace: Trace) -> LibraryPart:
    settings, task = trace.settings, trace.data.task.name
    parameters: dict[str, Any] = {"objective": _OBJECTIVES[task]}
    if task == "multiclass":
        parameters["num_class"] = len(trace.data.classes)
    parameters["max_depth"] = min(settings.max_depth or settings.max_leaf_nodes, settings.max_leaf_nodes - 1)
    if needs_histograms(trace):
        parameters |= {
            "tree_method": "hist",
            "grow_policy": "lossguide",
            "max_leaves": settings.max_leaf_nodes,
        }
        parameters["max_bin"] = max(256, 2 * len(trace.data.observed))  # a bin for every value
    else:
        parameters["tree_method"] = "exact"
    shared = ("learning_rate", "reg_lambda", "gamma", "min_child_weight", "subsample")
    parameters |= {name: getattr(settings, name) for name in shared} | {"seed": settings.random_state}
    if task == "regression" and settings.min_samples_leaf > 1:  # there a row weighs 1
        parameters["min_child_weight"] = max(settings.min_child_weight, settings.min_samples_leaf)
    if settings.max_delta_step is not None:
        parameters["max_delta_step"] = settings.max_delta_step
    fields = {
        "parameters": _lines(
            [f"{name!r}: {value!r}".replace("'", '"') for name, value in parameters.items()]
        ),
        "start": _start_score(trace),
        "rounds": str(len(trace.rounds)),
    }
    return LibraryPart("import xgboost", templates.XGBOOST, fields)


def _start_score(trace: Trace) -> str:
    if (chosen := trace.settings.base_prediction) is None:
        return {
            "binary": "np.log(y_train.sum() / (1 - y_train).sum())",
            "multiclass": "np.log(np.bincount(y_train) / len(y_train))",
            "regression": "y_train.mean()",
        }[trace.data.task.name]
    return {
        "binary": f"np.log({chosen!r} / (1 - {chosen!r}))",
        "multiclass": "np.zeros(len(CLASSES))",
        "regression": repr(chosen),
    }[trace.data.task.name]


def _lines(items: list[str]) -> str:
    return "\n".join(f"{_INDENT}{item}," for item in items)
