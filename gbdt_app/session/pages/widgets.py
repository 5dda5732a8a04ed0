"""The kinds of thing that a shared page is made of. All their text is plain, and a host escapes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from gbdt_app.lesson.blocks import Text
from gbdt_app.locales import Translator
from gbdt_app.render.markup import blocks_html
from gbdt_app.session.state import Session
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

Action = dict[str, Any]
Option = TypeVar("Option")


@dataclass(frozen=True)
class Heading:
    label: str


@dataclass(frozen=True)
class Button:
    key: str
    label: str
    action: Action
    icon: str = ""  # a name from Material Symbols, for the hosts that have them
    is_primary: bool = False
    is_typed: bool = False  # the label holds users' text


@dataclass(frozen=True)
class Input:
    """Shows `value`, and sends `action` with each new one as its `argument`."""

    kind: Literal["select", "pills", "text", "number", "slider", "toggle", "words"]
    key: str
    label: str
    value: Any
    action: Action
    argument: str = "value"
    options: Mapping[Any, str] = field(default_factory=dict)  # each with its label
    limits: Mapping[str, float] = field(default_factory=dict)  # min, max and step; a free number may be blank
    help: str = ""
    placeholder: str = ""
    width: int | None = None
    hides_label: bool = False
    is_typed: bool = False
    accepts_new: bool = False  # a value that is none of the options may be typed


@dataclass(frozen=True)
class PageLink:
    page: str
    label: str
    icon: str


@dataclass(frozen=True)
class Slot:
    """A part that each host draws in its own way, such as the file picker or the editor."""

    key: str


@dataclass(frozen=True)
class Box:
    items: Sequence["Widget"]
    key: str | None = None
    layout: Literal["column", "row", "line"] = "row"  # a row wraps, and a line does not
    is_centred: bool = False


@dataclass(frozen=True)
class Panel:
    """Starts closed. A host need not call `body` until it is opened."""

    key: str
    label: str
    body: Callable[[], Sequence["Widget"]]
    icon: str = ""
    is_popover: bool = False
    is_off: bool = False


Widget = Text | Heading | Button | Input | PageLink | Slot | Box | Panel


def notes(t: Translator, messages: Iterable[Note | InputError]) -> list[Text]:
    return [
        Text(t.explain(each), "warning" if isinstance(each, InputError) or each.warning else "note")
        for each in messages
    ]


def pick(
    session: Session, name: str, label: str, options: Mapping[Option, str], default: Option, width: int
) -> Input:
    """Returns the control of a view option. Its `value` is the reader's choice, if that is still offered."""
    chosen = session.choices.get(name, default)
    value, action = chosen if chosen in options else default, {"do": "choose", "name": name}
    return Input("select", name, label, value, action, options=options, width=width)


def as_json(widgets: Iterable[Widget]) -> list[dict[str, Any]]:
    """Returns the widgets as `web/site/widgets.js` takes them."""
    return [*map(_as_json, widgets)]


def _as_json(widget: Widget) -> dict[str, Any]:
    fields = {"type": type(widget).__name__, **vars(widget)}
    match widget:
        case Text():
            return {"type": "Text", "html": blocks_html([widget])}
        case Input():
            return fields | {"options": [*widget.options.items()]}
        case Box():
            return fields | {"items": as_json(widget.items)}
        case Panel():
            return fields | {"body": None, "items": as_json(widget.body())}
    return fields
