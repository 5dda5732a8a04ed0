"""Diagrams as SVG and PNG, drawn by the Graphviz inside pygraphviz's wheel."""

import math
import re
import threading
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Literal

import pygraphviz

from gbdt_app.lesson.blocks import Block, Diagram
from gbdt_app.render.dot import BOLD_FACE, FONT_SIZE, to_dot
from gbdt_app.render.markup import blocks_html

MOST_PIXELS = 20_000_000
_DPI = 192
_LONGEST_SIDE = 32_000  # pixels, which is nearly all that Cairo can draw
# Graphviz keeps global state, and each session has a thread.
_GRAPHVIZ = threading.Lock()
_SVG_FONTS = "Helvetica, Arial, 'PingFang TC', 'Microsoft JhengHei', 'Noto Sans CJK TC', sans-serif"

# Matches attributes that the root can state once, and markup that nothing reads. Escaped text never matches.
_REPEATED = re.compile(
    r' (?:font-family|font-size|text-anchor|xml:space|id)="[^"]*"|<!--.*?-->|<title>.*?</title>|\n'
)


def _draw(dot: str, file_format: str, options: str = "") -> bytes:
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        try:
            return bytes(graph.draw(format=file_format, prog="dot", args=options))
        finally:
            graph.close()


def layout(dot: str) -> str:
    """Returns where Graphviz puts each node and edge, in its "plain" format."""
    return _draw(dot, "plain").decode()


def dot_file(diagram: Diagram) -> bytes:
    return to_dot(diagram).encode()


def svg(diagram: Diagram) -> str:
    """Returns an `<svg>` element that stands alone or inside HTML. The viewer's own fonts draw its text."""
    drawn = _draw(to_dot(diagram), "svg").decode()
    drawn = drawn.replace(f'font-family="{BOLD_FACE}"', 'font-weight="bold"')
    drawn = drawn.replace(' id="path&#45;', ' data-node="')
    drawn = _REPEATED.sub("", drawn[drawn.index("<svg") :])
    root = f'<svg font-family="{_SVG_FONTS}" font-size="{FONT_SIZE}" xml:space="preserve"'
    return drawn.replace("<svg", root, 1)


def svg_file(diagram: Diagram) -> bytes:
    return svg(diagram).encode()


def png(diagram: Diagram) -> bytes:
    """Draws a PNG. A large tree gets fewer dots an inch, since time and memory go by the pixel."""
    width, height = map(float, layout(dot := to_dot(diagram)).split(maxsplit=4)[2:4])
    dpi = min(_DPI, math.sqrt(MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    return _draw(dot, "png", f"-Gdpi={dpi:.1f}")


def missing_font(diagram: Diagram) -> Literal["any", "chinese"] | None:
    """Returns the kind of font that this machine lacks, if a PNG of the diagram would show boxes for text."""
    # With no font at all, a glyph is a tiny box. A real Chinese glyph is one em wide, and its box is not.
    if _ems("W") < 0.3:
        return "any"
    has_chinese = re.search("[\u3000-\u9fff]", to_dot(diagram))
    return "chinese" if has_chinese and abs(_ems("樹葉树叶") - 1) > 0.02 else None


@cache
def _ems(glyphs: str) -> float:
    """Returns the mean width of some glyphs in ems, as Graphviz measures them."""
    probe = f'graph {{a [shape=plain fontname=Arial fontsize=72 label="{glyphs * 10}"]}}'
    return float(_draw(probe, "plain").split()[2]) / (10 * len(glyphs))


def document_html(blocks: Iterable[Block], chart_font_size: int = 14) -> str:
    return blocks_html(blocks, chart_font_size, svg)


def image_html(diagram: Diagram) -> str:
    """Returns the diagram as an `<img>`, because Streamlit removes inline SVG."""
    source = f"data:image/svg+xml;base64,{b64encode(svg_file(diagram)).decode()}"
    return f'<figure class="diagram"><img src="{source}" alt="{escape(diagram.description)}"></figure>'
