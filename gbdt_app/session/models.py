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
    return replace(project, new_row=())


class ModelCache:
    def __init__(self, on_free: Callable[[], None]) -> None:
        self._on_free = on_free
        self._kept: dict[Project, tuple[Trace, int]] = {}  # with its bytes; the oldest first

    @property
    def nbytes(self) -> int:
        return sum(size for _, size in self._kept.values())

    def get(self, project: Project) -> Trace | None:
        if found := self._kept.pop(key := fitted_part(project), None):
            self._kept[key] = found
        return found and found[0]

    def keep(self, project: Project, trace: Trace, on_show: Project) -> None:
        self._kept[fitted_part(project)] = trace, memory.of_model(trace)
        for old in self._all_but(project, on_show):
            if len(self._kept) > MOST_MODELS or self.nbytes > MOST_MODEL_BYTES:
                self._drop(old)

    def trim(self, on_show: Project) -> None:
        """A model holds its table too, so none is kept for a large table that has been put away."""
        for old in self._all_but(on_show):
            is_put_away = old.table != on_show.table and old.table.value_bytes > _LARGE_BYTES
            if is_put_away or self.nbytes > MOST_MODEL_BYTES:
                self._drop(old)

    def _all_but(self, *spared: Project) -> list[Project]:
        keys = [*map(fitted_part, spared)]
        return [key for key in self._kept if key not in keys]

    def _drop(self, key: Project) -> None:
        if self._kept.pop(key)[1] > _LARGE_BYTES:
            self._on_free()
