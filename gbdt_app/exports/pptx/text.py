"""Lines of styled text: how much room they take, and how they go into a shape."""

import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from pptx.enum.text import PP_ALIGN
from pptx.util import Pt

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.shapes import add_text
from gbdt_app.exports.pptx.theme import SMALLEST, TEXT, Ink, ink_of
from gbdt_app.lesson.blocks import Colour
from gbdt_app.render.measure import em_width

LEADING = 1.25  # the line spacing is fixed, since Chinese fonts would ask for more
SWATCHES = "■●◆▲"
_SPARE, _BOLD = 1.04, 1.06  # widths are estimates
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Chinese breaks anywhere but before a closing mark.
_WORD = re.compile(r"[^ \u2e80-\uffef]+[，。、；：？）]* *|.[，。、；：？）”]* *")
_LONGEST = 2000  # characters


class TextRun(NamedTuple):
    text: str
    ink: Ink = TEXT
    is_bold: bool = False


class Line(NamedTuple):
    """A paragraph, which may wrap over several lines of the slide."""

    runs: Sequence[TextRun]
    size: int = SMALLEST
    align: str = "l"
    space: int = 0  # points above the paragraph, unless it comes first

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def words(self) -> "Words":
        return _words(self.text, self.size, any(run.is_bold for run in self.runs))

    @property
    def width(self) -> float:
        return self.words.width


class Words:
    """The room that a line's text takes."""

    def __init__(self, text: str, size: int, is_bold: bool) -> None:
        self._text, self._size, self._is_bold = text, size, is_bold
        self.width = self._measure(text)

    def _measure(self, text: str) -> float:
        swatches = 0.43 * sum(map(text.count, SWATCHES))  # a swatch is a whole em in a Chinese font
        return (em_width(text) + swatches) * self._size * _SPARE * (_BOLD if self._is_bold else 1)

    @cached_property
    def _widths(self) -> list[tuple[float, float]]:
        """Returns the width of each word, without and with the space after it."""
        return [(self._measure(word.rstrip()), self._measure(word)) for word in _WORD.findall(self._text)]

    @property
    def widest(self) -> float:
        return max((own for own, _ in self._widths), default=0)

    def wrap_into(self, width: float) -> int:
        if self.width <= width:
            return 1
        count, used = 1, 0.0
        for own, spaced in self._widths:
            if used and used + own > width + 0.01:
                count, used = count + 1, 0
            if own > width + 0.01:
                count += math.ceil(own / (width - self._size)) - 1
            used += spaced
        return count


_words = lru_cache(4096)(Words)  # a layout tries the same lines again and again


def legal(text: str) -> str:
    short = text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
    return _NOT_IN_XML.sub(" ", str(short))


def clipped(text: str, ems: float) -> str:
    """Shortens text by cutting its middle, since names differ at their ends and a split ends in its value."""
    text = legal(text)
    if em_width(text) <= ems:
        return text
    halves = (f"{text[:keep]}…{text[-keep:]}" for keep in range(min(len(text) // 2, int(2 * ems)), 0, -1))
    return next((each for each in halves if em_width(each) <= ems), "…")


def swatch(colour: Colour) -> TextRun:
    shape = SWATCHES[colour % len(SWATCHES) if isinstance(colour, int) else 1]
    return TextRun(f"{shape}\N{NO-BREAK SPACE}", ink_of(colour))


def height_of(lines: Sequence[Line], width: float) -> float:
    spaces = sum(line.space for line in lines[1:])
    return spaces + sum(line.words.wrap_into(width) * line.size * LEADING for line in lines)


def paragraphs(lines: Sequence[Line]) -> str:
    return "".join(_line_xml(line, line.space if place else 0) for place, line in enumerate(lines))


def _line_xml(line: Line, space: int) -> str:
    spacing = f'<a:lnSpc><a:spcPts val="{round(100 * LEADING * line.size)}"/></a:lnSpc>'
    spacing += f'<a:spcBef><a:spcPts val="{100 * space}"/></a:spcBef>'
    runs = "".join(_run_xml(run, line.size) for run in line.runs if run.text)
    return f'<a:p><a:pPr algn="{line.align}">{spacing}</a:pPr>{runs}<a:endParaRPr sz="{line.size}00"/></a:p>'


def _run_xml(run: TextRun, size: int) -> str:
    look = f'sz="{size}00" b="{run.is_bold:d}"'
    return f"<a:r><a:rPr {look}>{run.ink.xml}</a:rPr><a:t>{escape(legal(run.text))}</a:t></a:r>"


def write(frame: Any, lines: Sequence[Line]) -> None:
    """Fills a text frame that python-pptx has made, such as a chart's title."""
    for place, line in enumerate(lines):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment, paragraph.line_spacing = PP_ALIGN.from_xml(line.align), Pt(LEADING * line.size)
        paragraph.space_before = Pt(line.space if place else 0)
        for run in line.runs:
            added = paragraph.add_run()
            added.text, added.font.size, added.font.bold = legal(run.text), Pt(line.size), run.is_bold
            run.ink.paint(added.font.color)


def text_piece(lines: Sequence[Line], width: float) -> Piece:
    height = height_of(lines, width)

    def draw(shapes: Shapes, area: Area) -> None:
        if lines:
            add_text(shapes, area._replace(width=width, height=height), paragraphs(lines))

    return Piece(height, draw)
