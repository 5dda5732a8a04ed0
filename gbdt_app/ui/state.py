"""Everything that one visitor has. Widgets only show this state and report changes to it."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from secrets import token_hex
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from gbdt_app.lesson.experiments import Run
from gbdt_app.lesson.outline import OPENING, Place
from gbdt_app.lesson.whys import VIEWS
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.project.editing import with_table
from gbdt_app.project.examples import EXAMPLES, example, opening_example
from gbdt_app.tables import Reading, ReadOptions
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import ForcedSplit, Note, Trace

MOST_UNDOS = 30
MOST_UNDO_CELLS = 4_000_000
MOST_MODELS = 4
MOST_RECORDS = 16
MOST_MODEL_BYTES = 32 * 2**20

_LASTING_CHOICES = ("panel-", "view-", "count-", "recipe", "sheet", "read-column", "edited-column")
_OF_THE_TARGET = ("task", "positive_class", "base_prediction")

Value = TypeVar("Value")


class Upload(NamedTuple):
    """The file behind the table, kept so that it can be read again another way."""

    name: str
    content: bytes
    options: ReadOptions
    reading: Reading | None  # None when it could not be read


class _Undo(NamedTuple):
    project: Project
    upload: Upload | None
    settings_after: Settings | None  # of an edit; None when another table was opened


@dataclass(eq=False)
class Visitor:
    t: Translator = field(default_factory=Translator)
    project: Project = field(default_factory=lambda: example("article"))
    upload: Upload | None = None
    failed_upload: Upload | None = None
    place: Place = OPENING  # as asked for; the model may have only a nearby step
    followed: int | None = None  # a row's number in the table
    why: str | None = None  # the view that is open in the working pane
    cue: int = 0  # counts the times that the app, and not the reader, moved the stage
    visit: str = field(default_factory=token_hex)
    own_table: tuple[Project, Upload | None] | None = None  # set aside for an example
    messages: list[Note | InputError] = field(default_factory=list)  # shown once
    is_page_stale: bool = False  # a control was used since the whole page was last drawn
    choices: dict[str, Any] = field(default_factory=dict)  # small view options, by control name
    _history: list[_Undo] = field(default_factory=list)
    _models: dict[Project, Trace] = field(default_factory=dict)  # oldest first
    _records: dict[tuple[str, int], Any] = field(default_factory=dict)  # oldest first
    _remembered: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @property
    def example_name(self) -> str | None:
        """The gallery entry whose table is open, whatever the settings."""
        return next((name for name in EXAMPLES if example(name).table == self.project.table), None)

    @property
    def pins(self) -> list[Run]:
        """Each table has its own, because losses on different data cannot be compared."""
        return self.record("pins", (self.project.table, self.project.target), list)

    def change_settings(self, **changes: Any) -> None:
        self.project = self.project.with_settings(**changes)

    def try_settings(self, **changes: Any) -> None:
        """Refuses a change that would take a working model away."""
        changed = self.project.with_settings(**changes)
        try:
            changed.checked_dataset()
        except InputError as refusal:
            if self._can_train():
                raise refusal from None
        self.project = changed

    def _can_train(self) -> bool:
        with suppress(InputError):
            return bool(self.project.checked_dataset())
        return False

    def force(self, forced: tuple[ForcedSplit, ...]) -> None:
        self.edit(replace(self.project, forced=forced))

    def edit(self, project: Project) -> None:
        """A change to the table or to the columns' roles, which can be undone."""
        self._move_to(project, project.settings)

    def _move_to(self, project: Project, settings_after: Settings | None) -> None:
        if project == self.project:
            return
        self._history.append(_Undo(self.project, self.upload, settings_after))
        while len(self._history) > 1 and (
            len(self._history) > MOST_UNDOS or self._history_cells() > MOST_UNDO_CELLS
        ):
            del self._history[0]
        self.project = project

    def open_example(self, name: str) -> None:
        if self.example_name is None:
            self.own_table = (self.project, self.upload)
        self.open(example(name))

    def open(self, project: Project, upload: Upload | None = None) -> None:
        """Another table altogether."""
        self._move_to(project, None)
        self.upload, self.failed_upload = upload, None
        # Choices that point into the old table mean nothing in the new one.
        self.choices = {
            name: value for name, value in self.choices.items() if name.startswith(_LASTING_CHOICES)
        }
        self.followed = self.why = None
        self.go(OPENING)

    def go(self, place: Place) -> None:
        self.place, self.cue = place, self.cue + 1

    @property
    def bookmark(self) -> dict[str, Any]:
        """Where the reader is on the stage, as the player and the address have it."""
        return {"step": self.place.code, "row": self.followed, "why": self.why}

    def keep_bookmark(self, bookmark: Mapping[str, Any]) -> None:
        row, why = str(bookmark.get("row")), bookmark.get("why")
        self.place = Place.from_code(str(bookmark.get("step"))) or self.place
        self.followed = int(row) if row.isdecimal() and len(row) < 10 else None
        self.why = why if why in VIEWS else None

    def speak(self, language: str) -> None:
        """The opening example follows the language, unless its table was changed."""
        was, self.t = opening_example(self.t.language), Translator(language)
        if (
            self.project == replace(was, settings=self.project.settings)
            and not self.project.settings.positive_class
        ):
            self.project = replace(opening_example(language), settings=self.project.settings)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        """Settings chosen since an edit are no part of it, and stay."""
        if not self._history:
            return
        project, self.upload, after_edit = self._history.pop()
        if after_edit is not None:
            now, then = asdict(self.project.settings), asdict(after_edit)
            since = {name: value for name, value in now.items() if value != then[name]}
            if project.target != self.project.target:
                since = {name: value for name, value in since.items() if name not in _OF_THE_TARGET}
            project = with_table(project.with_settings(**since), project.table) if since else project
        self.project = project

    def _history_cells(self) -> int:
        return sum(table.frame.size for table in {step.project.table for step in self._history})

    def model(self, project: Project, on_round: Callable[[int], None] = lambda _: None) -> Trace:
        """Each visitor has their own few models, so nothing of one visitor's can reach another."""
        key = replace(project, new_row=())
        self._models[key] = trace = self._models.pop(key, None) or project.train(on_round)
        protected = (key, replace(self.project, new_row=()))
        for old in [old for old in self._models if old not in protected]:
            if len(self._models) > MOST_MODELS or sum(map(_size, self._models.values())) > MOST_MODEL_BYTES:
                del self._models[old]
        return trace

    def record(self, name: str, subject: Hashable, start: Callable[[], Value]) -> Value:
        """Small work of the visitor's own, which is still there when they come back to its subject."""
        key = (name, hash(subject))
        found: Value = self._records.pop(key) if key in self._records else start()
        self._records[key] = found
        if len(self._records) > MOST_RECORDS:
            del self._records[next(iter(self._records))]
        return found

    def remember(self, name: str, inputs: Hashable, compute: Callable[[], Value]) -> Value:
        """Keeps one result for each name, until its inputs change."""
        if name not in self._remembered or self._remembered[name][0] != inputs:
            self._remembered[name] = (inputs, compute())
        value: Value = self._remembered[name][1]
        return value


def _size(trace: Trace) -> int:
    """Roughly: the scores, the table with its sorted copies, and the trees."""
    trees = len(trace.rounds) * len(trace.start) * trace.settings.max_leaf_nodes * 300
    return len(trace.scores) * trace.scores[0].nbytes + 5 * trace.data.values.nbytes + trees


def has_visitor() -> bool:
    return "visitor" in st.session_state


def visitor() -> Visitor:
    if not has_visitor():
        st.session_state["visitor"] = Visitor()
    current: Visitor = st.session_state["visitor"]
    return current
