"""A fitted model: the trace of its training, and the public face that predicts with it."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._errors import InputError
from gbdt_engine._forced import ForcedSplit
from gbdt_engine._losses import Loss
from gbdt_engine._rounding import round_by_hand
from gbdt_engine._settings import Label, Settings
from gbdt_engine._splits import Splitter
from gbdt_engine._stopping import StopCause
from gbdt_engine._tree import Tree, route


@dataclass(frozen=True, eq=False)
class Trace:
    """The trees and each round's scores. Everything else is recomputed from them."""

    data: Dataset
    settings: Settings
    loss: Loss
    splitter: Splitter
    forced: tuple[ForcedSplit, ...]
    held_out: Mask
    rounds: tuple[tuple[Tree, ...], ...]  # a tree for each output
    scores: list[Floats]  # scores[m] holds every row's F after m rounds
    stopped_by: StopCause

    @property
    def start(self) -> Floats:
        return np.asarray(self.scores[0][0])

    def predictions(self, rounds_done: int) -> Floats:
        return self.loss.predictions(self.scores[rounds_done])

    def residuals(self, rounds_done: int) -> Floats:
        return self.loss.residuals(self.data.observed, self.predictions(rounds_done))

    @cached_property
    def training_losses(self) -> Floats:
        return self._mean_losses(~self.held_out)

    @cached_property
    def held_out_losses(self) -> Floats | None:
        return self._mean_losses(self.held_out) if self.held_out.any() else None

    @property
    def best_round(self) -> int | None:
        return None if self.held_out_losses is None else int(self.held_out_losses.argmin())

    def _mean_losses(self, rows: Mask) -> Floats:
        observed = self.data.observed
        step = max(1, 2**14 // observed.size)  # a small table's rounds are scored many at a time
        batches = (np.array(self.scores[first : first + step]) for first in range(0, len(self.scores), step))
        losses = (self.loss.row_losses(observed, batch).compress(rows, axis=1) for batch in batches)
        return np.hstack([batch.mean(axis=1) for batch in losses])

    def round_outputs(self, round_number: int, values: Floats) -> Floats:
        """The γ that each row receives from one round's trees."""
        trees = self.rounds[round_number - 1]
        return np.column_stack([tree.outputs[route(tree.splits, values)] for tree in trees])

    def staged_scores(self, values: Floats) -> Iterator[Floats]:
        """The scores of any rows: at the start, then after each round."""
        scores = np.tile(self.start, (values.shape[1], 1))
        yield scores
        for number in range(1, len(self.rounds) + 1):
            scores = self.loss.updated_scores(scores, self.round_outputs(number, values))
            yield scores

    def final_scores(self, values: Floats) -> Floats:
        return deque(self.staged_scores(values), maxlen=1)[0]

    def probabilities(self, scores: Floats) -> Floats:
        """A column for each class."""
        predicted = self.loss.predictions(scores)
        if self.data.task == "binary":
            return np.hstack([round_by_hand(1 - predicted, self.settings.decimals), predicted])
        return predicted

    def classify(self, scores: Floats, threshold: float = 0.5) -> Indices:
        """Each row's place in `classes`. Where p equals the threshold, as rounding can make it, F decides."""
        if self.data.task == "multiclass":
            return np.asarray(scores.argmax(axis=1))
        probability = self.loss.predictions(scores)[:, 0]
        by_score = scores[:, 0] >= math.log(threshold / (1 - threshold))
        return np.where(probability == threshold, by_score, probability > threshold).astype(np.intp)

    def importances(self) -> Floats:
        """Each column's total gain."""
        totals = np.zeros(len(self.data.features))
        for split in (split for trees in self.rounds for tree in trees for split in tree.splits):
            totals[split.question.column] += 0 if split.pruned else max(split.gain, 0)
        return totals


class Model:
    """What `fit` returns. New rows come as a DataFrame; results have scikit-learn's shapes."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    @property
    def classes(self) -> tuple[Label, ...]:
        """Binary: (negative, positive). Multiclass: in sort order. Regression: empty."""
        return self._trace.data.classes

    def decision_function(self, frame: pd.DataFrame) -> Floats:
        """The final score F: (rows,), or (rows, classes) in multiclass."""
        scores = self._scores(frame)
        return scores if self._trace.data.task == "multiclass" else scores[:, 0]

    def predict_proba(self, frame: pd.DataFrame) -> Floats:
        """(rows, classes), in the order of `classes`."""
        if self._trace.data.task == "regression":
            raise InputError("no_probabilities")
        return self._trace.probabilities(self._scores(frame))

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        """A class for each row, or a number in regression."""
        if self._trace.data.task == "regression":
            return self.decision_function(frame)
        return pd.Series(self.classes).to_numpy()[self._trace.classify(self._scores(frame))]

    def _scores(self, frame: pd.DataFrame) -> Floats:
        return self._trace.final_scores(self._trace.data.encode(frame))
