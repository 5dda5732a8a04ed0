"""The Playground's main view: the model's predictions after each round."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gbdt_app.hosts.streamlit import display, waiting
from gbdt_app.hosts.streamlit.connection import act, connection
from gbdt_app.hosts.streamlit.controls import chosen, pick, row
from gbdt_app.hosts.streamlit.pages.playground import component
from gbdt_app.hosts.streamlit.pages.predict import cell_controls
from gbdt_app.lesson.playground.plane import Plane
from gbdt_app.lesson.rules import Rules
from gbdt_app.locales.names import short_names
from gbdt_app.project import costs
from gbdt_app.project.examples.points import points_of
from gbdt_app.render.playground import packed_rounds
from gbdt_app.session.actions import edits
from gbdt_app.session.host import Job
from gbdt_app.session.state import Session
from gbdt_engine._inspect import Trace, label_text


def show(session: Session, goal: Callable[[Trace], dict[str, Any]] | None = None) -> None:
    """Draws the view. With the `goal` of a challenge, no point can be changed."""
    view = "challenge" if goal else "rounds"
    axes, held = row("playground-axes", "center"), row("playground-held")
    last = session.cache.get("last-picture", (session.table.id, session.t, view), dict[str, Any])
    with st.container(key="playground-wait"):
        trace = display.current_trace()
        output, scene = _scene(session, trace, axes, held) if trace else (0, None)
    if trace and scene:
        editing = None if goal else _editing(session, trace)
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
    t, project, data = session.t, session.project, trace.data
    with axes:
        columns, output = component.pick_columns(session, trace), 0
        # Where the classes share their trees, only a curve over one column belongs to one of them.
        if len(trace.start) > 1 and (len(trace.owners) > 1 or len(columns) == 1):
            names = short_names(map(label_text, data.classes))
            output = pick("surface-class", t("nav.class"), range(len(names)), names.__getitem__, width=230)
        cells = session.cache.get("new-cells", project, project.new_cells)
        others = {name: cell for column, (name, cell) in enumerate(cells.items()) if column not in columns}
        is_held = bool(others) and chosen(st.toggle, "hold", t("playground.hold"), False)
    with held:
        cell_controls(session, others if is_held else {})

    held_row = project.new_values(data) if is_held else None
    plane = Plane(Rules(data, t), columns, held_row, component.extent(session))
    job = Job(partial(packed_rounds, trace, plane, output, t), costs.of_surface(trace))
    inputs = (project, session.table.recipe, t, tuple(columns), output, is_held)
    return output, waiting.result("surface", inputs, job)


def _editing(session: Session, trace: Trace) -> dict[str, Any] | None:
    """Allows editing only a pattern whose columns keep their roles, so that a click gives a whole row."""
    project, classes = session.project, trace.data.classes
    has_same_features = project.features == project.table.names[:-1]
    has_same_task = bool(classes) == (len(project.features) > 1)
    if not (session.table.recipe and has_same_features and has_same_task):
        return None
    return {
        "table": session.table.id,
        "applied": session.applied_edit,
        "classes": classes,
        "points": points_of(project).tolist(),
        "refusal": edits.refusals(session),
    }
