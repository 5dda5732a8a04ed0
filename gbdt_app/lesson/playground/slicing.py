"""A picture of two columns is a slice of the model: which columns, and where to hold the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gbdt_app.lesson.numbers import given
from gbdt_app.lesson.playground.plane import Plane
from gbdt_app.locales import Translator
from gbdt_app.project import Cell, Project
from gbdt_app.tables.values import values_of
from gbdt_engine._inspect import Floats, Trace

_ROWS_TRIED, _ROWS_JUDGED = 24, 300


def best_columns(trace: Trace) -> list[int]:
    """Finely spread numbers make the best axes, and the columns that the model leans on show the most."""
    data, gains = trace.data, trace.importances()

    def is_coarse(column: int) -> bool:
        return data.features[column].kind == "category" or len(set(data.values[column, :200])) < 4

    return sorted(sorted(range(len(gains)), key=lambda column: (is_coarse(column), -gains[column]))[:2])


def held_cells(project: Project, trace: Trace, columns: Sequence[int]) -> dict[str, Cell]:
    """Predict's row, with the cells that nobody chose taken from the row whose slice is truest to the dots.

    Typical values can hide a whole class: no Chinstrap penguin lives on the commonest island.
    """
    data = trace.data
    if len(columns) == len(data.features):
        return project.new_cells()
    rows = np.unique(np.linspace(0, len(data.observed) - 1, _ROWS_JUDGED).astype(np.intp))
    chosen = {name: cell for name, cell in project.new_cells().items() if name in dict(project.new_row)}
    tried = data.row_numbers[rows[:: max(1, len(rows) // _ROWS_TRIED)]] - 1
    options = [project.new_cells(), *(_cells_of(project, row) | chosen for row in tried)]
    held = np.hstack([replace(project, new_row=tuple(each.items())).new_values(data) for each in options])
    sliced = _sliced_scores(trace, data.values[:, rows], columns, held)
    misses = np.abs(
        trace.probabilities(sliced) - np.tile(trace.probabilities(trace.scores[-1][rows]), (len(options), 1))
    )
    return options[int(misses.reshape(len(options), -1).sum(axis=1).argmin())]


def _cells_of(project: Project, row: int) -> dict[str, Cell]:
    cells = {name: values_of(project.table.frame[name].iloc[[row]])[0] for name in project.features}
    return {name: cell.isoformat() if hasattr(cell, "isoformat") else cell for name, cell in cells.items()}


def _sliced_scores(trace: Trace, rows: Floats, columns: Sequence[int], held: Floats) -> Floats:
    """Of all the rows, with their other columns replaced by each row of `held` in turn."""
    values = np.repeat(held, rows.shape[1], axis=1)
    values[list(columns)] = np.tile(rows[list(columns)], held.shape[1])
    return trace.ensemble.final_scores(values)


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
        pictured = _sliced_scores(trace, trace.data.values[:, rows], plane.columns, plane.held)
        if count := int((trace.classify(pictured) != trace.classify(trace.scores[-1][rows])).sum()):
            said.append(t("playground.off_slice", count=count))
    return t.sentences(said)
