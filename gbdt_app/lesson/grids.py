"""Tables, made column by column."""

from collections.abc import Sequence
from typing import Literal

from gbdt_app.lesson.blocks import Answer, Cell, Grid, GridRow
from gbdt_app.lesson.expressions import Figure
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import Indices, Mask, leaf_letters

Column = tuple[str, Sequence[Cell]]
FEATURES_ON_SCREEN = 3


def figure_column(header: str | None, figures: Sequence[Figure], *, result: bool = False) -> Column:
    """Without a header it takes the figures' symbol. One ≈ in the header stands for the whole column."""
    cells, header = [each.shown for each in figures], header or figures[0].symbol
    marked = header if all(cell.exact for cell in cells) else f"{header} ≈"
    return marked, [Answer((cell,)) for cell in cells] if result else cells


def row_grid(
    lesson: Lesson,
    rows: Indices,
    columns: Sequence[Column],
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

    body = [
        GridRow(
            [cells[place] for _, cells in columns],
            state(row),
            worse is not None and bool(worse[row]),
            lesson.rows.id(row),
        )
        for place, row in enumerate(rows)
    ]
    is_partial = len(rows) < lesson.rows.count
    caption = t("grid.some_rows", shown=len(rows), count=lesson.rows.count) if is_partial else ""
    return Grid([header for header, _ in columns], body, caption)


def feature_columns(lesson: Lesson, rows: Indices, most: int | None = None) -> list[Column]:
    count = len(lesson.data.features)
    columns: list[Column] = [
        (
            lesson.rules.column_name(c),
            [lesson.rules.cell_text(c, value) for value in lesson.data.values[c, rows]],
        )
        for c in range(min(count, most or count))
    ]
    return columns + ([("…", ["…"] * len(rows))] if len(columns) < count else [])


def row_column(lesson: Lesson, rows: Indices) -> Column:
    return lesson.t("word.row"), [lesson.rows.id(row) for row in rows]


def target_column(lesson: Lesson, rows: Indices) -> Column:
    return lesson.target.name, [lesson.target.cell(row) for row in rows]


def leaves_grid(lesson: Lesson, place: Place) -> Grid:
    """Every leaf of the finished tree: its rule, its sums, its output, and why it was not split."""
    t, replay = lesson.t, lesson.replay(place)
    letters = leaf_letters(replay.tree)
    leaves = [lesson.node(place, leaf) for leaf in letters]
    columns = [
        (t("word.leaf"), list(letters.values())),
        (t("grid.rule"), [lesson.rules.rule_text(replay.tree, leaf) for leaf in letters]),
        figure_column(t("grid.rows"), [leaf.size for leaf in leaves]),
        *(figure_column(None, terms) for terms in zip(*map(lesson.formulas.leaf_terms, leaves), strict=True)),
        figure_column(None, [leaf.output for leaf in leaves]),
        (t("grid.why_not_split"), [t(f"stop.{replay.stop_reason(leaf)}") for leaf in letters]),
    ]
    return column_grid(columns, text_columns=(1, len(columns) - 1))


def column_grid(columns: Sequence[Column], text_columns: tuple[int, ...] = ()) -> Grid:
    rows = [GridRow(cells) for cells in zip(*(cells for _, cells in columns), strict=True)]
    return Grid([header for header, _ in columns], rows, text_columns=text_columns)
