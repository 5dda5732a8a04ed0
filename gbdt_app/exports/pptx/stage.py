"""One step laid out like the stage: table and chart on the left, tree and working on the right."""

from collections.abc import Sequence
from functools import cache

from gbdt_app.exports.pptx.charts import chart_piece
from gbdt_app.exports.pptx.flow import stacked
from gbdt_app.exports.pptx.geometry import GAP, Area, Piece, Shapes
from gbdt_app.exports.pptx.panes import Panes
from gbdt_app.exports.pptx.prose import Prose, line_of
from gbdt_app.exports.pptx.shapes import add_box
from gbdt_app.exports.pptx.sideways import key_lines, sideways_piece
from gbdt_app.exports.pptx.tables import least_width, table_piece
from gbdt_app.exports.pptx.text import LEADING, height_of, paragraphs, text_piece
from gbdt_app.exports.pptx.theme import PANEL, SMALLEST
from gbdt_app.exports.pptx.trees import diagram_piece
from gbdt_app.lesson.blocks import Block, Diagram, Formula, Text
from gbdt_app.lesson.step import Pane
from gbdt_app.locales import Translator

_LEFT, _WIDE_LEFT, _WIDEST_LEFT = 410, 480, 560
_LOWEST_CHART, _TALLEST_WORKING = 175, 135
_MOST_ROWS, _FEW_ROWS, _MOST_FEATURES = 14, 6, 6
_PADDING = (12, 8)
_WIDE_WORKING, _NARROW_WORKINGS = 290, (250, 200)  # widths beside a tree
_KEY_ALONE = 110  # the width that is left where the working has to go to the notes


def draw_stage(shapes: Shapes, area: Area, panes: Panes, emphasis: Pane, blocks: Sequence[Block]) -> None:
    """Draws the panes. A tree that the step is about takes the whole width rather than be folded."""
    t, diagram = panes.lesson.t, panes.tree()
    is_about_tree = emphasis == "tree"
    is_sideways = diagram is not None and diagram.sideways is not None
    if (
        diagram
        and is_sideways
        and is_about_tree
        and _draw_beside(shapes, area, diagram, t, blocks, _WIDE_WORKING)
    ):
        return

    @cache
    def tree_in(side: Area) -> tuple[Piece | None, list[Piece]]:
        working = _working(blocks, t, side.width)
        room = side.below(stacked(working).height).height
        return diagram_piece(diagram, t, side.width, room) if diagram else None, working

    for features in ([] if panes.picture.asked is None else [panes.picture.asked], []):
        needed = least_width(panes.table(_MOST_ROWS, features), SMALLEST) + 1
        left, right = area.beside(min(max(needed, _LEFT if diagram else _WIDE_LEFT), _WIDEST_LEFT))
        tree, working = tree_in(right)
        if tree and not tree.is_cut:
            break
    if diagram and is_about_tree and (tree is None or tree.is_cut):
        wide, below = tree_in(area)
        if (wide is None or wide.is_cut) and any(
            _draw_beside(shapes, area, diagram, t, blocks, width) for width in _NARROW_WORKINGS
        ):
            return
        if wide:
            stacked([wide, *below]).draw(shapes, area)
            return
        if is_sideways and _draw_beside(
            shapes, area, diagram, t, [Text(t("deck.see_notes"), "caption")], _KEY_ALONE
        ):
            return
    chart = chart_piece(*panes.chart())._replace(height=_LOWEST_CHART)
    stacked([tree or chart, *working]).draw(shapes, right)
    table, is_whole = _table(panes, left.below(chart.height), (SMALLEST,))
    # A table that can be worked by hand is worth more than a chart that the step is not about.
    if tree and (is_whole or emphasis == "chart" or panes.lesson.rows.count > _MOST_ROWS):
        stacked([*table, chart]).draw(shapes, left)
    else:
        table, _ = _table(panes, left, (18, 16, SMALLEST))
        stacked([each._replace(stretches=True) for each in table]).draw(shapes, left)


def _draw_beside(
    shapes: Shapes, area: Area, diagram: Diagram, t: Translator, blocks: Sequence[Block], width: float
) -> bool:
    """Draws the tree at full height, with the working beside it. Returns False if it does not fit."""
    left, right = area.beside(area.width - 2 * GAP - width)
    if diagram.sideways:
        tree = sideways_piece(diagram.sideways, left.width, left.height, may_clip=width == _KEY_ALONE)
    else:
        tree = diagram_piece(diagram, t, left.width, left.height)
    if tree is None or (tree.is_cut and not diagram.sideways):
        return False
    tree.draw(shapes, left)
    key = text_piece(key_lines(diagram.sideways, t, width) if diagram.sideways else [], width)
    key.draw(shapes, right)
    room = right.below(key.height)
    stacked(_working(blocks, t, width, room.height - 2 * _PADDING[1])).draw(shapes, room)
    return True


def _table(panes: Panes, area: Area, sizes: Sequence[int]) -> tuple[list[Piece], bool]:
    """Returns the table, and whether it has every row. The feature being asked about is dropped last."""
    lesson, asked = panes.lesson, panes.picture.asked
    count = min(len(lesson.data.features), _MOST_FEATURES)
    wanted = sorted({*range(count), asked or 0}, key=lambda column: (column != asked, column))
    most_rows = min(_MOST_ROWS, lesson.rows.count)
    for size in sizes:
        features = list(wanted)
        while features and least_width(panes.table(most_rows, sorted(features)), size) > area.width:
            features.pop()
        if features == wanted and (most_rows + 3) * (size * LEADING + 4) <= area.height:
            break
    features.sort()
    shaded = 1 + features.index(asked) if asked in features else None
    for rows in range(most_rows, min(most_rows, _FEW_ROWS - 2) - 1, -1):
        table = table_piece(panes.table(rows, features), lesson.t, area.width, area.height, size, shaded)
        if table and not table.is_cut:
            break
    return [table] if table else [], rows == lesson.rows.count


def _working(
    blocks: Sequence[Block], t: Translator, width: float, tallest: float = _TALLEST_WORKING
) -> list[Piece]:
    """Returns the panel of working. A full one keeps only its first formulas, as the notes hold all."""
    words = [block for block in blocks if isinstance(block, Prose)]
    more = [line_of(Text(t("deck.see_notes"), "caption"), SMALLEST)]
    sizes = (18, 16, SMALLEST) if width >= _WIDE_WORKING else (SMALLEST,)
    choices = [[line_of(block, size) for block in words] for size in sizes]
    formulas = [line for line, block in zip(choices[-1], words, strict=True) if isinstance(block, Formula)]
    choices += [formulas[:count] + more for count in range(len(formulas), -1, -1)]
    inner = width - 2 * _PADDING[0] - GAP / 2
    lines = next(each for each in choices if height_of(each, inner) <= tallest)

    def draw(shapes: Shapes, area: Area) -> None:
        add_box(shapes, area, paragraphs(lines), (_PADDING[0], _PADDING[1] - 2), PANEL)

    return [Piece(height_of(lines, inner) + 2 * _PADDING[1], draw)] if lines else []
