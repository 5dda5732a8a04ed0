"""The table and the tree that a question is about, with nothing that answers it."""

from itertools import accumulate

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block, Grid, Tagged
from gbdt_app.lesson.diagrams import TreeDrawing
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import route

_WITH_TREE = ("output", "update", "error", "weight")
_CHARACTERS_ACROSS = 50
_MOST_LEAVES = 4


def scenery(lesson: Lesson, kind: str, where: Place | str, row: int | None) -> list[Block]:
    """The row that is asked about is marked in both."""
    if kind == "prediction":  # which draws its own row and trees
        return []
    if not isinstance(where, Place) or kind not in _WITH_TREE:
        return [_table(lesson, row, [])]
    cells, tree = None if row is None else lesson.data.values[:, [row]], lesson.replay(where).tree
    leaf = 0 if cells is None else int(route(tree.splits, cells)[0])
    drawing = TreeDrawing(lesson, where, "bare", focus=leaf, most_across=_MOST_LEAVES, lit_row=cells)
    return [_table(lesson, row, [split.question.column for split, _ in tree.rule(leaf)]), drawing.diagram()]


def _table(lesson: Lesson, row: int | None, asked: list[int]) -> Grid:
    rows = lesson.rows.on_show(example=row)
    features = grids.feature_columns(lesson, rows)
    target = grids.target_column(lesson, rows)
    wanted = list(dict.fromkeys([*asked, *range(len(features))]))
    widths = accumulate(map(_width, [target, *(features[column] for column in wanted)]))
    shown = sorted(wanted[: max(1, sum(width <= _CHARACTERS_ACROSS for width in widths) - 1)])
    more = [("…", ["…"] * len(rows))] * (len(shown) < len(features))
    return grids.row_grid(lesson, rows, [*(features[column] for column in shown), *more, target], marked=row)


def _width(column: grids.Column) -> int:
    header, cells = column
    return 2 + max(
        len(each.text) + 3 if isinstance(each, Tagged) else len(str(each)) for each in (header, *cells)
    )
