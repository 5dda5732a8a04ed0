"""Tables, made column by column."""

from collections.abc import Sequence
from typing import Literal

from gbdt_app.lesson.blocks import Answer, Cell, Grid, GridRow
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.step import FigureColumn, Picture
from gbdt_engine._inspect import Indices, Mask

GridColumn = tuple[str, Sequence[Cell]]
FEATURES_ON_SCREEN = 3


def figure_column(header: str | None, figures: Sequence[Figure], *, result: bool = False) -> GridColumn:
    """Returns a column, headed by default with the figures' symbol. One ≈ there stands for every cell."""
    cells, header = [each.shown for each in figures], header or figures[0].symbol
    marked = header if all(cell.exact for cell in cells) else f"{header} ≈"
    return marked, [Answer((cell,)) for cell in cells] if result else cells


def row_grid(
    lesson: Lesson,
    rows: Indices,
    columns: Sequence[GridColumn],
    used: Mask | None = None,
    worse: Mask | None = None,
) -> Grid:
    t, held_out = lesson.t, lesson.trace.held_out
    used = ~held_out if used is None else used
    columns = [row_column(lesson, rows), *columns]
    if not used[rows].all():
        marks = [
            "" if used[row] else t("grid.held_out" if held_out[row] else "grid.not_drawn") for row in rows
        ]
        columns.append(("", marks))
    if worse is not None and worse[rows].any():
        columns.append(("", [t("grid.worse") if worse[row] else "" for row in rows]))

    def state(row: int) -> Literal["plain", "followed", "unused"]:
        return "followed" if row == lesson.rows.followed else "plain" if used[row] else "unused"

    grid = column_grid(columns)
    body = [
        GridRow(line.cells, state(row), worse is not None and bool(worse[row]), lesson.rows.id(row))
        for line, row in zip(grid.rows, rows, strict=True)
    ]
    is_partial = len(rows) < lesson.rows.count
    caption = t("grid.some_rows", shown=len(rows), count=lesson.rows.count) if is_partial else ""
    return Grid(grid.headers, body, caption)


def feature_columns(lesson: Lesson, rows: Indices, most: int | None = None) -> list[GridColumn]:
    rules, count = lesson.rules, len(lesson.data.features)
    columns: list[GridColumn] = [
        (rules.column_name(c), [rules.cell_text(c, value) for value in lesson.data.values[c, rows]])
        for c in range(min(count, most or count))
    ]
    return columns + ([("…", ["…"] * len(rows))] if len(columns) < count else [])


def row_column(lesson: Lesson, rows: Indices) -> GridColumn:
    return lesson.t("word.row"), [lesson.rows.id(row) for row in rows]


def target_column(lesson: Lesson, rows: Indices) -> GridColumn:
    return lesson.target.name, [lesson.target.cell(row) for row in rows]


def column_grid(columns: Sequence[GridColumn], text_columns: tuple[int, ...] = ()) -> Grid:
    rows = [GridRow(cells) for cells in zip(*(cells for _, cells in columns), strict=True)]
    return Grid([header for header, _ in columns], rows, text_columns=text_columns)


def worked_column(lesson: Lesson, column: FigureColumn, rows: Indices) -> GridColumn:
    figures = [column.figure(lesson.figures.row(row)) for row in rows]
    is_of_a_class = lesson.target.owners and column.kind != "weight"
    owner = f"({lesson.target.owners[column.output]})" if is_of_a_class else ""
    return figure_column(figures[0].symbol + owner, figures)


def picture_columns(lesson: Lesson, picture: Picture, rows: Indices) -> list[GridColumn]:
    """Returns the figures in the stage's table. A column that follows its older self is called new."""
    columns = []
    for before, column in zip([None, *picture.columns], picture.columns, strict=False):
        header, cells = worked_column(lesson, column, rows)
        is_renewed = before == column._replace(done=column.done - 1)
        columns.append((lesson.t("player.renewed", name=header) if is_renewed else header, cells))
    return columns


def predicted_columns(lesson: Lesson, done: int, k: int) -> list[FigureColumn]:
    """Returns the score's column, and the prediction's if the loss has a link function."""
    kinds = ["score", "prediction"] if lesson.formulas.has_link else ["score"]
    return [FigureColumn(kind, done, k) for kind in kinds]
