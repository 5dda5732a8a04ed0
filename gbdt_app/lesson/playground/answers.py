"""A model's plain answers, a class or a number, and how far apart two are."""

import numpy as np

from gbdt_engine._inspect import Dataset, Floats, Trace


def answers(trace: Trace, scores: Floats) -> Floats:
    return trace.classify(scores).astype(float) if trace.data.classes else scores[:, 0]


def apart(data: Dataset, first: Floats, second: Floats) -> Floats:
    """Two classes that differ are 1 apart."""
    return np.asarray(first != second, float) if data.classes else np.abs(first - second)
