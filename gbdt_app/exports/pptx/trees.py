"""Diagrams as shapes, joined by connectors that follow them when they are moved."""

from typing import Any

from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.text import LEADING, Line, Run, fill_shape, text_piece
from gbdt_app.exports.pptx.theme import ACCENT, PANEL, PAPER, QUIET, RULE, ink_of
from gbdt_app.exports.pptx.tree_layout import PADDING, Placed, boxes_in, extent, folded, lay_out, lines_in
from gbdt_app.lesson.blocks import Box, Diagram
from gbdt_app.locales import Translator

_TOP, _BOTTOM = 0, 2  # a rectangle's connection sites
_CORNER, _SIGN_SIZE, _AROUND_SIGN = 6, 16, 12


def _sign(text: str) -> Line:
    return Line([Run(text)], _SIGN_SIZE, "ctr")


def _extent(item: Box | str) -> Area:
    if isinstance(item, Box):
        return extent(lay_out(item))
    return Area(0, 0, _sign(item).width + _AROUND_SIGN, 2 * _SIGN_SIZE * LEADING)


def diagram_piece(diagram: Diagram, t: Translator, width: float, room: float) -> Piece | None:
    items = list(diagram.items)
    while True:
        is_cut = any(box.kind == "folded" for item in items if isinstance(item, Box) for box in boxes_in(item))
        caption = text_piece([Line([Run(t("deck.folded"), QUIET)], align="ctr")] * is_cut, width)
        extents = [*map(_extent, items)]
        across, height = sum(each.width for each in extents), max(each.height for each in extents)
        is_tall = height + caption.height + PADDING[1] * is_cut > room
        if across <= width and not is_tall:
            break
        smaller = {n: box for n, item in enumerate(items) if isinstance(item, Box) and (box := folded(item, t))}
        if not smaller:
            return None
        largest = max(smaller, key=lambda n: extents[n].height if is_tall else extents[n].width)
        items[largest] = smaller[largest]
    needed = height + caption.height + PADDING[1] * is_cut

    def draw(shapes: Shapes, area: Area) -> None:
        left, top = area.left + (area.width - across) / 2, area.top + (area.height - needed) / 2
        for item, own in zip(items, extents, strict=True):
            if isinstance(item, Box):
                _draw_tree(shapes, lay_out(item), left - own.left, top)
            else:
                fill_shape(shapes.add_textbox(*own.moved(left, top).lengths), [_sign(item)])
            left += own.width
        caption.draw(shapes, area._replace(top=top + needed - caption.height))

    return Piece(needed, draw, is_cut=is_cut)


def _draw_tree(shapes: Shapes, placed: list[Placed], across: float, down: float) -> None:
    drawn = [_draw_box(shapes, each.box, each.area.moved(across, down)) for each in placed]
    for each, shape in zip(placed, drawn, strict=True):
        if each.parent is None:
            continue
        connector = shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0)
        connector.begin_connect(drawn[each.parent], _BOTTOM)
        connector.end_connect(shape, _TOP)
        (ink_of("followed") if each.box.is_lit else RULE).stroke(connector.line, 3 if each.box.is_lit else 1.5)
        if each.label and each.answer and each.answer.text:
            fill_shape(shapes.add_textbox(*each.label.moved(across, down).lengths), [each.answer])


def _draw_box(shapes: Shapes, box: Box, area: Area) -> Any:
    shape = shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, *area.lengths)
    shape.adjustments[0] = _CORNER / min(area.width, area.height)
    is_question = box.kind == "question"
    (PANEL if is_question else PAPER).fill(shape.fill)
    ink = ink_of("followed") if box.is_lit else ACCENT if box.is_new or is_question else RULE
    ink.stroke(shape.line, 3 if box.is_lit or box.is_new else 1)
    if box.is_pruned or box.kind == "folded":
        shape.line.dash_style = MSO_LINE.DASH
    fill_shape(shape, lines_in(box), (PADDING[0] - 2, PADDING[1] - 2))  # the round corners take the rest
    return shape
