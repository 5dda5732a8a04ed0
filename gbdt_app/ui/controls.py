"""Widgets that show a value from the visitor's state and hand changes back to it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales.names import short_name
from gbdt_app.render.plain import one_line
from gbdt_app.ui.state import Visitor, visitor
from gbdt_engine import InputError

Option = TypeVar("Option")
_CUE_SHOWN, _MOST_CUES = "cue-shown", 10**9


def as_typed(text: str) -> str:
    """Users' text inside a Markdown label. A code span is the only place where nothing is parsed."""
    text = short_name(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {one_line(text)} {fence}"


def guarded(action: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A callback whose refusal becomes a message and leaves the work as it was."""

    def run() -> None:
        visitor().is_page_stale = True
        try:
            action(*arguments)
        except InputError as error:
            visitor().messages.append(error)

    return run


def bound(
    widget: Callable[..., Any],
    name: str,
    label: str,
    current: Any,
    change: Callable[[Any], object],
    **details: Any,
) -> None:
    # A key for each language, because Streamlit remembers a choice by its label.
    key = f"{name}-{visitor().t.language}"
    shown = details.get("format_func", str)
    look = hash(
        (label, details.get("min_value"), details.get("max_value"), *map(shown, details.get("options", ())))
    )
    # A widget whose code loads late misses a value that was set in an earlier run, and reports its default as
    # the reader's choice. So the value is its default too, unless it needs None for that to be clearable.
    is_clearable = "value" in details
    if widget is st.selectbox:
        details["index"] = list(details["options"]).index(current) if current in details["options"] else None
    elif not is_clearable:
        details["default" if widget in (st.pills, st.segmented_control, st.multiselect) else "value"] = (
            current
        )
    # Setting the value on every run would snatch back a slider that is still being dragged.
    if (
        is_clearable
        or key not in st.session_state
        or st.session_state[key] != current
        or st.session_state.get(f"{key}-look") != look
    ):
        if st.session_state.get(key, current) != current:
            st.session_state[f"{key}-replaced"] = (st.session_state[key], visitor().cue)
        st.session_state[key], st.session_state[f"{key}-look"] = current, look

    def report() -> None:
        nonlocal current
        # A browser that is behind may repeat the value of a widget that has gone, or name a choice that has.
        if (value := st.session_state[key]) == current or _is_from_before(key, value):
            return
        if widget is not st.selectbox or value in details["options"] or details.get("accept_new_options"):
            change(current := value)

    widget(label, key=key, on_change=guarded(report), **details)


def note_table_shown(current: Visitor) -> None:
    """Every message from the browser repeats every widget's value, and this hidden one dates the others."""
    if st.session_state.get(_CUE_SHOWN) != current.cue:
        st.session_state[_CUE_SHOWN] = current.cue
    st.slider(_CUE_SHOWN, 0, _MOST_CUES, current.cue, key=_CUE_SHOWN)


def _is_from_before(key: str, value: Any) -> bool:
    """A click that crosses a change of table brings the old table's values along. Nobody chose those."""
    old, cue = st.session_state.get(f"{key}-replaced", (None, 0))
    return bool(value == old and st.session_state.get(_CUE_SHOWN, cue) < cue)


def chosen(widget: Callable[..., Any], name: str, label: str, default: Option, **details: Any) -> Option:
    """A view option, which lives on across pages and languages."""
    choices = visitor().choices
    current = choices.get(name, default)
    if "options" in details and current not in details["options"]:
        current = default
    if "max_value" in details and current is not None:
        current = min(current, details["max_value"])
    bound(widget, name, label, current, lambda value: choices.update({name: value}), **details)
    return cast(Option, current)


def pick(
    name: str, label: str, options: Sequence[Option], shown: Callable[[Option], str] = str, **details: Any
) -> Option:
    default: Option = details.pop("default", options[0])
    return chosen(st.selectbox, name, label, default, options=options, format_func=shown, **details)


def ticks(name: str, label: str, labels: Mapping[str, str], usual: Sequence[str]) -> tuple[str, ...]:
    """Any of some options, in their own order."""
    choices = visitor().choices
    current = [each for each in labels if each in choices.get(name, usual)]
    details = {"options": list(labels), "format_func": labels.get, "selection_mode": "multi", "wrap": True}
    bound(st.pills, name, label, current, lambda ticked: choices.update({name: ticked}), **details)
    return tuple(current)


def tabs(name: str, options: Sequence[Option], section: str) -> Option:
    """A row of views, of which only the chosen one is computed."""
    t = visitor().t
    return chosen(
        st.segmented_control,
        f"view-{name}",
        t("word.view"),
        options[0],
        options=options,
        format_func=lambda option: t(f"{section}.{option}"),
        required=True,
        label_visibility="collapsed",
    )


def class_picker(lesson: Lesson, name: str, default: int = 0) -> int:
    """The output to show: there is a choice only in multiclass."""
    if not (owners := lesson.target.owners):
        return 0
    return pick(
        name, lesson.t("nav.class"), range(len(owners)), owners.__getitem__, default=default, width=190
    )


def panel(name: str, label: str, body: Callable[[], None], icon: str | None = None) -> None:
    """Closed by default, and free while it is closed."""
    choices, key = visitor().choices, f"panel-{name}-{visitor().t.language}"
    if key not in st.session_state or choices.get(f"panel-{name}-label") != label:
        # Streamlit takes a new label for a new panel.
        st.session_state[key] = choices.get(f"panel-{name}", False)
    choices[f"panel-{name}-label"] = label
    holder = st.expander(label, key=key, on_change=guarded(lambda: None), icon=icon and f":material/{icon}:")
    choices[f"panel-{name}"] = holder.open
    if holder.open:
        with holder:
            body()


def row(
    key: str | None = None, vertical_alignment: Literal["bottom", "center"] = "bottom", wrap: bool = True
) -> DeltaGenerator:
    return st.container(horizontal=True, wrap=wrap, key=key, vertical_alignment=vertical_alignment)
