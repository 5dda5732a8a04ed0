"""What the two pictured views share: the choice of axes, and the component that draws them."""

from typing import Any

import streamlit as st

from gbdt_app.hosts.streamlit.controls import pick
from gbdt_app.lesson.playground.slicing import best_columns
from gbdt_app.locales.names import short_name
from gbdt_app.render import web_files
from gbdt_app.session.state import Session
from gbdt_app.tables import Table
from gbdt_engine._inspect import Trace

_NO_COLUMN = -1


def extent(session: Session) -> Table | None:
    """Returns a pattern as it was generated, so that the axes stay still when points are added."""
    recipe = session.table.recipe
    return session.cache.get("extent", recipe, lambda: recipe.project().table if recipe else None)


def pick_columns(session: Session, trace: Trace) -> list[int]:
    t, features = session.t, trace.data.features
    first, second = [*best_columns(trace), _NO_COLUMN][:2]
    if session.table.recipe or len(features) == 1:
        return list(range(len(features)))

    def name(column: int) -> str:
        return t("word.none") if column == _NO_COLUMN else short_name(str(features[column].name))

    across = pick("across", t("playground.across"), range(len(features)), name, default=first, width=210)
    others = [_NO_COLUMN, *(column for column in range(len(features)) if column != across)]
    default = second if second in others else first
    up = pick("up", t("playground.up"), others, name, default=default, width=210)
    return [across] if up == _NO_COLUMN else [across, up]


def draw(session: Session, view: str, scene: str, **details: Any) -> Any:
    """Draws a view. Returns the round that the reader asked to open, which only the browser knows."""
    delivery = {"view": view, "scene": scene, "words": session.t.section("playground.say"), **details}
    delivery |= {"entry": "playground.js", "sources": web_files.sources("playground")}
    component = st.components.v2.component("playground", js=web_files.loader(), isolate_styles=False)
    return component(key=f"playground-{view}", data=delivery, on_round_change=lambda: None).round
