"""The public face: DataFrames in, arrays of scikit-learn's shapes out."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray

from gbdt_engine._arrays import Floats
from gbdt_engine._dataset import encode, prepare
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._errors import InputError
from gbdt_engine._features import Feature
from gbdt_engine._frames import with_gaps_read
from gbdt_engine._settings import Label, Settings
from gbdt_engine._tasks import Task
from gbdt_engine._training import train


class Model:
    """What `fit` returns."""

    def __init__(self, features: tuple[Feature, ...], task: Task, ensemble: Ensemble) -> None:
        self._features = features
        self._task = task
        self._ensemble = ensemble

    @property
    def classes(self) -> tuple[Label, ...]:
        """Binary: (negative, positive). Multiclass: in sort order. Regression: empty."""
        return self._task.classes

    def decision_function(self, frame: pd.DataFrame) -> Floats:
        """The final score F: (rows,), or (rows, classes) in multiclass."""
        scores = self._scores(frame)
        return scores if scores.shape[1] > 1 else scores[:, 0]

    def predict_proba(self, frame: pd.DataFrame) -> Floats:
        """(rows, classes), in the order of `classes`."""
        if not self.classes:
            raise InputError("no_probabilities")
        return self._task.probabilities(self._ensemble.scoring, self._scores(frame))

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        """A class for each row, or a number in regression."""
        scoring, scores = self._ensemble.scoring, self._scores(frame)
        if not self.classes:
            return scoring.loss.link(scores)[:, 0]
        return pd.Series(self.classes).to_numpy()[self._task.classify(scoring, scores)]

    def _scores(self, frame: pd.DataFrame) -> Floats:
        numbers = {feature.name for feature in self._features if feature.kind == "number"}
        return self._ensemble.final_scores(encode(self._features, with_gaps_read(frame, numbers)))


def fit(frame: pd.DataFrame, target: str, settings: Settings | None = None) -> Model:
    """Learn to predict the column `target` from every other column. Raises InputError on unusable input."""
    settings = settings or Settings()
    if not isinstance(settings, Settings):
        raise InputError("not_settings", got=type(settings).__name__, write="Settings(learning_rate=0.1)")
    data = prepare(with_gaps_read(frame), target, settings)
    return Model(data.features, data.task, train(data, settings).ensemble)
