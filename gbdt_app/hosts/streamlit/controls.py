"""Widgets that show a value of the session's, and send each change back to it as an action."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.hosts.streamlit.connection import act, connection, current_session
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.render.plain import one_line
from gbdt_app.session.state import Session

Option = TypeVar("Option")
_JUMPS_SHOWN, _MOST_JUMPS = "jumps-shown", 10**9


def as_code(text: str) -> str:
    """Quotes a label that holds users' text. Labels parse Markdown everywhere but in a code span."""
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
    """Draws a widget that shows `current`, and calls `change` with each value that the reader chooses."""
    # Each language has its own key, because Streamlit stores a choice as its label.
    key = f"{name}-{current_session().t.language}"
    option_labels = map(details.get("format_func", str), details.get("options", ()))
    look = hash((label, details.get("min_value"), details.get("max_value"), *option_labels))
    # A widget whose code loads late misses a value that was set in an earlier run, and reports its default as
    # the reader's choice. So the value is its default too, unless it needs None for that to be clearable.
    is_clearable = "value" in details
    if widget is st.selectbox:
        details["index"] = list(details["options"]).index(current) if current in details["options"] else None
    elif not is_clearable:
        argument = "default" if widget in (st.pills, st.segmented_control, st.multiselect) else "value"
        details[argument] = current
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
    """Draws a hidden slider. Each browser message repeats all widgets' values, and this one dates them."""
    if st.session_state.get(_JUMPS_SHOWN) != session.jumps:
        st.session_state[_JUMPS_SHOWN] = session.jumps
    st.slider(_JUMPS_SHOWN, 0, _MOST_JUMPS, session.jumps, key=_JUMPS_SHOWN)


def _is_from_before(key: str, value: Any) -> bool:
    """Detects an old table's value, repeated by a click that was sent before the table changed."""
    old, jumps = st.session_state.get(f"{key}-replaced", (None, 0))
    return bool(value == old and st.session_state.get(_JUMPS_SHOWN, jumps) < jumps)


def chosen(widget: Callable[..., Any], name: str, label: str, default: Option, **details: Any) -> Option:
    """Draws a view option and returns its value, which lasts across pages and languages."""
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
    """Draws pills of which any number can be ticked. Returns the ticked ones in the order of `labels`."""
    choices = current_session().choices
    current = [each for each in labels if each in choices.get(name, usual)]
    details = {"options": list(labels), "format_func": labels.get, "selection_mode": "multi", "wrap": True}
    bound(st.pills, name, label, current, lambda ticked: act("choose", name=name, value=ticked), **details)
    return tuple(current)


def tabs(name: str, options: Sequence[Option], section: str) -> Option:
    """Draws a row of views and returns the chosen one, so that no other view is computed."""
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
    """Returns the index of the output to show. Only a multiclass model offers a choice."""
    if not (owners := lesson.target.owners):
        return 0
    label = lesson.t("nav.class")
    return pick(name, label, range(len(owners)), owners.__getitem__, default=default, width=190)


def panel(name: str, label: str, body: Callable[[], None], icon: str | None = None) -> None:
    """Draws an expander that starts closed. `body` runs only while it is open."""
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
