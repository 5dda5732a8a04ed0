"""Draws the widgets of `session/pages/` as Streamlit elements."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit.connection import act, current_session
from gbdt_app.hosts.streamlit.controls import as_code, bound, click, panel, row
from gbdt_app.lesson.blocks import Text
from gbdt_app.render.markup import blocks_html, heading_html
from gbdt_app.session.pages.widgets import Box, Button, Heading, Input, PageLink, Panel, Slot, Widget

Slots = Mapping[str, Callable[[], object]]
_WIDGETS: dict[str, tuple[Any, dict[str, Any]]] = {
    "select": (st.selectbox, {}),
    "pills": (st.pills, {}),
    "text": (st.text_input, {"max_chars": 255}),
    "number": (st.number_input, {}),
    "slider": (st.slider, {}),
    "toggle": (st.toggle, {}),
    "words": (st.multiselect, {"accept_new_options": True, "max_selections": 50}),
}


def draw(widgets: Iterable[Widget], slots: Slots | None = None) -> None:
    for is_text, run in groupby(widgets, lambda widget: isinstance(widget, Text)):
        if is_text:  # neighbours share one element, because each element costs the browser time
            st.html(blocks_html(text for text in run if isinstance(text, Text)))
        else:
            for widget in run:
                _draw(widget, slots or {})


def _draw(widget: Widget, slots: Slots) -> None:
    match widget:
        case Heading():
            st.html(heading_html("", widget.label, (), current_session().t("sentence_separator")))
        case Button():
            kind: Any = "primary" if widget.is_primary else "secondary"
            st.button(
                _label(widget), widget.key, on_click=click(**widget.action), icon=_icon(widget), type=kind
            )
        case Input():
            _input(widget)
        case PageLink():
            side: Any = "right" if widget.icon == "arrow_forward" else "left"
            st.page_link(
                f"pages/{widget.page}.py", label=widget.label, icon=_icon(widget), icon_position=side
            )
        case Slot():
            slots[widget.key]()
        case Box(layout="column"):
            with st.container(key=widget.key):
                draw(widget.items, slots)
        case Box():
            with row(widget.key, "center" if widget.is_centred else "bottom", widget.layout == "row"):
                draw(widget.items, slots)
        case Panel(is_popover=True):
            kind = "secondary" if widget.icon else "tertiary"
            with st.popover(
                widget.label, icon=_icon(widget), key=widget.key, disabled=widget.is_off, type=kind
            ):
                draw(widget.body(), slots)
        case Panel():  # the label may hold the name of a sheet
            panel(widget.key, as_code(widget.label), lambda: draw(widget.body(), slots), widget.icon)


def _label(widget: Button | Input) -> str:
    return as_code(widget.label) if widget.is_typed else widget.label


def _icon(widget: Button | PageLink | Panel) -> str | None:
    return f":material/{widget.icon}:" if widget.icon else None


def _input(control: Input) -> None:
    widget, usual = _WIDGETS[control.kind]
    given = {"help": control.help, "placeholder": control.placeholder, "width": control.width}
    given |= {
        "accept_new_options": control.accepts_new,
        "label_visibility": control.hides_label and "collapsed",
    }
    details = usual | {name: value for name, value in given.items() if value}
    details |= {name if name == "step" else f"{name}_value": limit for name, limit in control.limits.items()}
    if control.kind == "number" and not control.limits:
        details |= {"value": None, "format": "%g", "step": 1.0}
    if control.options:
        details |= {
            "options": [*control.options],
            "format_func": lambda each: control.options.get(each, each),
        }

    def change(value: Any) -> None:
        if value is not None or control.kind != "pills":  # a second click on a pill would clear it
            act(**control.action, **{control.argument: value})

    bound(widget, control.key, _label(control), control.value, change, **details)
