"""Results that a page would otherwise work out again each time that it is drawn."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gbdt_app.project import Project
from gbdt_app.session.models import fitted_part
from gbdt_app.tables import Table

Value = TypeVar("Value")


class Cache:
    """Keeps one result for each name, until its inputs change."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Hashable, Any]] = {}

    def get(self, name: str, inputs: Hashable, compute: Callable[[], Value]) -> Value:
        if name not in self._entries or self._entries[name][0] != inputs:
            self._entries[name] = (inputs, compute())
        value: Value = self._entries[name][1]
        return value

    def drop(self, name: str) -> None:
        self._entries.pop(name, None)

    def drop_all_but(self, project: Project) -> None:
        """Drops each result whose inputs name another model or table, which it would keep in memory."""
        current = (fitted_part(project), project.table)
        for name, (inputs, _) in list(self._entries.items()):
            named = inputs if isinstance(inputs, tuple) else (inputs,)
            models = [fitted_part(each) for each in named if isinstance(each, Project)]
            tables = [each for each in named if isinstance(each, Table)]
            if any(each not in current for each in (*models, *tables)):
                self.drop(name)
