"""Adds a point to a pattern, or removes one, while the same points stay held out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gbdt_app.project import Project
from gbdt_app.tables.table import Table
from gbdt_engine._inspect import Floats, Mask, begin


def points_of(project: Project) -> Floats:
    """Returns a pattern's table, which holds only numbers, as rows × columns."""
    return np.column_stack([*project.table.values.values()])


def with_point(project: Project, point: Sequence[float]) -> Project:
    """`point` has a number for each column. It becomes a training row, so that the model answers it."""
    rows = np.vstack([points_of(project), np.round(point, 2) + 0.0])
    return _arranged(project, rows, np.append(_held_out(project), False))


def without_point(project: Project, point: Sequence[float]) -> Project:
    rows = points_of(project)
    found = np.flatnonzero((rows == np.round(point, 2)).all(axis=1))[-1:]
    return _arranged(project, np.delete(rows, found, axis=0), np.delete(_held_out(project), found))


def _held_out(project: Project) -> Mask:
    return begin(project.dataset(), project.settings)[1]


def _with_rows(project: Project, rows: Floats) -> Project:
    return replace(project, table=Table.of(dict(zip(project.table.names, rows.T, strict=True))))


def _arranged(project: Project, rows: Floats, was_held_out: Mask) -> Project:
    """Training holds rows out by their places, so rows of one class swap places until the same ones are.

    When a class's share comes to one row more or fewer, its earliest row that is free to do so changes sides.
    """
    changed = _with_rows(project, rows)
    held_out, classes = _held_out(changed), changed.dataset().class_of_row
    order = np.arange(len(rows))
    for group in np.unique(classes):
        places = np.flatnonzero(classes == group)
        wanted = np.zeros(len(rows), np.bool_)
        wanted[places[np.argsort(~was_held_out[places], kind="stable")][: held_out[places].sum()]] = True
        leaving, coming = (places[(held_out & ~wanted)[places]], places[(wanted & ~held_out)[places]])
        order[leaving], order[coming] = coming, leaving
    return _with_rows(project, rows[order])
