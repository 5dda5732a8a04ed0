"""Everything that one visitor has. Widgets only show this state and report changes to it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from secrets import token_hex
from threading import RLock
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.playground.experiments import Run
from gbdt_app.locales import Translator, catalogue
from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example, opening_example
from gbdt_app.tables import Table
from gbdt_app.tables.cells import clean, single_spaced
from gbdt_app.tables.layout import unique_names
from gbdt_app.ui import memory
from gbdt_app.ui.errands import Errand, Errands
from gbdt_app.ui.models import Models, fitted_part
from gbdt_app.ui.pins import Pins
from gbdt_app.ui.sittings import Sittings
from gbdt_app.ui.work import Upload, Work
from gbdt_engine import InputError
from gbdt_engine._inspect import ForcedSplit, Note, Trace

MOST_TABLES = 20
MOST_REMOVED = 5
MOST_RECORDS = 16
MOST_TABLE_BYTES = 200 * 2**20
MOST_HISTORY_BYTES = 48 * 2**20

_LASTING_CHOICES = ("panel-", "view-", "count-")

Value = TypeVar("Value")


class Chore(NamedTuple):
    """The slow part of a click, and what to do with its result."""

    errand: Errand[Any]
    words: str
    finish: Callable[[Callable[[], Any]], object]
    project: Project | None  # that it is for, if any
    give_up: Callable[[], object]


class Arrival(NamedTuple):
    """The address that the visitor opened, and the table that it gave them."""

    query: Mapping[str, str]
    work: Work
    project: Project


@dataclass
class Browser:
    """What the server knows of the browser's store. `keeping.py` has the exchange."""

    can_keep: bool = True
    blobs: Collection[str] = ()  # the hashes of those that the tab needs not be sent
    unreadable: list[str] = field(default_factory=list)  # the keys of records that are to be left as they are
    is_forgetting: bool = False


@dataclass(eq=False)
class Visitor:
    t: Translator = field(default_factory=Translator)
    work: Work = field(default_factory=lambda: Work(example("article"), origin="article"))
    shelf: list[Work] = field(default_factory=list)  # every table that they have opened, this one too
    removed: list[Work] = field(default_factory=list)  # the last few, which can be brought back
    controls: tuple[str, ...] | None = None  # those of an embed, which shows the stage alone
    has_chosen: bool = False  # a table, rather than staying with the one that the app opened
    set_aside: Work | None = None  # the opening example, while the Playground lends a pattern
    before_challenge: Work | None = None  # what was open when a challenge was started
    arrival: Arrival | None = None
    failed_upload: tuple[Upload, InputError] | None = None
    new_rows: Upload | None = None  # the file on the Predict page
    chore: Chore | None = None
    linked: Project | None = None  # what a link opened, until its page has been shown
    is_asked: bool = False  # the page waits for a click before some costly work
    is_page_drawn: bool = False
    departures: int = 0
    is_safe_in_tab: bool = False
    cue: int = 0  # counts the times that the app, and not the reader, moved the stage
    messages: list[Note | InputError] = field(default_factory=list)  # shown once
    notices: list[Note | InputError] = field(default_factory=list)  # shown until they are dismissed
    is_page_stale: bool = False  # a control was used since the whole page was last drawn
    choices: dict[str, Any] = field(default_factory=dict)  # small view options, by control name
    visit: str = field(default_factory=token_hex)  # the tab's own, once the tab's tables are here
    awaits_tab: bool = False  # the address names a table that only the browser has
    browser: Browser = field(default_factory=Browser)
    applied_edit: int = 0
    edit_refusals: dict[Hashable, InputError] = field(default_factory=dict)  # by the place that was edited
    held_columns: list[str] = field(default_factory=list)  # those that the editor needs not be sent
    lock: AbstractContextManager[object] = field(default_factory=RLock)
    models: Models = field(default_factory=Models)
    errands: Errands = field(default_factory=Errands)
    sittings: Sittings = field(default_factory=Sittings)
    pinned: Pins = field(default_factory=Pins)
    _records: dict[tuple[str, int], Any] = field(default_factory=dict)  # oldest first
    _remembered: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.shelf = self.shelf or [self.work]

    @property
    def project(self) -> Project:
        return self.work.project

    @project.setter
    def project(self, project: Project) -> None:
        self.work.project = project

    def name_of(self, work: Work) -> str:
        """An example that is named after its method or loss goes by its table's name under another."""
        if work.origin not in EXAMPLES:
            return work.name
        now, first, plain = (
            work.project.settings,
            example(work.origin).settings,
            f"example.{work.origin}.table",
        )
        is_other = (now.method, now.loss) != (first.method, first.loss)
        return self.t(plain if is_other and plain in catalogue("en") else f"example.{work.origin}.name")

    def _edited_name(self, work: Work) -> str:
        plain = f"example.{work.origin}.table"
        return self.t("shelf.edited", name=self.t(plain) if plain in catalogue("en") else self.name_of(work))

    @property
    def pins(self) -> list[Run]:
        return self.pinned.of(self.work.lineage)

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

    def edit(self, project: Project, work: Work | None = None) -> None:
        """Can be undone. An example whose table is edited becomes a table of the visitor's own."""
        work = work or self.work
        origin, name = work.origin, self._edited_name(work)
        if work.origin and project.table is not work.project.table:
            self._check_room()
        if project.table.cell_count > work.project.table.cell_count:
            self._check_weight(Work(project), work)
        work.edit(project)
        self.trim_history(work)
        if origin and not work.origin:
            self.rename(work, name)

    def rename(self, work: Work, name: str) -> None:
        taken = [other.name for other in self.shelf if other is not work and other.origin not in EXAMPLES]
        taken += [self.t(f"example.{each}.name") for each in EXAMPLES]
        work.name = unique_names([*taken, single_spaced(clean(name)) or self.t("shelf.unnamed")])[0][-1]

    def _check_room(self) -> None:
        if sum(not work.origin for work in self.shelf) >= MOST_TABLES:
            raise InputError("too_many_tables", limit=MOST_TABLES)

    def _check_weight(self, new: Work, replaced: Work | None = None) -> None:
        """One table is always let in."""
        others = [work for work in self.shelf if not work.origin and work is not replaced]
        if _weight(others) > memory.HEAVY_BYTES and _weight([*others, new]) > MOST_TABLE_BYTES:
            raise InputError("tables_too_heavy", limit=MOST_TABLE_BYTES // 2**20)

    def open(self, work: Work) -> None:
        """Turns to a table, which joins the list if it is new."""
        if work not in self.shelf:
            if not work.origin:
                self._check_room()
                self._check_weight(work)
            self.shelf.append(work)
        lasting = {name: value for name, value in self.choices.items() if name.startswith(_LASTING_CHOICES)}
        self.work.choices = {name: value for name, value in self.choices.items() if name not in lasting}
        self.new_rows = self.new_rows if work is self.work else None
        self.work, self.choices = work, lasting | work.choices
        self.failed_upload = self.set_aside = self.before_challenge = None
        self.edit_refusals = {}
        self.has_chosen = True
        self.removed = [each for each in self.removed if each is not work]
        self.drop_twins()
        self.go(work.place)

    def drop_twins(self) -> None:
        """There is one of each example, pattern, challenge and exercise, and no two tables have one name.

        The open one stays, or else the newest. A twin with the visitor's own splits becomes their own table.
        """
        work = self.work
        newest = {each.origin: each for each in (*self.shelf, self.set_aside, work) if each}
        for twin in [each for each in self.shelf if each.origin and newest[each.origin] is not each]:
            if twin.project.forced and twin.project != newest[twin.origin].project:
                name, twin.origin = self._edited_name(twin), ""
                self.rename(twin, name)
            else:
                self.shelf.remove(twin)
        if work.origin not in EXAMPLES:
            self.rename(work, work.name)

    def open_example(self, name: str) -> None:
        """As the visitor left it."""
        self.open(
            next((work for work in self.shelf if work.origin == name), Work(example(name), origin=name))
        )

    def remove_table(self, gone: Work) -> None:
        if gone not in self.shelf:
            return
        self.shelf.remove(gone)
        if own := [work for work in self.shelf if not work.origin]:
            self.open(own[-1])
        else:
            self.open_example(opening_example(self.t.language))
        self.removed = [gone, *self.removed][:MOST_REMOVED]
        self.trim_history(gone)

    def go(self, place: Place) -> None:
        self.work.place, self.cue = place, self.cue + 1

    def speak(self, language: str) -> None:
        """The opening example follows the language, and so do the names that we gave, unless changed."""
        before, was, self.t = self.t, opening_example(self.t.language), Translator(language)
        for each in self.shelf:
            key = "shelf.challenge" if each.origin == "challenge" else "shelf.exercise"
            if each.origin == "pattern" and each.recipe:
                key = f"pattern.{each.recipe.name}"
            if each.origin and each.name == before(key):
                self.rename(each, self.t(key))
        work, name = self.set_aside or self.work, opening_example(language)
        settings = work.project.settings
        is_untouched = work.origin == was and work.project == replace(example(was), settings=settings)
        if is_untouched and not settings.positive_class:
            work.origin, work.project = name, replace(example(name), settings=settings)
            work.done, work.undone, work.first_table = [], [], ""
            self.drop_twins()

    def keep_model(self, project: Project, trace: Trace) -> None:
        self.models.keep(project, trace, self.project)
        self._remembered.pop("fit", None)

    @property
    def nbytes(self) -> int:
        return self.models.nbytes + _weight(self.shelf) + self._history_bytes

    @property
    def _history_bytes(self) -> int:
        """Of what is kept only so that it can be brought back."""
        kept = memory.together(work.history_pieces for work in (*self.shelf, *self.removed))
        kept |= memory.together(work.pieces for work in self.removed)
        in_use = memory.together(work.pieces for work in self.shelf)
        return sum(size for piece, size in kept.items() if piece not in in_use)

    def trim_history(self, spared: Work) -> None:
        """Other tables' goes first. The last thing that was done can always be taken back."""
        others = [work for work in (*self.removed, *self.shelf) if work is not spared]
        stacks: list[tuple[list[Any], int, int]] = [
            *((steps, 0, 0) for work in others for steps in (work.undone, work.done)),
            (self.removed, -1, spared in self.removed),
            (spared.done, 0, 1),
        ]
        for stack, oldest, least in stacks:
            while len(stack) > least and self._history_bytes > MOST_HISTORY_BYTES:
                del stack[oldest]
                memory.sweep_soon()

    def begin_page(self) -> None:
        self.is_page_stale = self.is_page_drawn = self.is_asked = False
        self.errands.wanted.clear()

    def end_page(self) -> None:
        """Lets go of whatever was for another page, table or model."""
        self.errands.stop(self.errands.wanted)
        self.is_page_drawn, self.linked = True, self.linked if self.is_asked else None
        current = (fitted_part(self.project), self.project.table)
        for name, (inputs, _) in list(self._remembered.items()):
            named = inputs if isinstance(inputs, tuple) else (inputs,)
            subjects = [fitted_part(each) for each in named if isinstance(each, Project)]
            if any(each not in current for each in (*subjects, *(x for x in named if isinstance(x, Table)))):
                self._remembered.pop(name, None)
        self.models.trim(self.project)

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


def _weight(works: Iterable[Work]) -> int:
    return sum(memory.together(work.pieces for work in works).values())


def has_visitor() -> bool:
    return "visitor" in st.session_state


def visitor() -> Visitor:
    if not has_visitor():
        st.session_state["visitor"] = Visitor()
    current: Visitor = st.session_state["visitor"]
    return current
