"""The rules that end training before the number of trees is reached."""

from typing import Literal

import numpy as np

from gbdt_engine._arrays import Floats, Mask
from gbdt_engine._losses import Standing
from gbdt_engine._rounding import round_by_hand
from gbdt_engine._settings import Settings

StopCause = Literal["n_estimators", "residual_tol", "n_iter_no_change", "diverged", "perfect", "chance"]

_RUNAWAY_RESIDUAL = 1e130  # past this, one more round could overflow float64


class StopRules:
    def __init__(self, settings: Settings, held_out: Mask, start: Standing) -> None:
        self._settings = settings
        self._held_out = held_out
        self._gaps = start.gaps
        self._held_out_losses = [self._held_out_loss(start)] if held_out.any() else []

    def after_round(self, now: Standing) -> StopCause | None:
        settings, before, self._gaps = self._settings, self._gaps, now.gaps
        largest = 0 if now.loss.has_bounded_residuals else np.abs([now.residuals, now.gaps]).max()
        if largest > _RUNAWAY_RESIDUAL:
            return "diverged"
        if settings.residual_tol is not None:
            moves = largest_move(before, now.gaps, ~self._held_out, settings.decimals)
            if moves <= settings.residual_tol:
                return "residual_tol"
        if settings.n_iter_no_change is not None:
            self._held_out_losses.append(self._held_out_loss(now))
            rounds_since_best = len(self._held_out_losses) - 1 - np.argmin(self._held_out_losses)
            if rounds_since_best >= settings.n_iter_no_change:
                return "n_iter_no_change"
        return None

    def _held_out_loss(self, now: Standing) -> float:
        return float(now.loss.row_losses(now.observed, now.scores)[self._held_out].mean())


def largest_move(old_residuals: Floats, new_residuals: Floats, rows: Mask, decimals: int | None) -> float:
    # By hand, 0.4 − 0.3 must count as 0.1 and not as 0.10000000000000003.
    return float(round_by_hand(np.abs(new_residuals - old_residuals)[rows], decimals).max())
