"""What training needs of a method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NamedTuple

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._dataset import Dataset
from gbdt_engine._ensemble import Scoring
from gbdt_engine._losses import Loss, Standing
from gbdt_engine._sampling import drawn_rows
from gbdt_engine._settings import LossName, Settings, TaskName
from gbdt_engine._stopping import StopCause
from gbdt_engine._trees.criteria import Criterion
from gbdt_engine._trees.tree import Split, Tree


class Draw(NamedTuple):
    """What training hands to a round: how often each row is drawn, and a way to grow each of its trees."""

    rows: Mask | Floats
    grow: Callable[[int, Criterion], tuple[tuple[Split, ...], Indices]]


class Round(NamedTuple):
    trees: tuple[Tree, ...]
    after: Standing
    is_last_for: StopCause | None = None


class Method(ABC):
    own_losses: ClassVar[dict[TaskName, type[Loss]]] = {}  # for a method that is tied to them
    fits_gradients: ClassVar[bool] = False  # with a tree for each output. Else one tree serves them all

    def __init__(self, loss: Loss, settings: Settings) -> None:
        self.loss = loss
        self.settings = settings
        self.scoring = Scoring(loss, settings.learning_rate, settings.decimals)

    @abstractmethod
    def rounds(self, now: Standing, draws: Iterable[Draw]) -> Iterator[Round]: ...

    @abstractmethod
    def criterion(self, now: Standing, k: int, rows: Mask | Floats) -> Criterion:
        """What a round's tree number k is to fit."""

    @classmethod
    def takes(cls, loss: LossName, is_default: bool) -> bool:
        return False

    def owners(self, data: Dataset) -> list[str | None]:
        """For each tree of a round, the class that it belongs to, or None where the classes share it."""
        return data.owner_names if self.fits_gradients else [None]

    def start(self, observed: Floats) -> Floats:
        """F₀: the one score that is best for all rows."""
        return self.scoring.kept(self.loss.best_constant(observed))

    def first_weights(self, training: Mask) -> Floats | None:
        """For a method that carries the rows' weights from round to round."""
        return None

    def draw(self, training: Mask, round_number: int) -> Mask | Floats:
        return drawn_rows(training, self.settings, round_number)

    def standing(self, observed: Floats, scores: Floats) -> Standing:
        loss, predictions = self.loss.at(observed, scores), self.scoring.predictions(scores)
        residuals = self.scoring.kept(loss.negative_gradient(observed, scores, predictions), observed)
        gaps = residuals if loss.gradient_is_gap else loss.gaps(observed, predictions)
        return Standing(
            observed, scores, predictions, residuals, loss.curvatures(predictions, residuals), gaps, loss
        )
