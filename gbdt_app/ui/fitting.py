"""The visitor's model: one that they have, or a fit to wait for."""

from functools import partial

import streamlit as st

from gbdt_app.project import Project, costs, fitted
from gbdt_app.ui import waiting
from gbdt_app.ui.controls import guarded
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.waiting import Task
from gbdt_engine._inspect import Trace

_FEWER_TREES = (100, 50, 20, 10, 5, 2, 1)


def task(project: Project) -> Task[Trace]:
    data, settings = project.checked_dataset(), project.settings
    return Task(partial(fitted, data, settings, project.forced), costs.of_fit(data, settings), "fit")


def model(current: Visitor) -> Trace | None:
    project, count = current.project, current.project.settings.n_estimators
    if trace := current.models.get(project):
        return trace
    fit = task(project)

    def offer_fewer() -> None:
        if fewer := next((n for n in _FEWER_TREES if n < count and fit.seconds * n / count < costs.LONG), 0):
            offer_trees(current, fewer)

    if trace := waiting.result("fit", project, fit, offer_fewer):
        current.keep_model(project, trace)
    return trace


def offer_trees(current: Visitor, count: int) -> None:
    change = guarded(lambda: current.change_settings(n_estimators=count))
    st.button(current.t("waiting.fewer", count=count), "fewer-trees", on_click=change)
