"""A picture of two columns is a slice of the model: which columns, and where to hold the others."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice

import numpy as np

from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.playground.answers import answers, apart
from gbdt_app.lesson.playground.plane import Plane
from gbdt_app.locales import Translator
from gbdt_app.project import Cell, Project
from gbdt_app.tables.values import values_of
from gbdt_engine._inspect import Floats, Trace

_TRIES, _ROWS_JUDGED, _ROUNDS_JUDGED = 80, 150, 40


def best_columns(trace: Trace) -> list[int]:
    """Finely spread numbers make the best axes, and the columns that the model leans on show the most."""
    data, gains = trace.data, trace.importances()

    def is_coarse(column: int) -> bool:
        return data.features[column].kind == "category" or len(set(data.values[column, :200])) < 4

    return sorted(sorted(range(len(gains)), key=lambda column: (is_coarse(column), -gains[column]))[:2])


def held_cells(project: Project, trace: Trace, columns: Sequence[int]) -> dict[str, Cell]:
    """Predict's row, with any cell that nobody chose set so that the slice is as true to the dots as can be.

    Typical values can hide a whole class: no Chinstrap penguin lives on the commonest island.
    """
    data, cells = trace.data, project.new_cells()
    chosen = dict(project.new_row)
    free = [column for column, name in enumerate(cells) if column not in columns and name not in chosen]
    if not free:
        return cells
    # The first try is the typical row. The others take each free cell from some row of the table.
    sources = np.random.RandomState(0).randint(0, len(data.observed), (len(free), _TRIES))
    tries = np.repeat(project.new_values(data), _TRIES + 1, axis=1)
    tries[free, 1:] = np.take_along_axis(data.values[free], sources, axis=1)
    rows = np.unique(np.linspace(0, len(data.observed) - 1, _ROWS_JUDGED).astype(np.intp))
    staged = trace.ensemble.staged_scores(_sliced(data.values[:, rows], columns, tries))
    misses = np.zeros(_TRIES + 1)
    for sliced, own in islice(zip(staged, trace.scores, strict=True), _ROUNDS_JUDGED):
        pictured = answers(trace, sliced).reshape(_TRIES + 1, -1)
        misses += apart(data, pictured, answers(trace, own[rows])).sum(axis=1)
    if best := int(misses.argmin()):
        for column, row in zip(free, data.row_numbers[sources[:, best - 1]] - 1, strict=True):
            [cell] = values_of(project.table.frame[name := project.features[column]].iloc[[row]])
            cells[name] = cell.isoformat() if isinstance(cell, datetime) else cell
    return cells


def _sliced(rows: Floats, columns: Sequence[int], held: Floats) -> Floats:
    """All the rows, with their other columns replaced by each row of `held` in turn."""
    values = np.repeat(held, rows.shape[1], axis=1)
    values[list(columns)] = np.tile(rows[list(columns)], held.shape[1])
    return values


def caveats(trace: Trace, plane: Plane, held: dict[str, Cell], t: Translator) -> str:
    """What the picture leaves out. `held` has the columns that are not in it."""
    rows, said = plane.dots().rows, []
    if len(rows) < len(trace.held_out):
        said.append(t("playground.some_rows", shown=len(rows), count=len(trace.held_out)))
    if held:
        stated = [
            f"{name} = {t('blank') if cell is None else cell if isinstance(cell, str) else given(cell)}"
            for name, cell in held.items()
        ]
        said.append(t("playground.held", values=stated))
    if held and trace.data.classes and len(rows):
        pictured = trace.ensemble.final_scores(_sliced(trace.data.values[:, rows], plane.columns, plane.held))
        if count := int((trace.classify(pictured) != trace.classify(trace.scores[-1][rows])).sum()):
            said.append(t("playground.off_slice", count=count))
    return t.sentences(said)
