"""The tables beside the steps. Each takes the rows to show, so that a page can leaf through them all."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from gbdt_app.lesson.arithmetic import curvature_name, leaf_totals
from gbdt_app.lesson.blocks import Grid, GridRow, Result, Tagged
from gbdt_app.lesson.figures import Figure, given
from gbdt_app.lesson.lesson import Lesson, leaf_letters
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import Indices, Mask, TreeReplay

Column = tuple[str, Sequence[str | Tagged]]
FEATURES_ON_SCREEN = 3


def figure_column(
    header: str, figures: Sequence[Figure], *, result: bool = False, term: bool = False
) -> Column:
    """One ≈ in the header stands for the whole column."""
    cells = [each.term if term else each for each in figures]
    marked = header if all(each.exact for each in figures) else f"{header} ≈"
    return marked, [Result(cell) for cell in cells] if result else cells


def row_grid(
    lesson: Lesson,
    rows: Indices,
    columns: Sequence[Column],
    used: Mask | None = None,
    worse: Mask | None = None,
) -> Grid:
    t, held_out = lesson.t, lesson.trace.held_out
    used = ~held_out if used is None else used
    columns = [(t("word.row"), [lesson.row_name(row) for row in rows]), *columns]
    if not used[rows].all():
        marks = [
            "" if used[row] else t("grid.held_out" if held_out[row] else "grid.not_drawn") for row in rows
        ]
        columns.append(("", marks))
    if worse is not None and worse[rows].any():
        columns.append(("", [Result(t("grid.worse")) if worse[row] else "" for row in rows]))

    def state(row: int) -> Literal["plain", "followed", "unused"]:
        return "followed" if row == lesson.followed else "plain" if used[row] else "unused"

    body = [
        GridRow([cells[place] for _, cells in columns], state(row), worse is not None and bool(worse[row]))
        for place, row in enumerate(rows)
    ]
    is_partial = len(rows) < lesson.row_count
    caption = t("grid.some_rows", shown=len(rows), count=lesson.row_count) if is_partial else ""
    return Grid([header for header, _ in columns], body, caption)


def feature_columns(lesson: Lesson, rows: Indices, most: int | None = None) -> list[Column]:
    count = len(lesson.data.features)
    columns: list[Column] = [
        (lesson.column_name(c), [lesson.cell_text(c, value) for value in lesson.data.values[c, rows]])
        for c in range(min(count, most or count))
    ]
    return columns + ([("…", ["…"] * len(rows))] if len(columns) < count else [])


def target_column(lesson: Lesson, rows: Indices) -> Column:
    return lesson.target, [lesson.row_target(row) for row in rows]


def start_grid(lesson: Lesson, place: Place, rows: Indices, most_features: int | None = None) -> Grid:
    columns = [*feature_columns(lesson, rows, most_features), target_column(lesson, rows)]
    if lesson.classes:
        guess = lesson.trace.classify(lesson.trace.scores[0])[0]
        marks = [Result("✓" if lesson.class_of_row[row] == guess else "✗") for row in rows]
        columns.append((lesson.t("grid.right"), marks))
    return row_grid(lesson, rows, columns)


def residual_grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    t, replay = lesson.t, lesson.replay(place)
    columns = [target_column(lesson, rows)]
    if lesson.classes:
        columns.append(("y", [given(y) for y in lesson.data.observed[rows, place.output]]))
    predicted = [lesson.prediction(p) for p in replay.predictions[rows]]
    columns.append(figure_column("p" if lesson.classes else "F", predicted))
    residuals = [lesson.residual(r) for r in replay.residuals[rows]]
    columns.append(figure_column(t("grid.residual"), residuals, result=True))
    return row_grid(lesson, rows, columns, replay.drawn)


def got_worse(lesson: Lesson, round_number: int) -> Mask:
    """Rows whose residual grew. In multiclass, the residual of the row's own class."""
    own = (np.arange(lesson.row_count), lesson.class_of_row if lesson.task == "multiclass" else 0)
    before, after = (np.abs(lesson.trace.residuals(round_number - back)[own]) for back in (1, 0))
    return np.asarray(after > before * (1 + 1e-9) + 1e-14 * np.abs(lesson.data.observed).max())


def update_grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    t, trace, replay, kept = lesson.t, lesson.trace, lesson.replay(place), lesson.figures.kept
    old, new = (trace.scores[place.round - back][rows, place.output] for back in (1, 0))
    leaves, letters = replay.leaves.of_row[rows], leaf_letters(replay.tree)
    header, outputs = figure_column(t("grid.step"), [kept(g) for g in replay.tree.outputs[leaves]], term=True)
    columns = [
        target_column(lesson, rows),
        (t("word.leaf"), [letters[leaf] for leaf in leaves]),
        figure_column(t("grid.old_score"), [kept(score) for score in old]),
        (header, [f"+ {lesson.rate} × {output}" for output in outputs]),
        figure_column(t("grid.new_score"), [kept(score) for score in new], result=True),
    ]
    if lesson.task == "multiclass":
        return row_grid(lesson, rows, columns, replay.drawn)
    if lesson.task == "binary":
        probabilities = [lesson.prediction(p) for p in trace.predictions(place.round)[rows, 0]]
        columns.append(figure_column(t("grid.new_probability"), probabilities, result=True))
    before, after = (
        [lesson.residual(r) for r in trace.residuals(place.round - back)[rows, 0]] for back in (1, 0)
    )
    columns += [
        figure_column(t("grid.old_residual"), before),
        figure_column(t("grid.new_residual"), after, result=True),
    ]
    return row_grid(lesson, rows, columns, replay.drawn, got_worse(lesson, place.round))


def softmax_grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    scores, predicted = lesson.trace.scores[place.round][rows], lesson.trace.predictions(place.round)[rows]
    columns = [target_column(lesson, rows)]
    for k, tag in enumerate(lesson.classes):
        columns.append(
            figure_column(f"F({tag.text})", [lesson.figures.kept(score) for score in scores[:, k]])
        )
    for k, tag in enumerate(lesson.classes):
        columns.append(
            figure_column(f"p({tag.text})", [lesson.prediction(p) for p in predicted[:, k]], result=True)
        )
    return row_grid(lesson, rows, columns, worse=got_worse(lesson, place.round))


ROW_GRIDS: dict[str, Callable[[Lesson, Place, Indices], Grid]] = {
    "start": start_grid,
    "residuals": residual_grid,
    "update": update_grid,
    "softmax": softmax_grid,
}


def leaves_grid(lesson: Lesson, replay: TreeReplay) -> Grid:
    """Every leaf of the finished tree: its rule, its sums, its output, and why it was not split."""
    t, letters = lesson.t, leaf_letters(replay.tree)
    totals = [leaf_totals(lesson, replay, leaf) for leaf in letters]
    columns = [
        (t("word.leaf"), list(letters.values())),
        (t("grid.rule"), [lesson.rule_text(replay.tree, leaf) for leaf in letters]),
        (t("grid.rows"), [str(len(replay.rows(leaf))) for leaf in letters]),
        figure_column("Σr", [top for top, _ in totals]),
        figure_column(curvature_name(lesson), [bottom for _, bottom in totals]),
        figure_column("γ", [lesson.figures.kept(replay.tree.outputs[leaf]) for leaf in letters]),
        (t("grid.why_not_split"), [t(f"stop.{replay.stop_reason(leaf)}") for leaf in letters]),
    ]
    return column_grid(columns, text_columns=(1, 6))


def column_grid(columns: Sequence[Column], text_columns: tuple[int, ...] = (), caption: str = "") -> Grid:
    rows = [GridRow(cells) for cells in zip(*(cells for _, cells in columns), strict=True)]
    return Grid([header for header, _ in columns], rows, caption, text_columns)
