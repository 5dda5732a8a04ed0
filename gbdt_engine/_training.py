"""What goes round a method's loop: held-out rows, draws, forced splits, stopping, progress and the record."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._errors import InputError
from gbdt_engine._forced import ForcedSplit, forced_questions
from gbdt_engine._losses import LOSSES, Loss
from gbdt_engine._methods import METHODS, Boosting, Draw
from gbdt_engine._sampling import drawn_rows, held_out_rows
from gbdt_engine._settings import Settings
from gbdt_engine._stopping import StopRules
from gbdt_engine._trace import Trace
from gbdt_engine._trees.criteria import Criterion
from gbdt_engine._trees.grower import Grower
from gbdt_engine._trees.search import Search, fastest_search
from gbdt_engine._trees.tree import Split


def begin(data: Dataset, settings: Settings) -> tuple[Boosting, Mask, Floats]:
    """The method, the held-out rows and the start score. Every refusal that training makes is made here."""
    held_out = held_out_rows(data, settings)
    loss = _loss_for(data, settings)(settings.alpha, ~held_out, 1e-14 * float(np.abs(data.observed).max()))
    method = METHODS[settings.method](loss, settings)
    return method, held_out, method.start(data.observed[~held_out])


def _loss_for(data: Dataset, settings: Settings) -> type[Loss]:
    losses = LOSSES[data.task.name]
    default = next(iter(losses))
    name = settings.loss or default
    if name not in losses:
        raise InputError("loss_not_for_task", loss=name, task=data.task.name, choices=list(losses))
    if name != default and not METHODS[settings.method].takes_any_loss:
        raise InputError("loss_not_for_method", loss=name, method=settings.method)
    return losses[name]


def train(
    data: Dataset,
    settings: Settings,
    forced: tuple[ForcedSplit, ...] = (),
    on_round: Callable[[int], None] = lambda _: None,
    search: Search | None = None,
) -> Trace:
    method, held_out, start = begin(data, settings)
    training, root_for = ~held_out, search or fastest_search(data, settings)

    def grow(number: int, output: int, criterion: Criterion) -> tuple[tuple[Split, ...], Indices]:
        questions = forced_questions(forced, data, number, output)
        return Grower(data.values, settings, criterion, questions).grow(root_for(criterion))

    numbers = range(1, settings.n_estimators + 1)
    draws = (Draw(drawn_rows(training, settings, number), partial(grow, number)) for number in numbers)
    first = method.standing(data.observed, np.tile(start, (len(data.observed), 1)))
    rounds, scores = [], [first.scores]
    stop_rules, stop_cause = StopRules(settings, held_out, first), None
    for trees, now in method.rounds(first, draws):
        rounds.append(trees)
        scores.append(now.scores)
        on_round(len(rounds))
        if stop_cause := stop_rules.after_round(now):
            break
    ensemble = Ensemble(method.scoring, start, tuple(rounds))
    return Trace(data, method, forced, held_out, ensemble, scores, stop_cause or "n_estimators")
