"""Defines what training needs of a method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NamedTuple

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._ensemble import Scoring
from gbdt_engine._growth.criteria import Criterion
from gbdt_engine._growth.search import fastest_search
from gbdt_engine._growth.search.group import Group
from gbdt_engine._growth.search.plain import PlainGroup
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._sampling import drawn_rows
from gbdt_engine._settings import LossName, Settings, TaskName
from gbdt_engine._stopping import StopCause
from gbdt_engine._tree import Split, Tree


class Draw(NamedTuple):
    """Training hands one to each round: how often each row is drawn, and a way to grow each tree."""

    rows: Mask | Floats
    grow: Callable[[int, Criterion], tuple[tuple[Split, ...], Indices]]


class Round(NamedTuple):
    trees: tuple[Tree, ...]
    after: Standing
    is_last_for: StopCause | None = None


class Method(ABC):
    own_losses: ClassVar[dict[TaskName, type[Loss]]] = {}  # set by a method that takes no other losses
    fits_gradients: ClassVar[bool] = False  # if so, each output has a tree. Else one serves them all
    split_search: ClassVar[type[PlainGroup]] = PlainGroup  # the fit and the replay both take it from here
    least_cost: ClassVar[int] = 1  # a round takes at least as long as this many trees of gradient boosting

    def __init__(self, loss: Loss, settings: Settings) -> None:
        self.loss = loss
        self.settings = settings
        self.scoring = Scoring(loss, settings.learning_rate, settings.decimals)

    @abstractmethod
    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[Round]: ...

    @abstractmethod
    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Criterion:
        """Returns what a round's tree number k is to fit."""

    @classmethod
    def takes(cls, loss: LossName, is_default: bool) -> bool:
        return False

    @classmethod
    def has_fast_search(cls, settings: Settings) -> bool:
        """The fast searches find what `PlainGroup` finds by least squares, and stand in for nothing else."""
        return cls.split_search is PlainGroup

    def owners(self, data: Dataset) -> list[str | None]:
        """Returns, for each tree of a round, the class that it belongs to, or None if classes share it."""
        return data.owner_names if self.fits_gradients else [None]

    def start(self, observed: Floats) -> Floats:
        """Returns F₀, the one score that is best for all rows."""
        return self.scoring.rounded(self.loss.best_constant(observed))

    def first_weights(self, training: Mask) -> Floats | None:
        """Returns the rows' starting weights, or None if the method carries none from round to round."""
        return None

    def draw(self, training: Mask, round_number: int) -> Mask | Floats:
        return drawn_rows(training, self.settings, round_number)

    def search(
        self, data: Dataset, criterion: Criterion, round_number: int, rows: Mask, columns: Mask | None = None
    ) -> PlainGroup:
        """Returns the split search at the node that `rows` reach. The replay lists its questions."""
        return self.split_search(data, self.settings, round_number, criterion, rows, columns)

    def search_for_fit(self, data: Dataset) -> Callable[[Criterion, int], Group]:
        """Returns a function that starts the search at a tree's root, given its criterion and its round."""
        if not self.has_fast_search(self.settings):
            return lambda criterion, number: self.search(data, criterion, number, criterion.rows)
        fast = fastest_search(data, self.settings)
        return lambda criterion, _: fast(criterion)

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        loss, predictions = self.loss.at(observed, scores), self.scoring.predictions(scores)
        residuals = self.scoring.rounded(loss.negative_gradient(observed, scores, predictions), observed)
        gaps = residuals if loss.gradient_is_gap else loss.gaps(observed, predictions)
        return Standing(
            observed, scores, predictions, residuals, loss.hessians(predictions, residuals), gaps, loss
        )
