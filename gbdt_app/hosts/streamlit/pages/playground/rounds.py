"""The Playground's main view: the model's predictions after each round."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.hosts.streamlit import display, waiting, widgets
from gbdt_app.hosts.streamlit.connection import act, connection
from gbdt_app.hosts.streamlit.controls import row
from gbdt_app.hosts.streamlit.pages.playground import component
from gbdt_app.session.pages.playground import point_editing, surface
from gbdt_app.session.state import Session
from gbdt_engine._inspect import Trace


def show(session: Session, goal: Callable[[Trace], dict[str, Any]] | None = None) -> None:
    """Draws the view. With the `goal` of a challenge, no point can be changed."""
    view = "challenge" if goal else "rounds"
    axes, held = row("playground-axes", "center"), row("playground-held")
    last = session.cache.get("last-picture", (session.table.id, session.t, view), dict[str, Any])
    with st.container(key="playground-wait"):
        trace = display.current_trace()
        output, scene = _scene(session, trace, axes, held) if trace else (0, None)
    if trace and scene:
        editing = None if goal else point_editing(session, trace)
        last.update(scene=scene, editing=editing, challenge=goal and goal(trace))
    # While a job makes the new picture, the old one stays and takes clicks, except in a challenge.
    elif goal or not (last and connection().jobs.wanted):
        return
    number = component.draw(session, view, **last)
    if trace and number in range(len(trace.scores)):
        act("open_round", number=number, tree=trace.tree_of(output))
        st.switch_page("pages/walkthrough.py")


def _scene(
    session: Session, trace: Trace, axes: DeltaGenerator, held: DeltaGenerator
) -> tuple[int, str | None]:
    """Returns the index of the output that is shown, and the scene, which is None until it is ready."""
    view = surface(session, trace)
    for holder, controls in ((axes, view.axes), (held, view.held)):
        with holder:
            widgets.draw(controls)
    return view.output, waiting.result("surface", view.inputs, view.job)
