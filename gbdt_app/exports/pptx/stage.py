"""One step laid out like the stage: table and chart on the left, tree and working on the right."""

from collections.abc import Sequence

from pptx.enum.shapes import MSO_SHAPE

from gbdt_app.exports.pptx.charts import chart_piece
from gbdt_app.exports.pptx.flow import stacked
from gbdt_app.exports.pptx.geometry import GAP, Area, Piece, Shapes
from gbdt_app.exports.pptx.panes import Panes
from gbdt_app.exports.pptx.prose import Prose, line_of
from gbdt_app.exports.pptx.tables import least_width, table_piece
from gbdt_app.exports.pptx.text import fill_shape, height_of
from gbdt_app.exports.pptx.theme import PANEL, SMALLEST
from gbdt_app.exports.pptx.trees import diagram_piece
from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.moment import Pane
from gbdt_app.locales import Translator

_LEFT, _WIDE_LEFT = 410, 480
_LOWEST_CHART, _TALLEST_WORKING = 150, 135
_MOST_ROWS, _FEW_ROWS, _MOST_FEATURES = 14, 6, 6
_PADDING = (12, 8)


def draw_stage(shapes: Shapes, area: Area, panes: Panes, stress: Pane, blocks: Sequence[Block]) -> None:
    """A tree that the step is about takes the whole width before any of it is folded away."""
    t, diagram = panes.lesson.t, panes.tree()

    def tree_in(side: Area) -> tuple[Piece | None, list[Piece]]:
        working = _working(blocks, t, side.width)
        room = side.below(stacked(working).height).height
        return diagram and diagram_piece(diagram, t, side.width, room), working

    needed = least_width(panes.table(_MOST_ROWS, []), SMALLEST) + 1
    left, right = area.beside(min(max(needed, _LEFT if diagram else _WIDE_LEFT), area.width * 0.62))
    tree, working = tree_in(right)
    if stress == "tree" and diagram and (tree is None or tree.is_cut):
        wide, under = tree_in(area)
        if wide:
            return stacked([wide._replace(stretches=True), *under]).draw(shapes, area)
    chart = chart_piece(*panes.chart())._replace(height=_LOWEST_CHART)
    if tree is None:
        stacked(_table(panes, left, (16, SMALLEST))).draw(shapes, left)
        return stacked([chart, *working]).draw(shapes, right)
    stacked([*_table(panes, left.below(chart.height), (SMALLEST,)), chart]).draw(shapes, left)
    stacked([tree._replace(stretches=True), *working]).draw(shapes, right)


def _table(panes: Panes, area: Area, sizes: Sequence[int]) -> list[Piece]:
    """With as many of the table's own columns as fit, first the one that is asked about."""
    lesson, asked = panes.lesson, panes.picture.asked
    count = min(len(lesson.data.features), _MOST_FEATURES)
    wanted = sorted({*range(count), asked or 0}, key=lambda column: (column != asked, column))
    most_rows = min(_MOST_ROWS, lesson.rows.count)
    for size in sizes:
        features = list(wanted)
        while features and least_width(panes.table(most_rows, sorted(features)), size) > area.width:
            features.pop()
        if features == wanted:
            break
    features.sort()
    lit = 1 + features.index(asked) if asked in features else None
    for rows in range(most_rows, min(most_rows, _FEW_ROWS - 2) - 1, -1):
        table = table_piece(panes.table(rows, features), lesson.t, area.width, area.height, size, lit)
        if table and not table.is_cut:
            break
    return [table] if table else []


def _working(blocks: Sequence[Block], t: Translator, width: float) -> list[Piece]:
    """The notes hold all of it, so the panel can stop where it is full."""
    words = [block for block in blocks if isinstance(block, Prose)]
    more = [line_of(Text(t("deck.see_notes"), "caption"), SMALLEST)]
    choices = [[line_of(block, size) for block in words] for size in (18, 16, SMALLEST)]
    choices += [choices[-1][:count] + more for count in reversed(range(len(words)))]
    inner = width - 2 * _PADDING[0] - GAP / 2
    lines = next(each for each in choices if height_of(each, inner) <= _TALLEST_WORKING)

    def draw(shapes: Shapes, area: Area) -> None:
        panel = shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *area.lengths)
        panel.adjustments[0] = 6 / area.height
        PANEL.fill(panel.fill)
        panel.line.fill.background()
        fill_shape(panel, lines, (_PADDING[0], _PADDING[1] - 2))

    return [Piece(height_of(lines, inner) + 2 * _PADDING[1], draw)] if lines else []
