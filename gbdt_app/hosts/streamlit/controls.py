"""Widgets that show a value of the session's, and send each change back to it as an action."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.hosts.streamlit.connection import act, connection, current_session
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales.names import short_name
from gbdt_app.render.plain import one_line
from gbdt_app.session.state import Session

Option = TypeVar("Option")
_JUMPS_SHOWN, _MOST_JUMPS = "jumps-shown", 10**9


def as_typed(text: str) -> str:
    """Users' text inside a Markdown label. A code span is the only place where nothing is parsed."""
    text = short_name(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {one_line(text)} {fence}"


def click(do: str, **arguments: Any) -> Callable[[], None]:
    """Returns a button's callback, which sends one action."""
    return partial(act, do, **arguments)


def redrawing(change: Callable[[], object] = lambda: None) -> Callable[[], None]:
    """Returns a callback that sends no action, but has the whole page drawn again and not only a fragment."""

    def run() -> None:
        connection().is_page_stale = True
        change()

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
    key = f"{name}-{current_session().t.language}"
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
            st.session_state[f"{key}-replaced"] = (st.session_state[key], current_session().jumps)
        st.session_state[key], st.session_state[f"{key}-look"] = current, look

    def report() -> None:
        nonlocal current
        # A browser that is behind may repeat the value of a widget that has gone, or name a choice that has.
        if (value := st.session_state[key]) == current or _is_from_before(key, value):
            return
        if widget is not st.selectbox or value in details["options"] or details.get("accept_new_options"):
            change(current := value)

    widget(label, key=key, on_change=redrawing(report), **details)


def note_table_shown(session: Session) -> None:
    """Every message from the browser repeats every widget's value, and this hidden one dates the others."""
    if st.session_state.get(_JUMPS_SHOWN) != session.jumps:
        st.session_state[_JUMPS_SHOWN] = session.jumps
    st.slider(_JUMPS_SHOWN, 0, _MOST_JUMPS, session.jumps, key=_JUMPS_SHOWN)


def _is_from_before(key: str, value: Any) -> bool:
    """A click that crosses a change of table brings the old table's values along. Nobody chose those."""
    old, jumps = st.session_state.get(f"{key}-replaced", (None, 0))
    return bool(value == old and st.session_state.get(_JUMPS_SHOWN, jumps) < jumps)


def chosen(widget: Callable[..., Any], name: str, label: str, default: Option, **details: Any) -> Option:
    """A view option, which lives on across pages and languages."""
    choices = current_session().choices
    current = choices.get(name, default)
    if "options" in details and current not in details["options"]:
        current = default
    if "max_value" in details and current is not None:
        current = min(current, details["max_value"])
    bound(widget, name, label, current, lambda value: act("choose", name=name, value=value), **details)
    return cast(Option, current)


def pick(
    name: str, label: str, options: Sequence[Option], shown: Callable[[Option], str] = str, **details: Any
) -> Option:
    default: Option = details.pop("default", options[0])
    return chosen(st.selectbox, name, label, default, options=options, format_func=shown, **details)


def ticks(name: str, label: str, labels: Mapping[str, str], usual: Sequence[str]) -> tuple[str, ...]:
    """Any of some options, in their own order."""
    choices = current_session().choices
    current = [each for each in labels if each in choices.get(name, usual)]
    details = {"options": list(labels), "format_func": labels.get, "selection_mode": "multi", "wrap": True}
    bound(st.pills, name, label, current, lambda ticked: act("choose", name=name, value=ticked), **details)
    return tuple(current)


def tabs(name: str, options: Sequence[Option], section: str) -> Option:
    """A row of views, of which only the chosen one is computed."""
    t = current_session().t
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
    widgets, key = connection().widgets, f"panel-{name}-{current_session().t.language}"
    if key not in st.session_state or widgets.get(f"panel-{name}-label") != label:
        # Streamlit takes a new label for a new panel.
        st.session_state[key] = widgets.get(f"panel-{name}", False)
    widgets[f"panel-{name}-label"] = label
    holder = st.expander(label, key=key, on_change=redrawing(), icon=icon and f":material/{icon}:")
    widgets[f"panel-{name}"] = holder.open
    if holder.open:
        with holder:
            body()


def row(
    key: str | None = None, vertical_alignment: Literal["bottom", "center"] = "bottom", wrap: bool = True
) -> DeltaGenerator:
    return st.container(horizontal=True, wrap=wrap, key=key, vertical_alignment=vertical_alignment)
