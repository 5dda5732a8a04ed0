"""Rounds as a textbook does: half away from zero, on the decimal value."""

import numpy as np

from gbdt_engine._arrays import Floats


def round_by_hand(values: Floats, decimals: int | None, made_from: Floats | float = 0.0) -> Floats:
    """`made_from` is the larger operand of a sum or difference, whose float noise the result inherits."""
    if decimals is None:
        return values
    scale = 10.0**decimals
    scaled = np.abs(values) * scale
    # 2.675 is stored as 2.67499999999999982, so a hair under a half counts as a half.
    hair = np.clip((scaled + np.abs(made_from) * scale) * 1e-15, 1e-9, 1e-2)
    rounded = np.copysign(np.floor(scaled + 0.5 + hair) / scale, values)
    has_no_digits_to_lose = scaled >= 2.0**52
    return np.where(has_no_digits_to_lose, values, rounded) + 0.0  # adding 0 turns −0 into 0
