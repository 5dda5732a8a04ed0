"""An empty deck. Slides name only its theme's colours and fonts, so they take on any deck they go into."""

from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Template
from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from gbdt_app.exports.pptx.geometry import BODY, COVER_LEAD, COVER_TITLE, HEIGHT, TITLE, WIDTH, Area
from gbdt_app.lesson.blocks import Colour
from gbdt_app.render.palette import CLASS_COLOURS, ROLES

SMALLEST, TITLE_SIZE, COVER_SIZE = 14, 26, 36  # points
_CLASS_ACCENTS = 4  # further classes take these again, lighter or darker
_SHADES = (0, 0.4, -0.35, 0.65, -0.6)
_COLOURS = {
    **{"dk1": "#1c2130", "lt1": "#ffffff", "dk2": "#5b6475", "lt2": "#f4f2fc", "accent1": ROLES["accent"]},
    **{f"accent{2 + k}": CLASS_COLOURS[k] for k in range(_CLASS_ACCENTS)},
    **{"accent6": ROLES["followed"], "hlink": ROLES["accent"], "folHlink": ROLES["muted"]},
}


class Ink(NamedTuple):
    name: str  # the colour's name in the theme
    brightness: float = 0

    @property
    def xml(self) -> str:
        """Returns the colour as a solid fill."""
        light = round(100_000 * self.brightness)
        shade = f'<a:lumMod val="{100_000 - abs(light)}"/><a:lumOff val="{max(light, 0)}"/>' if light else ""
        return f'<a:solidFill><a:schemeClr val="{self.name}">{shade}</a:schemeClr></a:solidFill>'

    def paint(self, colour: Any) -> None:
        colour.theme_color = MSO_THEME_COLOR.from_xml(self.name)
        colour.brightness = self.brightness

    def fill(self, fill: Any) -> None:
        fill.solid()
        self.paint(fill.fore_color)

    def stroke(self, line: Any, width: float) -> None:
        self.fill(line.fill)
        line.width = Pt(width)


TEXT, QUIET, PAPER, PANEL, ACCENT = map(Ink, ("tx1", "tx2", "bg1", "bg2", "accent1"))
RULE, FAINT = Ink("tx2", 0.4), Ink("tx2", 0.8)


def ink_of(colour: Colour) -> Ink:
    if isinstance(colour, int):
        shade, accent = divmod(colour, _CLASS_ACCENTS)
        return Ink(f"accent{2 + accent}", _SHADES[shade % len(_SHADES)])
    return {"accent": ACCENT, "muted": RULE, "followed": Ink("accent6")}[colour]


def empty_deck() -> Any:
    """Returns a deck with no slides and two layouts: one for the cover, and one with only a title."""
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    del deck.element.sldSz.attrib["type"]
    master, layouts = deck.slide_master, deck.slide_layouts
    theme = Template(Path(__file__).with_name("theme.xml").read_text("utf-8"), autoescape=True)
    master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob = theme.render(colours=_COLOURS).encode()
    for layout in list(layouts):
        if layout.name not in ("Title Slide", "Title Only"):
            layouts.remove(layout)
    footers = [Area(BODY.left + 300 * place, BODY.bottom, 300, HEIGHT - BODY.bottom) for place in range(3)]
    _arrange(master, [TITLE, BODY, *footers])
    _arrange(layouts[0], [COVER_TITLE, COVER_LEAD])
    (title,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title[-1].attrib.update({"sz": f"{TITLE_SIZE}00", "b": "1"})
    for small in master.element.xpath(f".//a:defRPr[@sz < {SMALLEST}00]"):
        small.set("sz", f"{SMALLEST}00")
    return deck


def _arrange(layout: Any, areas: list[Area]) -> None:
    for shape, area in zip(layout.placeholders, areas, strict=False):
        shape.left, shape.top, shape.width, shape.height = area.lengths
        frame = shape.text_frame
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
