"""Colours that read on both light and dark pages. The first six class colours are Okabe and Ito's."""

from gbdt_app.lesson.blocks import Colour

CLASS_COLOURS = (
    "#d55e00",
    "#1f83c6",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#999933",
    "#aa4499",
    "#44aa99",
    "#cc6677",
    "#7788dd",
    "#8c6d46",
    "#77aa22",
    "#ee8866",
    "#888888",
    "#3f8f9f",
    "#bb5566",
    "#bbaa55",
    "#9970ab",
    "#5aae61",
)
_SHAPES = ("square", "circle", "diamond", "pentagon", "leaf", "hexagon")
ROLES = {"accent": "#7c5ce6", "muted": "#8891a3", "followed": "#e0a400"}


def colour_of(colour: Colour) -> str:
    return CLASS_COLOURS[colour % len(CLASS_COLOURS)] if isinstance(colour, int) else ROLES[colour]


def shape_of(colour: Colour) -> str:
    """A class has a shape too, for readers who cannot tell the colours apart."""
    return _SHAPES[colour % len(_SHAPES)] if isinstance(colour, int) else "circle"


def translucent(colour: Colour, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour_of(colour)[1:])
    return f"rgba({red},{green},{blue},{opacity})"
