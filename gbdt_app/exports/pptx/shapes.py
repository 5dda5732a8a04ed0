"""A slide's shapes, written as XML, which is many times faster than setting each property."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from gbdt_app.exports.pptx.geometry import Area
from gbdt_app.exports.pptx.theme import Ink, ink_of
from gbdt_app.render.sideways import OPACITY, Point, Spot

_NAMESPACES = nsdecls("a", "p")
_TOP, _BOTTOM = 0, 2  # a rectangle's connection sites
_CORNER = 6
_IDS_A_GROUP = 1000
_CORNERS = {
    "square": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "circle": ((1, 0),),  # where its arc starts
    "diamond": ((0, -1), (1, 0), (0, 1), (-1, 0)),
    "triangle": ((0, -1), (1, 1), (-1, 1)),
}
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"


class Edge(NamedTuple):
    ink: Ink
    width: float
    is_dashed: bool = False


class Drawn(NamedTuple):
    id: int
    area: Area


def add_text(shapes: Any, area: Area, paragraphs: str, fill: Ink | None = None) -> None:
    _, name = _next(shapes, "TextBox")
    look = f'<a:xfrm>{_place(*area.lengths)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
    identity = f'<p:nvSpPr>{name}<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>'
    look += fill.xml if fill else "<a:noFill/>"
    _add(shapes, "sp", f"{identity}<p:spPr>{look}</p:spPr>{_body(paragraphs, (0, 0))}")


def add_box(
    shapes: Any, area: Area, paragraphs: str, padding: tuple[float, float], ink: Ink, edge: Edge | None = None
) -> Drawn:
    """Adds a rectangle with round corners, and returns what a connector needs to attach to it."""
    id, name = _next(shapes, "Rounded Rectangle")
    corner = f'<a:gd name="adj" fmla="val {int(_CORNER / min(area.width, area.height) * 100_000)}"/>'
    outline = f'<a:prstGeom prst="roundRect"><a:avLst>{corner}</a:avLst></a:prstGeom>'
    identity = f"<p:nvSpPr>{name}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
    look = f"<p:spPr><a:xfrm>{_place(*area.lengths)}</a:xfrm>{outline}{ink.xml}{_edge_xml(edge)}</p:spPr>"
    _add(shapes, "sp", identity + look + _style(1, 3, 2, "lt1") + _body(paragraphs, padding))
    return Drawn(id, area)


def add_connector(shapes: Any, upper: Drawn, lower: Drawn, edge: Edge) -> None:
    """Joins the bottom of one box to the top of another, with a line that is glued to both."""
    _, name = _next(shapes, "Connector")
    glue = f'<a:stCxn id="{upper.id}" idx="{_BOTTOM}"/><a:endCxn id="{lower.id}" idx="{_TOP}"/>'
    left, top, width, height = upper.area.lengths
    start, foot = left + width // 2, top + height
    left, head, width, _ = lower.area.lengths
    end = left + width // 2
    place = _place(min(start, end), foot, abs(end - start), head - foot)
    flip = ' flipH="1"' if end < start else ""
    identity = f"<p:nvCxnSpPr>{name}<p:cNvCxnSpPr>{glue}</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>"
    outline = f'<a:xfrm{flip}>{place}</a:xfrm><a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
    _add(shapes, "cxnSp", f"{identity}<p:spPr>{outline}{_edge_xml(edge)}</p:spPr>{_style(2, 0, 1, 'tx1')}")


def add_line(shapes: Any, points: Sequence[Point], edge: Edge) -> None:
    """Adds a straight connector from each point to the next. They must be level or upright."""
    for (x, y), (next_x, next_y) in pairwise(points):
        _, name = _next(shapes, "Connector")
        place = _place(*Area(min(x, next_x), min(y, next_y), abs(next_x - x), abs(next_y - y)).lengths)
        identity = f"<p:nvCxnSpPr>{name}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
        outline = f'<a:xfrm>{place}</a:xfrm><a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
        _add(shapes, "cxnSp", f"{identity}<p:spPr>{outline}{_edge_xml(edge)}</p:spPr>")


def add_spots(shapes: Any, spots: Sequence[Spot], left: float, top: float) -> None:
    """Adds a group with one freeform for each colour. A shape for each spot would make a deck slow."""
    id, name = _next(shapes, "Group")
    x, y = min(s.x - s.width / 2 for s in spots), min(s.y - s.height / 2 for s in spots)
    right, bottom = max(s.x + s.width / 2 for s in spots), max(s.y + s.height / 2 for s in spots)
    lengths = Area(left + x, top + y, right - x, bottom - y).lengths
    place, members = _place(*lengths), ""
    start = f'<a:path w="{lengths[2]}" h="{lengths[3]}">'
    alpha = f'<a:alpha val="{round(100_000 * OPACITY)}"/></a:schemeClr>'
    for number, colour in enumerate(dict.fromkeys(spot.colour for spot in spots)):
        paths = "".join(f"{start}{_outline(s, x, y)}<a:close/></a:path>" for s in spots if s.colour == colour)
        own = f'<p:cNvPr id="{id * _IDS_A_GROUP + number}" name="Freeform {number + 1}"/>'
        look = f"<a:xfrm>{place}</a:xfrm><a:custGeom><a:pathLst>{paths}</a:pathLst></a:custGeom>"
        look += ink_of(colour).xml.replace("</a:schemeClr>", alpha) + _edge_xml(None)
        members += f"<p:sp><p:nvSpPr>{own}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>{look}</p:spPr></p:sp>"
    inner = place.replace("a:off", "a:chOff").replace("a:ext", "a:chExt")
    identity = f"<p:nvGrpSpPr>{name}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
    _add(shapes, "grpSp", f"{identity}<p:grpSpPr><a:xfrm>{place}{inner}</a:xfrm></p:grpSpPr>{members}")


def _outline(spot: Spot, left: float, top: float) -> str:
    x, y, across, down = map(Pt, (spot.x - left, spot.y - top, spot.width / 2, spot.height / 2))
    first, *others = (f'<a:pt x="{x + i * across}" y="{y + j * down}"/>' for i, j in _CORNERS[spot.shape])
    lines = "".join(f"<a:lnTo>{point}</a:lnTo>" for point in others)
    arc = f'<a:arcTo wR="{across}" hR="{down}" stAng="0" swAng="21600000"/>'
    return f"<a:moveTo>{first}</a:moveTo>{lines or arc}"


def cell_xml(paragraphs: str, margins: tuple[float, float], ink: Ink | None) -> str:
    across, down = map(Pt, margins)
    look = f'<a:tcPr marL="{across}" marR="{across}" marT="{down}" marB="{down}" anchor="ctr">'
    body = f"<a:txBody><a:bodyPr/><a:lstStyle/>{paragraphs}</a:txBody>"
    return f"<a:tc>{body}{look}{ink.xml if ink else ''}</a:tcPr></a:tc>"


def add_table(
    shapes: Any, area: Area, style: str, widths: Sequence[float], rows: Sequence[tuple[float, str]]
) -> None:
    """Adds a table. Each of `rows` is a height and the XML of that row's cells."""
    _, name = _next(shapes, "Table")
    place = _place(*area.lengths[:2], sum(map(Pt, widths)), sum(Pt(height) for height, _ in rows))
    columns = "".join(f'<a:gridCol w="{Pt(width)}"/>' for width in widths)
    table = f'<a:tblPr firstRow="1"><a:tableStyleId>{style}</a:tableStyleId></a:tblPr>'
    table += f"<a:tblGrid>{columns}</a:tblGrid>"
    table += "".join(f'<a:tr h="{Pt(height)}">{cells}</a:tr>' for height, cells in rows)
    locks = '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>'
    identity = f"<p:nvGraphicFramePr>{name}{locks}<p:nvPr/></p:nvGraphicFramePr>"
    graphic = f'<a:graphic><a:graphicData uri="{_TABLE}"><a:tbl>{table}</a:tbl></a:graphicData></a:graphic>'
    _add(shapes, "graphicFrame", f"{identity}<p:xfrm>{place}</p:xfrm>{graphic}")


def _edge_xml(edge: Edge | None) -> str:
    if edge is None:
        return "<a:ln><a:noFill/></a:ln>"
    dashes = '<a:prstDash val="dash"/>' if edge.is_dashed else ""
    return f'<a:ln w="{Pt(edge.width)}">{edge.ink.xml}{dashes}</a:ln>'


def _next(shapes: Any, kind: str) -> tuple[int, str]:
    """Returns a new id and its XML. The shape tree starts with id 1 and two children, and only ever grows."""
    id = len(shapes.element)
    return id, f'<p:cNvPr id="{id}" name="{kind} {id - 1}"/>'


def _add(shapes: Any, tag: str, inside: str) -> None:
    shapes.element.append(parse_xml(f"<p:{tag} {_NAMESPACES}>{inside}</p:{tag}>"))


def _place(left: int, top: int, width: int, height: int) -> str:
    return f'<a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/>'


def _body(paragraphs: str, padding: tuple[float, float]) -> str:
    across, down = map(Pt, padding)
    look = f'wrap="square" anchor="ctr" lIns="{across}" rIns="{across}" tIns="{down}" bIns="{down}"'
    settings = f"<a:bodyPr {look}><a:noAutofit/></a:bodyPr><a:lstStyle/>"
    return f"<p:txBody>{settings}{paragraphs or '<a:p/>'}</p:txBody>"


def _style(line: int, fill: int, effect: int, font: str) -> str:
    """Returns a shape's style. The numbers are indices into the theme's lists of styles."""
    places = {"lnRef": line, "fillRef": fill, "effectRef": effect}
    refs = "".join(f'<a:{tag} idx="{n}"><a:schemeClr val="accent1"/></a:{tag}>' for tag, n in places.items())
    return f'<p:style>{refs}<a:fontRef idx="minor"><a:schemeClr val="{font}"/></a:fontRef></p:style>'
