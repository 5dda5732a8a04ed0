"""A reader's last few models. Sessions share none, so nothing of one reader's can reach another."""

from collections.abc import Callable
from dataclasses import replace

from gbdt_app.project import Project
from gbdt_app.session import memory
from gbdt_engine._inspect import Trace

MOST_MODELS = 4
MOST_MODEL_BYTES = 32 * 2**20
_LARGE_BYTES = 2**20


def fitted_part(project: Project) -> Project:
    """Returns the project without the row to predict, which has no effect on the model."""
    return replace(project, new_row=())


class ModelCache:
    def __init__(self, on_free: Callable[[], None]) -> None:
        self._on_free = on_free
        self._models: dict[
            Project, tuple[Trace, int]
        ] = {}  # each with its bytes; the least recently used first

    @property
    def nbytes(self) -> int:
        return sum(size for _, size in self._models.values())

    def get(self, project: Project) -> Trace | None:
        if found := self._models.pop(key := fitted_part(project), None):
            self._models[key] = found
        return found and found[0]

    def keep(self, project: Project, trace: Trace, shown: Project) -> None:
        self._models[fitted_part(project)] = trace, memory.of_model(trace)
        for old in self._all_but(project, shown):
            if len(self._models) > MOST_MODELS or self.nbytes > MOST_MODEL_BYTES:
                self._drop(old)

    def trim(self, shown: Project) -> None:
        """A model holds its table too, so none is kept for a large table that has been put away."""
        for old in self._all_but(shown):
            is_put_away = old.table != shown.table and old.table.value_bytes > _LARGE_BYTES
            if is_put_away or self.nbytes > MOST_MODEL_BYTES:
                self._drop(old)

    def _all_but(self, *spared: Project) -> list[Project]:
        keys = [*map(fitted_part, spared)]
        return [key for key in self._models if key not in keys]

    def _drop(self, key: Project) -> None:
        if self._models.pop(key)[1] > _LARGE_BYTES:
            self._on_free()
