"""The tables that a reader has opened: their names, and the limits on their number and their size."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from gbdt_app.locales import Translator, catalogue
from gbdt_app.locales.names import short_name
from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.session import memory
from gbdt_app.session.open_table import SITE_LESSON, OpenTable
from gbdt_app.tables.cells import clean, single_spaced
from gbdt_app.tables.files.layout import unique_names
from gbdt_engine import InputError

MOST_TABLES = 20
MOST_REMOVED = 5
MOST_TABLE_BYTES = 200 * 2**20
MOST_HISTORY_BYTES = 48 * 2**20


@dataclass(eq=False)
class TableList:
    current: OpenTable
    listed: list[OpenTable]  # in the order in which they were first opened, with the current one
    removed: list[OpenTable] = field(default_factory=list)  # the last few, which can be brought back
    has_chosen: bool = False  # the reader has picked a table, and not only stayed with the opening example
    set_aside: OpenTable | None = None  # the opening example, while the Playground shows its default pattern
    before_challenge: OpenTable | None = None  # what was open when a challenge was started

    @property
    def own(self) -> list[OpenTable]:
        """Returns the tables that the reader has brought or edited."""
        return [table for table in self.listed if not table.origin]

    def find(self, id: str) -> OpenTable | None:
        return next((table for table in self.listed if table.id == id), None)

    def select(self, table: OpenTable, t: Translator) -> None:
        """Makes a table the current one, and lists it if it is new. Refuses one that there is no room for."""
        if table not in self.listed:
            if not table.origin:
                self._check_count()
                self._check_bytes(table)
            self.listed.append(table)
        self.current, self.has_chosen = table, True
        self.set_aside = self.before_challenge = None
        self.removed = [each for each in self.removed if each is not table]
        self.drop_duplicates(t)

    def edit(self, table: OpenTable, project: Project, t: Translator) -> None:
        """An example whose cells are edited becomes one of the reader's own tables."""
        origin, name = table.origin, _edited_name(table, t)
        if table.origin and project.table is not table.project.table:
            self._check_count()
        if project.table.cell_count > table.project.table.cell_count:
            self._check_bytes(OpenTable(project), table)
        table.edit(project)
        if origin and not table.origin:
            self.rename(table, name, t)

    def rename(self, table: OpenTable, name: str, t: Translator) -> None:
        """Renames a table. A name that is already taken gets a number."""
        taken = [other.name for other in self.listed if other is not table and other.origin not in EXAMPLES]
        taken += [t(f"example.{each}.name") for each in EXAMPLES]
        table.name = unique_names([*taken, single_spaced(clean(name)) or t("shelf.unnamed")])[0][-1]

    def drop_duplicates(self, t: Translator) -> None:
        """Leaves one of each example, pattern, challenge and exercise: the open one, or else the newest.

        A duplicate with splits that the reader forced becomes their own table, so that no work is lost.
        """
        newest = {each.origin: each for each in (*self.listed, self.set_aside, self.current) if each}
        for old in [each for each in self.listed if each.origin and newest[each.origin] is not each]:
            if old.project.forced and old.project != newest[old.origin].project:
                name, old.origin = _edited_name(old, t), ""
                self.rename(old, name, t)
            else:
                self.listed.remove(old)
        if self.current.origin not in (*EXAMPLES, SITE_LESSON):
            self.rename(self.current, self.current.name, t)

    @property
    def nbytes(self) -> int:
        return _bytes_of(self.listed) + self.history_bytes

    @property
    def history_bytes(self) -> int:
        """Returns the size of what is held only for undo, redo and bringing back a removed table."""
        history = memory.together(table.history_sizes for table in (*self.listed, *self.removed))
        history |= memory.together(table.sizes for table in self.removed)
        in_use = memory.together(table.sizes for table in self.listed)
        return sum(size for part, size in history.items() if part not in in_use)

    def trim_history(self, spared: OpenTable, on_free: Callable[[], None]) -> None:
        """Drops history until it fits, other tables' first. The last edit or removal can always be undone."""
        others = [table for table in (*self.removed, *self.listed) if table is not spared]
        stacks: list[tuple[list[Any], int, int]] = [  # a list, its oldest entry's index, and how many to keep
            *((steps, 0, 0) for table in others for steps in (table.undone, table.done)),
            (self.removed, -1, spared in self.removed),
            (spared.done, 0, 1),
        ]
        for stack, oldest, least in stacks:
            while len(stack) > least and self.history_bytes > MOST_HISTORY_BYTES:
                del stack[oldest]
                on_free()

    def _check_count(self) -> None:
        if len(self.own) >= MOST_TABLES:
            raise InputError("too_many_tables", limit=MOST_TABLES)

    def _check_bytes(self, new: OpenTable, replaced: OpenTable | None = None) -> None:
        """One table is always let in, however large it is."""
        others = [table for table in self.own if table is not replaced]
        if _bytes_of(others) > memory.HEAVY_BYTES and _bytes_of([*others, new]) > MOST_TABLE_BYTES:
            raise InputError("tables_too_heavy", limit=MOST_TABLE_BYTES // 2**20)


def name_of(table: OpenTable, t: Translator) -> str:
    """Returns a table's name. An example that is named after its method or loss drops that if they change."""
    if table.origin == SITE_LESSON:
        return t("shelf.site_lesson", target=short_name(table.project.target))
    if table.origin not in EXAMPLES:
        return table.name
    now, first = table.project.settings, example(table.origin).settings
    plain = f"example.{table.origin}.table"
    is_other = (now.method, now.loss) != (first.method, first.loss)
    return t(plain if is_other and plain in catalogue("en") else f"example.{table.origin}.name")


def _edited_name(table: OpenTable, t: Translator) -> str:
    plain = f"example.{table.origin}.table"
    return t("shelf.edited", name=t(plain) if plain in catalogue("en") else name_of(table, t))


def _bytes_of(tables: Iterable[OpenTable]) -> int:
    return sum(memory.together(table.sizes for table in tables).values())
