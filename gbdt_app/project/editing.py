"""Edits to a project's table that keep its other choices in step."""

from dataclasses import replace

import pandas as pd

from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.tables import Kind, Table, check_size
from gbdt_app.tables.table import DTYPES
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import label_text

_BLANK_ROWS = 6


def with_table(project: Project, table: Table) -> Project:
    """Choices that name something gone are dropped, except forced splits, which are reported instead."""
    edited = replace(
        project,
        table=table,
        left_out=tuple(name for name in project.left_out if name in table.names),
        new_row=tuple((name, cell) for name, cell in project.new_row if name in table.names),
    )
    if project.target not in table.names:
        return edited.with_target(table.names[-1])
    positive = project.settings.positive_class
    if positive is not None and label_text(positive) not in target_labels(edited):
        return edited.with_settings(positive_class=None)
    return edited


def target_labels(project: Project) -> list[str]:
    return [label_text(label) for label in project.table.frame[project.target].dropna().unique()]


def blank_project(settings: Settings, t: Translator) -> Project:
    kinds: dict[str, Kind] = {
        t("blank_table.number"): "number",
        t("blank_table.group"): "category",
        t("blank_table.target"): "category",
    }
    frame = pd.DataFrame({name: _blanks(_BLANK_ROWS, kind) for name, kind in kinds.items()})
    return Project(Table(frame), t("blank_table.target"), settings)


def _blanks(count: int, kind: Kind) -> "pd.Series[float]":
    return pd.Series([None] * count, dtype=DTYPES[kind])


def _unused_name(table: Table, name: str) -> str:
    name = name.strip()
    if not name:
        raise InputError("name_empty")
    if name in table.names:
        raise InputError("repeated_column", column=name)
    return name


def add_column(project: Project, name: str, kind: Kind) -> Project:
    table = project.table
    check_size(len(table), len(table.names) + 1)
    frame = table.frame.copy()
    frame[_unused_name(table, name)] = _blanks(len(table), kind)
    return with_table(project, Table(frame))


def remove_column(project: Project, name: str) -> Project:
    if len(project.table.names) == 1:
        raise InputError("last_column")
    return with_table(project, Table(project.table.frame.drop(columns=name)))


def rename_column(project: Project, old: str, new: str) -> Project:
    new = _unused_name(project.table, new)

    def renamed(name: str) -> str:
        return new if name == old else name

    return replace(
        project,
        table=Table(project.table.frame.rename(columns=renamed)),
        target=renamed(project.target),
        left_out=tuple(map(renamed, project.left_out)),
        forced=tuple(replace(split, column=renamed(split.column)) for split in project.forced),
        new_row=tuple((renamed(name), cell) for name, cell in project.new_row),
    )
