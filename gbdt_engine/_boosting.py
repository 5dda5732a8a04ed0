"""Start here: gradient tree boosting (Friedman, 2001)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from gbdt_engine._dataset import Dataset, prepare
from gbdt_engine._forced import ForcedSplit, forced_questions
from gbdt_engine._grower import Grower
from gbdt_engine._losses import loss_for
from gbdt_engine._model import Model, Trace
from gbdt_engine._sampling import drawn_rows, held_out_rows
from gbdt_engine._settings import Settings
from gbdt_engine._splits import Splitter
from gbdt_engine._stopping import StopRules
from gbdt_engine._tree import Tree, leaf_sums


def fit(frame: pd.DataFrame, target: str, settings: Settings | None = None) -> Model:
    """Learn to predict the column `target` from every other column. Raises InputError on unusable input."""
    settings = settings or Settings()
    return Model(boost(prepare(frame, target, settings), settings))


def boost(
    data: Dataset,
    settings: Settings,
    forced: tuple[ForcedSplit, ...] = (),
    on_round: Callable[[int], None] = lambda _: None,
) -> Trace:
    loss = loss_for(data.task, len(data.classes), settings)
    splitter = Splitter(data, settings)
    held_out = held_out_rows(data, settings)
    training = ~held_out

    # 1. Every row starts from the same score.
    scores = np.tile(loss.start_score(data.observed[training]), (len(data.observed), 1))
    predictions = loss.predictions(scores)
    residuals = loss.residuals(data.observed, predictions)

    rounds, score_history = [], [scores]
    stop_rules, stop_cause = StopRules(loss, data.observed, held_out, scores), None
    for number in range(1, settings.n_estimators + 1):
        rows = drawn_rows(training, settings, number)
        curvatures = loss.curvatures(predictions)
        trees, outputs = [], np.empty_like(scores)
        for k in range(scores.shape[1]):  # one tree, or one for each class
            # 2. Grow a tree that groups rows with similar residuals.
            grower = Grower(splitter, data, settings, rows, residuals[:, k], curvatures[:, k])
            splits, leaf_of_row = grower.grow(forced_questions(forced, data, number, k))

            # 3. Give each leaf its output, γ = Σr / Σp(1 − p).
            gammas = loss.leaf_outputs(
                leaf_sums(splits, leaf_of_row, residuals[:, k] * rows),
                leaf_sums(splits, leaf_of_row, curvatures[:, k] * rows),
            )
            trees.append(Tree(splits, gammas))
            outputs[:, k] = gammas[leaf_of_row]

        # 4. Take a small step, and see what is still wrong.
        scores = loss.updated_scores(scores, outputs)
        predictions = loss.predictions(scores)
        old_residuals, residuals = residuals, loss.residuals(data.observed, predictions)

        rounds.append(tuple(trees))
        score_history.append(scores)
        on_round(number)
        if stop_cause := stop_rules.after_round(scores, old_residuals, residuals):
            break

    stopped_by = stop_cause or "n_estimators"
    return Trace(data, settings, loss, splitter, forced, held_out, tuple(rounds), score_history, stopped_by)
