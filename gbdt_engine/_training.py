"""What goes round a method's loop: held-out rows, draws, forced splits, stopping, progress and the record."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._ensemble import Ensemble
from gbdt_engine._forced import ForcedSplit, forced_questions
from gbdt_engine._losses import LOSSES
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
    method = METHODS[settings.method](LOSSES[data.task.name](), settings)
    held_out = held_out_rows(data, settings)
    return method, held_out, method.start(data.observed[~held_out])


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
    stop_rules, stop_cause = StopRules(method.loss, settings, held_out, first), None
    for trees, now in method.rounds(first, draws):
        rounds.append(trees)
        scores.append(now.scores)
        on_round(len(rounds))
        if stop_cause := stop_rules.after_round(now):
            break
    ensemble = Ensemble(method.scoring, start, tuple(rounds))
    return Trace(data, method, forced, held_out, ensemble, scores, stop_cause or "n_estimators")
