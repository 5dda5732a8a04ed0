"""The runs that a reader has pinned, which stay with their table while it is edited."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gbdt_app.lesson.playground.experiments import Run
from gbdt_app.project import Project
from gbdt_app.project.storage.kept import Blob
from gbdt_app.project.storage.writing import changed_settings
from gbdt_engine import Settings

MOST_TABLES_PINNED = 16


def table_stamp(project: Project) -> str:
    """Hashes the table and its target. Two runs' losses can be compared only if their stamps match."""
    return hashlib.sha256(json.dumps([project.table.fingerprint, project.target]).encode()).hexdigest()[:16]


class Pins:
    def __init__(self) -> None:
        self._runs: dict[str, list[Run]] = {}  # by `OpenTable.first_fingerprint`, least recently used first
        self._blobs: WeakKeyDictionary[Run, Blob] = WeakKeyDictionary()

    def of(self, first_fingerprint: str) -> list[Run]:
        runs = self._runs.pop(first_fingerprint, [])
        others = [(other, theirs) for other, theirs in self._runs.items() if theirs]
        self._runs = dict(others[-MOST_TABLES_PINNED:]) | {first_fingerprint: runs}
        return runs

    def blobs(self) -> Iterator[tuple[str, int, Blob]]:
        """Yields each run for browser storage, after its table's fingerprint and its index among the pins."""
        for first_fingerprint, runs in self._runs.items():
            for place, run in enumerate(runs):
                if run not in self._blobs:
                    fields = vars(run) | {"settings": changed_settings(run.settings)}
                    self._blobs[run] = Blob.of(json.dumps(fields, default=np.ndarray.tolist))
                yield first_fingerprint, place, self._blobs[run]

    def restore(self, first_fingerprint: str, text: str) -> None:
        stored: dict[str, Any] = json.loads(text)
        held_out = stored["held_out"] and np.array(stored["held_out"], np.float64)
        training, settings = np.array(stored["training"], np.float64), Settings(**stored["settings"])
        run = Run(settings, stored["loss"], training, held_out, stored["rows"], stored["table"])
        runs = self.of(first_fingerprint)
        if all((each.settings, each.table) != (run.settings, run.table) for each in runs):
            runs.append(run)
