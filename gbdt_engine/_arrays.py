"""Names for the array types, and the one guarded division."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

SMALLEST_DENOMINATOR = 1e-150


def safe_ratio(numerators: Floats, denominators: Floats) -> Floats:
    """Divides, and gives 0 where the denominator is too small to divide by."""
    usable = denominators >= SMALLEST_DENOMINATOR
    if np.count_nonzero(usable) == usable.size:  # a masked division takes several times as long
        return np.asarray(numerators / denominators)
    return np.divide(numerators, denominators, out=np.zeros(numerators.shape), where=usable)
