"""What the lesson needs to know about a loss. Its words are in `losses.toml`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from gbdt_app.lesson.expressions import Expression, Figure
from gbdt_app.lesson.figures import Figures, NodeFigures, RowFigures
from gbdt_app.lesson.numbers import Digits, Shown
from gbdt_engine._inspect import Floats


class InLibraries(NamedTuple):
    """The loss in the exported script's Python. {start} is the start prediction of the settings."""

    estimator: str  # scikit-learn's
    prediction: str
    init: str
    objective: str  # xgboost's
    best_start: str
    chosen_start: str


class Formulas(ABC):
    """The defaults suit a loss on numbers, whose score is its prediction."""

    words: ClassVar[tuple[str, ...]]  # its own section of `loss`, then any that it shares
    score_symbol: ClassVar[str] = "F"
    has_link: ClassVar[bool] = False
    takes_newton_step: ClassVar[bool] = True
    loss_in_letters: ClassVar[str]
    slope_in_letters: ClassVar[str] = ""
    in_libraries: ClassVar[InLibraries]
    shortens_step: ClassVar[bool] = False  # a leaf's output is less than its Newton step
    overshoot_note: ClassVar[str] = "step_too_long"

    @abstractmethod
    def best_start(self, figures: Figures, k: int) -> Expression: ...

    @abstractmethod
    def residual(self, row: RowFigures, done: int, k: int) -> Expression: ...

    @abstractmethod
    def curvature(self, row: RowFigures, done: int, k: int) -> Expression | None:
        """None if it is 1."""

    @abstractmethod
    def row_loss(self, row: RowFigures, done: int) -> Expression:
        """As it is reported."""

    def chosen_start(self, prediction: Figure) -> Expression:
        return prediction

    def link(self, scores: Sequence[Figure], k: int) -> Expression:
        return scores[k]

    def leaf_value(self, leaf: NodeFigures) -> Expression:
        return leaf.newton_step

    def leaf_terms(self, leaf: NodeFigures) -> list[Figure]:
        """The figures of a leaf that its output is made from."""
        return [leaf.residual_sum, leaf.curvature_sum]

    def round_figures(self, figures: Figures, done: int) -> list[Figure]:
        """What a round works out once, for every row's negative gradient."""
        return []

    def prediction_text(self, digits: Digits, value: float) -> Shown:
        return digits.kept(value)

    def residual_text(self, digits: Digits, value: float) -> Shown:
        return digits.kept(value)

    def loss_columns(self, row: RowFigures, done: int) -> dict[str, Figure]:
        """What a table of rows' losses shows before each loss, by the key of its header or ""."""
        return {"": row.score(done, 0)}

    def probabilities(self, predictions: Floats) -> Floats:
        """The probabilities among these predictions, which stop learning at 0 and 1."""
        return np.empty(0)

    def score_scale(self, residual: float) -> float:
        """How far a score must move to matter."""
        return abs(residual)

    def has_best_output(self, observed: Floats) -> bool:
        """Whether the loss of a leaf with these rows has a minimum."""
        return True

    def link_curve(self, scores: Floats, k: int) -> tuple[Floats, Floats]:
        """Each row's place along the drawn link, and places that the drawing must reach."""
        return scores[:, k], np.empty(0)

    def link_height(self, places: Floats) -> Floats:
        return places

    def is_rise(self, before: float, after: float, observed: Floats) -> bool:
        """By more than the float noise around a loss that has settled."""
        return after > before * (1 + 1e-9) + 1e-15

    def start_coincidence(self, figures: Figures) -> dict[str, str]:
        """The facts for a note, where rounding makes the start score look like its own prediction."""
        return {}

    def start_slips(self, start: float, observed: Floats) -> dict[str, float]:
        """What each usual mistake gives, by its key under `verdict`."""
        return {}

    def output_slips(self, leaf: NodeFigures) -> dict[str, float]:
        return {"mean_residual": leaf.mean_residual.value}

    def update_slips(self, score: float, prediction: float, output: float, rate: float) -> dict[str, float]:
        return {}
