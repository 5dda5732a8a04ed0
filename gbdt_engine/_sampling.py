"""Decides which rows are held out, and which rows and columns are drawn.

RandomState is used because numpy has frozen its sequence: a saved project must always draw the same rows.
"""

from hashlib import shake_128

import numpy as np

from gbdt_engine._arrays import Floats, Mask
from gbdt_engine._data.dataset import Dataset
from gbdt_engine._errors import InputError
from gbdt_engine._settings import Settings


def held_out_rows(dataset: Dataset, settings: Settings) -> Mask:
    """Holds out the same share of each class, and always leaves one of its rows to train on."""
    held_out = np.zeros(len(dataset.observed), dtype=np.bool_)
    if settings.validation_fraction == 0:
        return held_out
    random = np.random.RandomState([settings.random_state, 0])
    strata = dataset.class_of_row
    sizes = np.bincount(strata)
    counts = np.minimum(np.floor(sizes * settings.validation_fraction + 0.5), sizes - 1).astype(np.intp)
    if not counts.any():
        if sizes.max() == 1:
            raise InputError("too_few_to_hold_out", rows=len(strata))
        counts[sizes.argmax()] = 1
    for stratum, count in enumerate(counts):
        held_out[random.permutation(np.flatnonzero(strata == stratum))[:count]] = True
    return held_out


def drawn_rows(training: Mask, settings: Settings, round_number: int) -> Mask:
    """Returns the training rows that one round's trees learn from."""
    if settings.subsample == 1:
        return training
    rows = np.random.RandomState([settings.random_state, round_number]).permutation(np.flatnonzero(training))
    drawn = np.zeros_like(training)
    drawn[rows[: max(1, int(len(rows) * settings.subsample + 0.5))]] = True
    return drawn


def bootstrap_counts(training: Mask, settings: Settings, round_number: int) -> Floats:
    """Returns how often each row comes up in n draws with replacement from the n training rows."""
    rows = np.flatnonzero(training)
    random = np.random.RandomState([settings.random_state, round_number])
    drawn = random.randint(0, len(rows), len(rows), np.int32)
    return np.bincount(rows[drawn], minlength=len(training)).astype(np.float64)


def drawn_columns(count: int, settings: Settings, round_number: int, path: str) -> Mask | None:
    """Returns the columns that a node may split on, or None for all. A seed per node allows a replay."""
    if settings.max_features in (None, count):
        return None
    # A hash gives each column a random key, in a tenth of the time that a generator takes to start.
    keys = shake_128(f"{settings.random_state} {round_number} {path}".encode()).digest(8 * count)
    drawn = np.zeros(count, dtype=np.bool_)
    drawn[np.frombuffer(keys, "<u8").argsort()[: settings.max_features]] = True
    return drawn
