"""A tree on its side, as text boxes, lines and one group of marks."""

from dataclasses import replace

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.shapes import Edge, add_line, add_spots, add_text
from gbdt_app.exports.pptx.text import Line, TextRun, clipped, paragraphs, swatch
from gbdt_app.exports.pptx.theme import ACCENT, FAINT, QUIET, RULE, SMALLEST, TEXT, Ink, ink_of
from gbdt_app.lesson.blocks import Branch, Sideways
from gbdt_app.locales import Translator
from gbdt_app.render.sideways import Columns, Label, Layout

MOST_LINES = 24  # with their headings, they fill a slide's height at the least pitch
_LEAST_PITCH, _MOST_PITCH = 16, 34
_LABEL_HEIGHT = 16.9
_QUESTION_LENGTHS = (40, 30, 24, 18, 12, 9)  # in em
_WIDTH_A_CLASS = 27  # A narrow key names fewer classes, or it would run off the slide.
_INKS = {"plain": TEXT, "quiet": QUIET, "accent": ACCENT}
_FILLS = {"new": Ink("accent1", 0.85), "lit": Ink("accent6", 0.7), "pruned": Ink("accent2", 0.8)}
_EDGES = {"faint": Edge(FAINT, 0.75), "plain": Edge(RULE, 0.75), "lit": Edge(ink_of("followed"), 2)}


def sideways_piece(tree: Sideways, width: float, room: float, may_clip: bool = False) -> Piece | None:
    """Returns None if the tree does not fit. With `may_clip`, it is indented less and long texts are cut."""
    lines = len(tree.root.ends) + 1
    if lines * _LEAST_PITCH > room:
        return None
    for ems in _QUESTION_LENGTHS if may_clip else _QUESTION_LENGTHS[:1]:
        shown = replace(tree, root=_shortened(tree.root, ems))
        if (columns := Columns(shown, _width, width, may_clip)).width <= width + 0.01:
            break
    else:
        return None

    def draw(shapes: Shapes, area: Area) -> None:
        layout = Layout(shown, columns, min(area.height / lines, _MOST_PITCH))
        for label in layout.labels:
            if label.text:
                _add_label(shapes, label, area)
        for points, kind, is_dashed in layout.strokes:
            moved = [(area.left + x, area.top + y) for x, y in points]
            add_line(shapes, moved, _EDGES[kind]._replace(is_dashed=is_dashed))
        # The outputs' figures stand between the marks and the bars, so each side is a group of its own.
        for is_bar in (False, True):
            if spots := [spot for spot in layout.spots if (spot.x > columns.output) == is_bar]:
                add_spots(shapes, spots, area.left, area.top)

    return Piece(lines * _LEAST_PITCH, draw, stretches=True, is_cut=tree.is_folded)


def key_lines(tree: Sideways, t: Translator, width: float) -> list[Line]:
    """Returns the lines that name the classes' colours, and say so if branches are folded."""
    named = tree.classes[: int(width / _WIDTH_A_CLASS)]
    runs = [run for name, colour in named for run in (swatch(colour), TextRun(f"{clipped(name, 14)}   "))]
    lines = [Line([*runs, TextRun("…" if len(named) < len(tree.classes) else "")])] if runs else []
    return [*lines, Line([TextRun(t("deck.folded"), QUIET)])] if tree.is_folded else lines


def _shortened(branch: Branch, ems: float) -> Branch:
    children = tuple(_shortened(child, ems) for child in branch.children)
    output = clipped(branch.output, ems) if branch.value is None else branch.output  # a class's name
    return branch._replace(text=clipped(branch.text, ems), children=children, output=output)


def _width(text: str) -> float:
    return Line([TextRun(text, is_bold=True)]).width + 2


def _add_label(shapes: Shapes, label: Label, area: Area) -> None:
    run = TextRun(label.text, _INKS[label.tone], label.is_bold)
    line = Line([run], SMALLEST, "r" if label.is_right_aligned else "l")
    own = Area(label.left, label.middle - _LABEL_HEIGHT / 2, label.width, _LABEL_HEIGHT)
    add_text(shapes, own.moved(area.left, area.top), paragraphs([line]), label.fill and _FILLS[label.fill])
