"""What the exported script asks of a method: its settings in a library's words, and the caveats."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from gbdt_app.lesson.lesson import Lesson
from gbdt_engine._inspect import Feature, Floats

FLOAT32_SAFE = 1e18  # the square of this still fits in a float32

_DAY_SECONDS = 24 * 60 * 60
_SMALLEST_GAP = 1e-6  # the libraries put no threshold between closer values


class LibraryScript(ABC):
    template: ClassVar[str]  # the path under `gbdt_app/` of a template that extends `base.py.jinja`
    package = "scikit-learn"
    takes_blanks = False
    largest_target = math.inf
    last_caveats: tuple[str, ...] = ()

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._trace, self._settings = lesson, lesson.trace, lesson.settings
        self._trees = [tree for trees in lesson.trace.rounds for tree in trees]
        self.loss = lesson.formulas.in_libraries

    @abstractmethod
    def parameters(self) -> dict[str, Any]: ...

    @abstractmethod
    def _own_caveats(self, least_gain: float, rows: int) -> dict[str, bool]: ...

    def caveats(self, values: Floats) -> list[str]:
        """Lists the reasons why the library may disagree with the engine. `values` includes the new row."""
        t, settings, splits = self._lesson.t, self._settings, [s for tree in self._trees for s in tree.splits]
        columns = zip(self._trace.data.features, values, strict=True)
        blurred = [feature.name for feature, cells in columns if _blurs_in_float32(feature, cells)]
        applies = {
            "by_hand": settings.decimals is not None,
            "forced": any(split.forced for split in splits),
            "subsample": settings.subsample < 1,
            "ties": any(split.tie for split in splits),
            **self._own_caveats(min((split.gain for split in splits), default=math.inf), values.shape[1]),
            "blanks": bool(np.isnan(values).any()),
            "held_out": bool(self._trace.held_out.any()),
            "stopped_early": len(self._trace.rounds) < settings.n_estimators,
            **dict.fromkeys(["unseen_rows", *self.last_caveats], True),
            "float32_columns": bool(blurred),
        }
        return [t(f"script.caveat.{name}", columns=blurred) for name, is_so in applies.items() if is_so]


def _blurs_in_float32(feature: Feature, cells: Floats) -> bool:
    numbers = np.unique(cells[~np.isnan(cells)]) / (_DAY_SECONDS if feature.kind == "date" else 1)
    shortened = numbers.clip(-FLOAT32_SAFE, FLOAT32_SAFE).astype(np.float32)
    return bool((np.diff(shortened) < _SMALLEST_GAP).any())
