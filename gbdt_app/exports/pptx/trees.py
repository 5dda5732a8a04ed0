"""Diagrams as shapes, joined by connectors that follow them when they are moved."""

from typing import NamedTuple

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.shapes import Drawn, Edge, add_box, add_connector, add_text
from gbdt_app.exports.pptx.sideways import key_lines, sideways_piece
from gbdt_app.exports.pptx.text import LEADING, Line, TextRun, paragraphs, text_piece
from gbdt_app.exports.pptx.theme import ACCENT, PANEL, PAPER, QUIET, RULE, SMALLEST, ink_of
from gbdt_app.exports.pptx.tree_layout import PADDING, Placed, boxes_in, extent, lay_out, lines_in
from gbdt_app.lesson.blocks import Box, Diagram, Sideways
from gbdt_app.locales import Translator

_AROUND_SIGN = 12
_LARGER_SIZES = (20, 18, 16)


def _sign(text: str) -> Line:
    return Line([TextRun(text)], align="ctr")


def _extent(item: Box | str) -> Area:
    if isinstance(item, Box):
        return extent(lay_out(item))
    return Area(0, 0, _sign(item).width + _AROUND_SIGN, 2 * SMALLEST * LEADING)


def diagram_piece(diagram: Diagram, t: Translator, width: float, room: float) -> Piece | None:
    if diagram.sideways:
        return _with_key(diagram.sideways, t, width, room)
    items = list(diagram.items)
    while True:
        trees = {n: item for n, item in enumerate(items) if isinstance(item, Box)}
        is_cut = any(box.kind == "folded" for tree in trees.values() for box in boxes_in(tree))
        caption = text_piece([Line([TextRun(t("deck.folded"), QUIET)], align="ctr")] if is_cut else [], width)
        extents = [_extent(item) for item in items]
        across, height = sum(each.width for each in extents), max(each.height for each in extents)
        needed = height + caption.height + (PADDING[1] if is_cut else 0)
        is_tall = needed > room
        if across <= width and not is_tall:
            break
        foldable = {n: tree.narrower for n, tree in trees.items() if tree.narrower}
        if not foldable:
            return None
        largest = max(foldable, key=lambda n: extents[n].height if is_tall else extents[n].width)
        items[largest] = foldable[largest]()

    def draw(shapes: Shapes, area: Area) -> None:
        most = min(area.width / across, 1 + (area.height - needed) / height)
        size = next((size for size in _LARGER_SIZES if size <= most * SMALLEST), SMALLEST)
        scale = size / SMALLEST
        used = needed + height * (scale - 1)
        left, top = area.left + (area.width - across * scale) / 2, area.top + (area.height - used) / 2
        for item, own in zip(items, extents, strict=True):
            canvas = _Canvas(shapes, left - own.left * scale, top, scale)
            if isinstance(item, Box):
                canvas.add_tree(lay_out(item))
            else:
                canvas.add_text(own, _sign(item))
            left += own.width * scale
        caption.draw(shapes, area._replace(top=top + used - caption.height))

    return Piece(needed, draw, stretches=True, is_cut=is_cut)


def _with_key(tree: Sideways, t: Translator, width: float, room: float) -> Piece | None:
    key = text_piece(key_lines(tree, t, width), width)
    if not (piece := sideways_piece(tree, width, room - key.height)):
        return None

    def draw(shapes: Shapes, area: Area) -> None:
        piece.draw(shapes, area._replace(height=area.height - key.height))
        key.draw(shapes, area._replace(top=area.bottom - key.height))

    return piece._replace(height=piece.height + key.height, draw=draw)


class _Canvas(NamedTuple):
    """Draws at an offset and a scale, since trees are laid out in the smallest font and then enlarged."""

    shapes: Shapes
    left: float
    top: float
    scale: float

    def add_text(self, area: Area, line: Line) -> None:
        add_text(self.shapes, self._placed(area), self._enlarged([line]))

    def add_tree(self, placed: list[Placed]) -> None:
        drawn = [self._add_box(each.box, self._placed(each.area)) for each in placed]
        for each, shape in zip(placed, drawn, strict=True):
            if each.parent is None:
                continue
            edge = Edge(ink_of("followed"), 3) if each.box.is_lit else Edge(RULE, 1.5)
            add_connector(self.shapes, drawn[each.parent], shape, edge)
            if each.label and each.answer and each.answer.text:
                self.add_text(each.label, each.answer)

    def _add_box(self, box: Box, area: Area) -> Drawn:
        is_question = box.kind == "question"
        ink = ink_of("followed") if box.is_lit else ACCENT if box.is_new or is_question else RULE
        edge = Edge(ink, 3 if box.is_lit or box.is_new else 1, box.is_pruned or box.kind == "folded")
        padding = (PADDING[0] - 2, PADDING[1] - 2)  # the round corners take the rest
        words = self._enlarged(lines_in(box))
        return add_box(self.shapes, area, words, padding, PANEL if is_question else PAPER, edge)

    def _placed(self, area: Area) -> Area:
        return Area(*(self.scale * each for each in area)).moved(self.left, self.top)

    def _enlarged(self, lines: list[Line]) -> str:
        return paragraphs([line._replace(size=round(line.size * self.scale)) for line in lines])
