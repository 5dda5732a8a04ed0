"""Turns a fitted scikit-learn, xgboost or LightGBM model into a `Trace` over the caller's rows.

Its own trees are used, and nothing is refitted. None of the libraries is imported here.
"""

import os
import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gbdt_app.importers import lightgbm, scikit_learn, xgboost
from gbdt_app.importers.dump import Dump, names_among
from gbdt_app.importers.rows import Places, as_frame, dataset, in_models_order
from gbdt_app.importers.trees import library_tree
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import LOSSES, Dataset, Floats, LibraryMethod, Trace, replayed
from gbdt_engine._inspect_pandas import Model


class LibraryModel(Model):
    """An imported model takes arrays too, and gives an exact tie to the first class, as the libraries do."""

    _loss_name = "loss"  # not "training_loss", since the rows given need not be the training rows

    def _origin(self) -> dict[str, str]:
        assert isinstance(self._trace.method, LibraryMethod)
        return {"library": self._trace.method.library}

    def _values(self, frame: pd.DataFrame) -> Floats:
        return super()._values(as_frame(frame, [feature.name for feature in self._trace.data.features]))

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        if not self.classes:
            return super().predict(frame)
        return np.asarray(pd.Series(self.classes).to_numpy()[self.predict_proba(frame).argmax(axis=1)])


def imported(fitted: Any, table: Any, y: Any) -> LibraryModel:
    dump = _dump(fitted, table)
    if not dump.rounds:
        raise InputError("model_not_fitted", model=type(fitted).__name__)
    frame = in_models_order(table, dump)
    data, places = dataset(frame, y, dump)
    trace = _trace(dump, data, places)
    _check(dump, frame if isinstance(table, pd.DataFrame) else np.asarray(table), trace.scores[-1])
    return LibraryModel(trace, frame.index)


def _dump(fitted: Any, table: Any) -> Dump:
    if isinstance(fitted, str | bytes | os.PathLike) or hasattr(fitted, "read"):
        raise InputError("model_is_a_file")
    for kind in type(fitted).__mro__:
        match kind.__module__.partition(".")[0], kind.__name__:
            case "sklearn", "BaseGradientBoosting":
                return scikit_learn.gradient_boosting(fitted)
            case "sklearn", "BaseHistGradientBoosting":
                return scikit_learn.hist_gradient_boosting(fitted)
            case "xgboost", "XGBModel" | "Booster":
                return xgboost.read(fitted, table)
            case "lightgbm", "LGBMModel" | "Booster":
                return lightgbm.read(fitted)
    raise InputError("model_not_supported", model=type(fitted).__name__)


def _trace(dump: Dump, data: Dataset, places: Places) -> Trace:
    settings = Settings(
        learning_rate=1.0 if dump.rate is None else dump.rate,  # 1 leaves the values as they are stored
        n_estimators=len(dump.rounds),
        reg_lambda=dump.reg_lambda,
        alpha=dump.alpha,
    )
    loss = LOSSES[dump.task][dump.loss](dump.alpha, noise=1e-14 * float(np.abs(data.observed).max()))
    start, caveats = np.array(dump.start), frozenset[str]()
    if dump.folded_start:
        targets = data.observed.astype(np.float32).astype(np.float64)  # as LightGBM keeps them
        start, caveats = dump.folded_start(loss.best_constant(targets))
    folded = [0 * start] * len(dump.rounds)  # by round: how much of the start its leaves hold
    if dump.folded_start:
        folded[0] = start
    rate = dump.rate if dump.is_shrunk else None
    rounds = tuple(
        tuple(
            library_tree(nodes, data, places, rate, float(own))
            for nodes, own in zip(trees, parts, strict=True)
        )
        for trees, parts in zip(dump.rounds, folded, strict=True)
    )
    caveats |= dump.caveats | names_among(no_rate=dump.rate is None)
    method = LibraryMethod(loss, settings, dump.library, dump.hessian, dump.options, caveats, dump.in_float32)
    return replayed(data, method, start, rounds)


def _check(dump: Dump, rows: Any, ours: Floats) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # it may warn of column names, matched already
            answer = dump.scores_of(rows)
    except (ValueError, TypeError) as refusal:  # only the library's own code runs here, so it is quoted
        reason = str(refusal).partition("\n")[0] or type(refusal).__name__
        raise InputError("library_refuses_rows", library=dump.library, reason=reason) from refusal
    theirs = np.asarray(answer, np.float64).reshape(ours.shape)
    gaps = np.abs(ours - theirs).max(axis=1)
    if not gaps.max() <= dump.tolerance * max(1.0, np.abs(theirs).max()):
        raise InputError(
            "predictions_differ", library=dump.library, row=int(gaps.argmax()) + 1, gap=float(gaps.max())
        )
