"""The model that the stage last showed, and the one before it, so that the stage can show the difference."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, NamedTuple

from gbdt_app.project import Project
from gbdt_app.session import memory
from gbdt_app.session.open_table import OpenTable
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace

_MOST_OLDER, _SMALL_MODEL_BYTES = 8, 2**20


class Version(NamedTuple):
    project: Project
    trace: Trace


@dataclass(eq=False)
class Change:
    """A change is all that happened between two pictures, so it may come from any page and any control."""

    table: OpenTable
    shown: Version | None = None
    before: Version | None = None
    older: list[Version] = field(default_factory=list)  # the versions before that, the oldest first
    last_edit: dict[str, Any] | None = None  # the table's last edit, if it was made on the stage
    refusal: InputError | None = None  # why that edit was not made
    drag: str | None = None  # the drag of a slider that has changed the project since the last picture
    shown_drag: str | None = None  # the drag that led to `shown`
    id: str = field(default_factory=token_hex)  # is new whenever `shown` or `before` is

    def show(self, version: Version) -> None:
        drag, self.drag = self.drag, None
        if self.shown and self.shown.project == version.project:
            self.shown = version
        elif not (drag and drag == self.shown_drag and self.before):
            self.set_aside()
            self.before, self.shown, self.shown_drag, self.id = self.shown, version, drag, token_hex()
        elif version.project == self.before.project:  # the slider is back where it began
            self.go_back_to(self.before)
        else:
            self.shown, self.id = version, token_hex()

    def set_aside(self) -> None:
        """Stops showing the difference, but keeps a small model so that Undo can come back to it."""
        if self.before:
            is_small = memory.of_model(self.before.trace) <= _SMALL_MODEL_BYTES
            self.older = [*self.older, self.before][-_MOST_OLDER:] if is_small else []
            self.before, self.id = None, token_hex()

    def go_back_to(self, version: Version) -> None:
        """Shows a version that Undo has restored, with the change that had led to it."""
        if version is self.before or self.before is None:
            self.before = self.older.pop() if self.older else None
        self.shown, self.id = version, token_hex()
        self.last_edit = self.refusal = self.shown_drag = None

    def previous(self, project: Project) -> Version | None:
        """Returns the last picture's version if the project has left it, and otherwise the one before."""
        return self.shown if self.shown and self.shown.project != project else self.before

    def dismiss(self) -> None:
        self.set_aside()
        self.older.clear()
