"""Blocks one under another, for as long as there is room."""

from collections.abc import Sequence
from typing import NamedTuple

from gbdt_app.exports.pptx.charts import chart_piece
from gbdt_app.exports.pptx.geometry import GAP, Area, Piece, Shapes
from gbdt_app.exports.pptx.prose import Prose, line_of
from gbdt_app.exports.pptx.tables import least_width, table_piece
from gbdt_app.exports.pptx.text import text_piece
from gbdt_app.exports.pptx.trees import diagram_piece
from gbdt_app.lesson.blocks import Beside, Block, Chart, Diagram, Grid
from gbdt_app.locales import Translator

_WIDEST_SIDE = 0.62  # the largest share of the width that one side of a `Beside` may take


def stacked(pieces: Sequence[Piece]) -> Piece:
    """Stacks the pieces from top to bottom. Spare height is shared among those that stretch."""
    height = sum(piece.height + GAP for piece in pieces) - GAP if pieces else 0
    stretching = sum(piece.stretches for piece in pieces)

    def draw(shapes: Shapes, area: Area) -> None:
        spare = (area.height - height) / max(stretching, 1)
        for piece in pieces:
            own = piece.height + spare * piece.stretches
            piece.draw(shapes, area._replace(height=own))
            area = area.below(own)

    return Piece(height, draw, bool(stretching), any(piece.is_cut for piece in pieces))


class Flow(NamedTuple):
    t: Translator
    size: int

    def fill(self, blocks: Sequence[Block], area: Area) -> tuple[Piece, Sequence[Block]]:
        """Returns a piece made of the blocks that fit, and the other blocks. Adjacent text shares a box."""
        pieces: list[Piece] = []
        words: list[Prose] = []
        for place, block in enumerate(blocks):
            words = [*words, block] if isinstance(block, Prose) else []
            above = pieces[:-1] if len(words) > 1 else pieces
            room = area.below(stacked(above).height)
            if isinstance(block, Prose):
                piece: Piece | None = text_piece([line_of(each, self.size) for each in words], area.width)
            else:
                piece = self._piece(block, room)
            if piece is None or piece.height > room.height:
                return stacked(pieces), blocks[place:]
            pieces = [*above, piece]
        return stacked(pieces), ()

    def _piece(self, block: Grid | Diagram | Chart | Beside, room: Area) -> Piece | None:
        match block:
            case Grid():
                return table_piece(block, self.t, room.width, room.height, self.size)
            case Diagram():
                return diagram_piece(block, self.t, room.width, room.height)
            case Chart():
                return chart_piece(block)
            case Beside():
                return self._pair(block, room)

    def _pair(self, pair: Beside, room: Area) -> Piece | None:
        left_needs, right_needs = (
            max((least_width(each, self.size) + 1 for each in side if isinstance(each, Grid)), default=0)
            for side in (pair.left, pair.right)
        )
        whole = room.width - 2 * GAP
        width = max(min(pair.left_share * whole, whole - right_needs), left_needs)
        width = min(max(width, (1 - _WIDEST_SIDE) * whole), _WIDEST_SIDE * whole)
        (left, left_over), (right, right_over) = map(self.fill, (pair.left, pair.right), room.beside(width))
        if left_over or right_over:
            return None

        def draw(shapes: Shapes, area: Area) -> None:
            for piece, side in zip((left, right), area.beside(width), strict=True):
                piece.draw(shapes, side)

        height = max(left.height, right.height)
        return Piece(height, draw, left.stretches or right.stretches, left.is_cut or right.is_cut)


def paginate(blocks: Sequence[Block], t: Translator, area: Area) -> tuple[list[Piece], list[Block]]:
    """Returns a piece for each slide, and the blocks that no slide can hold."""
    for size in (18, 16):
        piece, rest = Flow(t, size).fill(blocks, area)
        if not rest and not piece.is_cut:
            return [piece], []
    pieces, left_out = list[Piece](), list[Block]()
    while blocks:
        # Use the font size that fits the most blocks, and the larger one in a tie.
        tries = [Flow(t, size).fill(blocks, area) for size in (16, 14)]
        piece, rest = min(tries, key=lambda each: (len(each[1]), each[0].is_cut))
        if len(rest) < len(blocks):
            pieces.append(piece)
        elif isinstance(first := blocks[0], Beside):
            rest = [*first.left, *first.right, *blocks[1:]]
        else:
            left_out.append(first)
            rest = blocks[1:]
        blocks = rest
    return pieces, left_out
