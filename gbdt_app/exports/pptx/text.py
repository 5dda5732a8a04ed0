"""Lines of styled text: how much room they take, and how they go into a shape."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from gbdt_app.exports.pptx.geometry import Area, Piece, Shapes
from gbdt_app.exports.pptx.theme import SMALLEST, TEXT, Ink, ink_of
from gbdt_app.lesson.blocks import Colour
from gbdt_app.render.measure import em_width

LEADING = 1.25  # fixed, since Chinese fonts would ask for more
SWATCHES = "■●◆▲"
_SPARE, _BOLD = 1.04, 1.06  # widths are estimates
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Chinese breaks anywhere but before a closing mark.
_WORD = re.compile(r"[^ \u2e80-\uffef]+[，。、；：？）]* *|.[，。、；：？）”]* *")
_LONGEST = 2000  # characters


class Run(NamedTuple):
    text: str
    ink: Ink = TEXT
    is_bold: bool = False


class Line(NamedTuple):
    """A paragraph."""

    runs: Sequence[Run]
    size: int = SMALLEST
    align: str = "l"
    space: int = 0  # above it, unless it comes first

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def measure(self, text: str) -> float:
        is_bold = any(run.is_bold for run in self.runs)
        swatches = 0.43 * sum(map(text.count, SWATCHES))  # a whole em in a Chinese font
        return (em_width(text) + swatches) * self.size * _SPARE * (_BOLD if is_bold else 1)

    @property
    def width(self) -> float:
        return self.measure(self.text)

    @property
    def widest_word(self) -> float:
        return max((self.measure(word.rstrip()) for word in _WORD.findall(self.text)), default=0)

    def wraps_into(self, width: float) -> int:
        count, used = 1, 0.0
        for word in _WORD.findall(self.text):
            if used and used + self.measure(word.rstrip()) > width + 0.01:
                count, used = count + 1, 0
            if (own := self.measure(word.rstrip())) > width + 0.01:
                count += math.ceil(own / (width - self.size)) - 1
            used += self.measure(word)
        return count


def legal(text: str) -> str:
    short = text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
    return _NOT_IN_XML.sub(" ", str(short))


def clipped(text: str, ems: float) -> str:
    """The middle goes, since names tend to differ at their ends and a question ends in its cut."""
    text = legal(text)
    if em_width(text) <= ems:
        return text
    halves = (f"{text[:keep]}…{text[-keep:]}" for keep in range(min(len(text) // 2, int(2 * ems)), 0, -1))
    return next((each for each in halves if em_width(each) <= ems), "…")


def swatch(colour: Colour) -> Run:
    shape = SWATCHES[colour % len(SWATCHES) if isinstance(colour, int) else 1]
    return Run(f"{shape}\N{NO-BREAK SPACE}", ink_of(colour))


def height_of(lines: Sequence[Line], width: float) -> float:
    spaces = sum(line.space for line in lines[1:])
    return spaces + sum(line.wraps_into(width) * line.size * LEADING for line in lines)


def write(frame: Any, lines: Sequence[Line]) -> None:
    """As XML, which is many times faster than setting each property."""
    body = frame._txBody
    body.clear_content()
    for place, line in enumerate(lines):
        spacing = f'<a:lnSpc><a:spcPts val="{round(100 * LEADING * line.size)}"/></a:lnSpc>'
        spacing += f'<a:spcBef><a:spcPts val="{100 * line.space * bool(place)}"/></a:spcBef>'
        runs = "".join(_run_xml(run, line.size) for run in line.runs if run.text)
        inside = f'<a:pPr algn="{line.align}">{spacing}</a:pPr>{runs}<a:endParaRPr sz="{line.size}00"/>'
        body.append(parse_xml(f"<a:p {nsdecls('a')}>{inside}</a:p>"))


def _run_xml(run: Run, size: int) -> str:
    name, light = run.ink.name, round(100_000 * run.ink.brightness)
    shade = f'<a:lumMod val="{100_000 - abs(light)}"/><a:lumOff val="{max(light, 0)}"/>' if light else ""
    look = f'sz="{size}00" b="{run.is_bold:d}"'
    fill = f'<a:solidFill><a:schemeClr val="{name}">{shade}</a:schemeClr></a:solidFill>'
    return f"<a:r><a:rPr {look}>{fill}</a:rPr><a:t>{escape(legal(run.text))}</a:t></a:r>"


def fill_shape(shape: Any, lines: Sequence[Line], padding: tuple[float, float] = (0, 0)) -> None:
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.MIDDLE
    frame.margin_left = frame.margin_right = Pt(padding[0])
    frame.margin_top = frame.margin_bottom = Pt(padding[1])
    write(frame, lines)


def text_piece(lines: Iterable[Line], width: float) -> Piece:
    listed = list(lines)
    height = height_of(listed, width)

    def draw(shapes: Shapes, area: Area) -> None:
        if listed:
            fill_shape(shapes.add_textbox(*area._replace(width=width, height=height).lengths), listed)

    return Piece(height, draw)
