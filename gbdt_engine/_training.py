"""Runs a method's loop, and adds held-out rows, draws, forced splits, stopping, progress and the record."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gbdt_engine._arrays import Indices, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._errors import InputError
from gbdt_engine._forced import ForcedSplit, forced_questions
from gbdt_engine._growth.criteria import Criterion
from gbdt_engine._growth.grower import Grower
from gbdt_engine._losses import LOSSES, Loss, Standing
from gbdt_engine._methods import method_class
from gbdt_engine._methods.method import Draw, Method
from gbdt_engine._record.trace import Trace
from gbdt_engine._sampling import drawn_columns, held_out_rows
from gbdt_engine._settings import Settings, out_of_place
from gbdt_engine._stopping import StopRules
from gbdt_engine._tree import Split


def begin(data: Dataset, settings: Settings) -> tuple[Method, Mask, Standing]:
    """Returns the method, the held-out rows and the first standing. Training refuses input only here."""
    if name := out_of_place(settings):
        raise InputError("not_for_method", name=name, method=settings.method)
    if (settings.max_features or 0) > len(data.features):
        raise InputError("too_many_features", count=settings.max_features, limit=len(data.features))
    held_out = held_out_rows(data, settings)
    loss = _loss_for(data, settings)(settings.alpha, ~held_out, 1e-14 * float(np.abs(data.observed).max()))
    method = method_class(settings.method)(loss, settings)
    scores = np.tile(method.start(data.observed[~held_out]), (len(held_out), 1))
    first = method.standing(data.observed, scores)._replace(weights=method.first_weights(~held_out))
    return method, held_out, first


def _loss_for(data: Dataset, settings: Settings) -> type[Loss]:
    method, losses, name = method_class(settings.method), LOSSES[data.task.name], settings.loss
    default = next(iter(losses))
    if method.own_losses and data.task.name not in method.own_losses:
        raise InputError("method_needs_classes", column=data.target)
    if name and name not in losses:
        raise InputError("loss_not_for_task", loss=name, task=data.task.name, choices=list(losses))
    if name and not method.takes(name, name == default):
        raise InputError("loss_not_for_method", loss=name, method=settings.method)
    return method.own_losses.get(data.task.name) or losses[name or default]


def train(
    data: Dataset,
    settings: Settings,
    forced: tuple[ForcedSplit, ...] = (),
    on_round: Callable[[int], None] = lambda _: None,
) -> Trace:
    method, held_out, first = begin(data, settings)
    training, root_for, owners = ~held_out, method.search_for_fit(data), method.owners(data)

    def grow(number: int, output: int, criterion: Criterion) -> tuple[tuple[Split, ...], Indices]:
        questions = forced_questions(forced, data, number, owners[output])
        columns_at = partial(drawn_columns, len(data.features), settings, number)
        grower = Grower(data.values, settings, criterion, questions, columns_at)
        return grower.grow(root_for(criterion, number))

    numbers = range(1, settings.n_estimators + 1)
    draws = (Draw(method.draw(training, number), partial(grow, number)) for number in numbers)
    rounds, scores, weights = [], [first.scores], [first.weights]
    stop_rules, stop_cause = StopRules(settings, held_out, first), None
    for trees, now, is_last_for in method.rounds(first, draws):
        rounds.append(trees)
        scores.append(now.scores)
        weights.append(now.weights)
        on_round(len(rounds))
        if stop_cause := is_last_for or stop_rules.after_round(now):
            break
    ensemble = Ensemble(method.scoring, first.scores[0], tuple(rounds))
    return Trace(data, method, forced, held_out, ensemble, scores, weights, stop_cause or "n_estimators")
