"""Says in words how a project differs from the one before it, such as "Learning rate 0.8 → 0.3"."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gbdt_app.lesson.maths.numbers import given
from gbdt_app.locales import Translator
from gbdt_app.locales.names import short_name, short_names
from gbdt_app.project import Cell, Project
from gbdt_app.tables import Table
from gbdt_app.tables.cells import as_text, excerpt
from gbdt_app.tables.values import ValueArray, array_of, cells_of, is_blank
from gbdt_engine._inspect import CHOICES, DEFAULTS, RANGES, Indices, Mask, applies, label_text

_MOST_CAUSES = 3


def cause_text(before: Project, now: Project, t: Translator) -> str:
    causes = [*_columns(before, now, t), *_rows(before.table, now.table, t), *_settings(before, now, t)]
    causes += [*_forced_splits(before, now, t), *_new_row(before, now, t)]
    if len(causes) > _MOST_CAUSES:
        causes[_MOST_CAUSES - 1 :] = [t("cause.more", count=len(causes) - _MOST_CAUSES + 1)]
    return t("cause.all", causes=t("rule.and").join(causes or [t("cause.other")]))


def earlier_rows(before: Table, now: Table) -> Indices | None:
    """Returns where each row was before, with −1 for a new row, or None if that cannot be told."""
    rows, added = np.arange(len(now)), len(now) - len(before)
    if not added:
        return rows
    shared = min(len(before), len(now))
    differs = np.append(_unequal_rows(before, slice(shared), now, slice(shared)), True)
    first = int(differs.argmax())
    if _unequal_rows(
        before, slice(first + max(-added, 0), None), now, slice(first + max(added, 0), None)
    ).any():
        return None
    return np.where(rows < first, rows, np.where(rows < first + added, -1, rows - added))


def _comparable(before: Table, now: Table) -> list[str]:
    return [name for name in now.names if name in before.values and before.kind(name) == now.kind(name)]


def _unequal(before: ValueArray, now: ValueArray) -> Mask:
    return np.asarray((before != now) & ~(is_blank(before) & is_blank(now)))


def _unequal_rows(before: Table, old: slice, now: Table, new: slice) -> Mask:
    differs = np.zeros(len(range(len(now))[new]), np.bool_)
    for name in _comparable(before, now):
        differs |= _unequal(before.values[name][old], now.values[name][new])
    return differs


def _is_a_copy(table: Table, row: int) -> bool:
    unlike = [_unequal(column, column[[row]]) for column in table.values.values()]
    return int(np.count_nonzero(~np.any(unlike, axis=0))) > 1


def _cell_text(cell: ValueArray, t: Translator) -> str:
    return short_name(as_text(cells_of(cell)[0])) or t("blank")


def _rows(before: Table, now: Table, t: Translator) -> Iterator[str]:
    if before is now:
        return
    if added := len(now) - len(before):
        if abs(added) > 1 or (rows := earlier_rows(before, now)) is None:
            yield t("cause.row_count", before=len(before), now=len(now))
        else:
            first = int(np.append(rows != np.arange(len(rows)), True).argmax())
            key = "row_removed" if added < 0 else "row_copied" if _is_a_copy(now, first) else "row_added"
            yield t(f"cause.{key}", row=first + 1)
        return
    changed = {
        name: np.flatnonzero(_unequal(before.values[name], now.values[name]))
        for name in _comparable(before, now)
    }
    if (count := sum(map(len, changed.values()))) > 2:
        yield t("cause.cells", count=count)
        return
    for name, row in ((name, row) for name, rows in changed.items() for row in rows):
        old, new = (_cell_text(table.values[name][[row]], t) for table in (before, now))
        if (
            name in now.known
            and is_blank(now.values[name][[row]])[0]
            and (typed := now.known[name].cells[row])
        ):
            new = t("cause.unread", text=excerpt(typed))
        yield t("cause.cell", row=row + 1, column=short_name(name), before=old, now=new)


def _columns(before: Project, now: Project, t: Translator) -> Iterator[str]:
    old, new = ([*project.features, project.target] for project in (before, now))
    if before.target != now.target:
        yield t("cause.target", before=short_name(before.target), now=short_name(now.target))
    if gone := [name for name in old if name not in new]:
        yield t("cause.columns_gone", columns=short_names(gone))
    if added := [name for name in new if name not in old]:
        yield t("cause.columns_added", columns=short_names(added))
    for name in new:
        if name in old and (kind := now.table.kind(name)) != before.table.kind(name):
            kinds = {"before": t(f"kind.{before.table.kind(name)}"), "now": t(f"kind.{kind}")}
            yield t("cause.kind", column=short_name(name), **kinds)


def _settings(before: Project, now: Project, t: Translator) -> Iterator[str]:
    for name in dict.fromkeys(["method", *DEFAULTS]):
        old, new = getattr(before.settings, name), getattr(now.settings, name)
        if old != new and applies(name, before.settings) and applies(name, now.settings):
            values = {"before": _setting_text(name, old, t), "now": _setting_text(name, new, t)}
            yield t("cause.setting", name=t(f"setting.{name}"), **values)


def _setting_text(name: str, value: Any, t: Translator) -> str:
    if value is None:
        return t(
            "cause.exact" if name == "decimals" else "cause.unset" if name in RANGES else "cause.default"
        )
    if name in CHOICES:
        return t(f"choice.{value}")
    return given(value) if name in RANGES else short_name(label_text(value))


def _forced_splits(before: Project, now: Project, t: Translator) -> Iterator[str]:
    if made := [split for split in now.forced if split not in before.forced]:
        yield t("cause.split_made", column=short_name(made[-1].column), round=made[-1].round)
    elif count := len(before.forced) - len(now.forced):
        yield t("cause.splits_removed", count=count)


def _new_row(before: Project, now: Project, t: Translator) -> Iterator[str]:
    def text(name: str, cell: Cell) -> str:
        return _cell_text(array_of([cell], now.table.kind(name)), t)

    if before.new_row == now.new_row:
        return
    old, comparable = before.new_cells(), _comparable(before.table, now.table)
    for name, cell in now.new_cells().items():
        if name in comparable and old.get(name, cell) != cell:
            yield t(
                "cause.new_cell", column=short_name(name), before=text(name, old[name]), now=text(name, cell)
            )
