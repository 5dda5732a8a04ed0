"""Blocks → Streamlit elements."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, groupby

import streamlit as st

from gbdt_app.lesson.blocks import Beside, Block, Chart, Diagram, Text
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.render import charts
from gbdt_app.render.drawing import image_html
from gbdt_app.render.markup import blocks_html, heading_html
from gbdt_app.render.ready_figure import ReadyFigure
from gbdt_app.ui import fitting
from gbdt_app.ui.state import visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import Note, Trace


def heading(title: str, *sentences: str, kicker: str = "") -> None:
    st.html(heading_html(kicker, title, sentences, visitor().t("sentence_separator")))


def caption(text: str) -> None:
    show([Text(text, "caption")])


def told(notes: Iterable[Note | InputError], *overrides: str) -> list[Block]:
    t = replace(visitor().t, overrides=overrides)
    return [
        Text(t.explain(note), "note" if isinstance(note, Note) and not note.warning else "warning")
        for note in notes
    ]


def show(blocks: Sequence[Block], name: str = "") -> None:
    """`name` keeps charts apart when a page draws more than one list of blocks."""
    place = count()
    for has_picture, run in groupby(blocks, _has_picture):
        if has_picture:
            for block in run:
                _show_picture(block, f"{name}-{next(place)}")
        else:  # as one piece of HTML: each element costs the browser time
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
        case Diagram():
            st.html(image_html(block))
        case Beside():
            shares = [block.left_share, 1 - block.left_share]
            left, right = st.columns(shares, gap="medium", vertical_alignment="center")
            with left:
                show(block.left, f"{key}-left")
            with right:
                show(block.right, f"{key}-right")


def current_trace() -> Trace | None:
    """The visitor's model. While there is none, says why instead."""
    current = visitor()
    try:
        return fitting.model(current)
    except InputError as error:
        heading(current.t("untrainable"))
        show(told([error]))
        if error.code == "too_much_work":
            fitting.offer_trees(current, error.details["limit"])
        st.page_link("pages/data.py", label=current.t("go_to_data"), icon=":material/table:")
        return None


def current_lesson() -> Lesson | None:
    current, trace = visitor(), current_trace()
    if trace is None:
        return None
    matches = (trace.data.row_numbers == current.work.followed).nonzero()[0]
    new_row = current.remember("new-row", current.project, lambda: current.project.new_values(trace.data))
    followed = int(matches[0]) if len(matches) else None
    return open_lesson(trace, current.t, followed, new_row, current.choices.get("threshold", 0.5))
