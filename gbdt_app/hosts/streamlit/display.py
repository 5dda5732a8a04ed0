"""Draws the lesson's blocks as Streamlit elements, and gets the model that a page shows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, groupby

import streamlit as st

from gbdt_app.hosts.streamlit import waiting, widgets
from gbdt_app.hosts.streamlit.connection import current_session
from gbdt_app.hosts.streamlit.ready_figure import ReadyFigure
from gbdt_app.lesson.blocks import Beside, Block, Chart, Diagram, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.render import charts
from gbdt_app.render.drawing import image_html
from gbdt_app.render.markup import blocks_html, heading_html
from gbdt_app.session.host import fit_job
from gbdt_app.session.pages import frame
from gbdt_app.session.pages.widgets import notes
from gbdt_app.session.stage import current_lesson
from gbdt_app.session.state import Session
from gbdt_engine import InputError
from gbdt_engine._inspect import Note, Trace


def heading(title: str, *sentences: str, kicker: str = "") -> None:
    st.html(heading_html(kicker, title, sentences, current_session().t("sentence_separator")))


def caption(text: str) -> None:
    show([Text(text, "caption")])


def show_notes(messages: Iterable[Note | InputError], *overrides: str) -> None:
    show(notes(replace(current_session().t, overrides=overrides), messages))


def show(blocks: Sequence[Block], name: str = "") -> None:
    """`name` keeps charts apart when a page draws more than one list of blocks."""
    place = count()
    for has_picture, run in groupby(blocks, _has_picture):
        if has_picture:
            for block in run:
                _show_picture(block, f"{name}-{next(place)}")
        else:  # neighbours share one element, because each element costs the browser time
            st.html(blocks_html(run))
            next(place)


def _has_picture(block: Block) -> bool:
    if isinstance(block, Beside):
        return any(map(_has_picture, [*block.left, *block.right]))
    return isinstance(block, Chart | Diagram)


def _show_picture(block: Block, key: str) -> None:
    match block:
        case Chart():
            spec = charts.chart_spec(block)
            st.plotly_chart(ReadyFigure(spec), config=charts.CONFIG, key=f"chart{key}")
        case Diagram():  # an image, as `st.graphviz_chart` is slow in the browser and `st.html` drops SVG
            st.html(image_html(block))
        case Beside():
            shares = [block.left_share, 1 - block.left_share]
            left, right = st.columns(shares, gap="medium", vertical_alignment="center")
            with left:
                show(block.left, f"{key}-left")
            with right:
                show(block.right, f"{key}-right")


def current_trace() -> Trace | None:
    """Returns the reader's model. While there is none, the page says why instead."""
    session = current_session()
    try:
        return _model(session)
    except InputError as error:
        widgets.draw(frame.untrainable(session, error))
        return None


def lesson_or_reason() -> Lesson | None:
    """Returns the reader's lesson. While there is none, the page says why instead."""
    return None if current_trace() is None else current_lesson(current_session())


def _model(session: Session) -> Trace | None:
    project = session.project
    if trace := session.models.get(project):
        return trace
    if trace := waiting.result(
        "fit", project, fit_job(project), lambda: widgets.draw(frame.fewer_trees(session))
    ):
        session.keep_model(project, trace)
    return trace
