"""Blocks → Streamlit elements."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import streamlit as st

from gbdt_app.lesson.blocks import Beside, Block, Box, Chart, Diagram, Formula, Surface, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.render import charts
from gbdt_app.render.dot import to_dot
from gbdt_app.render.markup import StaticBlock, block_html, heading_html
from gbdt_app.render.surface_chart import surface_spec
from gbdt_app.ui.controls import train
from gbdt_app.ui.state import visitor
from gbdt_engine import InputError
from gbdt_engine._errors import Note


def heading(title: str, *sentences: str, kicker: str = "") -> None:
    st.html(heading_html(kicker, title, sentences, visitor().t("sentence_separator")))


def caption(text: str) -> None:
    show([Text(text, "caption")])


def told(notes: Iterable[Note | InputError]) -> list[Block]:
    t = visitor().t
    return [
        Text(t.explain(note), "note" if isinstance(note, Note) and not note.warning else "warning")
        for note in notes
    ]


def show(blocks: Sequence[Block], name: str = "") -> None:
    """`name` keeps pictures apart when a page draws more than one list of blocks."""
    shares_the_screen = sum(isinstance(block, Formula) for block in blocks) > 1
    # Neighbouring text goes out as one element: each element costs the browser time on every click.
    for place, (is_static, run) in enumerate(groupby(blocks, lambda block: isinstance(block, StaticBlock))):
        group = list(run)
        if is_static:
            st.html("".join(block_html(block) for block in group if isinstance(block, StaticBlock)))
            continue
        for offset, block in enumerate(group):
            _show_picture(block, f"{name}-{place}-{offset}", shares_the_screen)


def _size(diagram: Diagram, shares_the_screen: bool) -> str:
    """A class in app.css. A deep tree makes the page scroll, because shrinking it would hide its text."""
    depth = max(item.depth for item in diagram.items if isinstance(item, Box))
    if diagram.full_size:
        return "full"
    if depth > 3:
        return "deep"
    return "short" if depth < 3 and (shares_the_screen or len(diagram.items) > 1) else "tall"


def _show_picture(block: Block, key: str, shares_the_screen: bool) -> None:
    match block:
        case Diagram():
            st.container(key=f"diagram-{_size(block, shares_the_screen)}{key}").graphviz_chart(
                to_dot(block), width="stretch", alt=block.description
            )
        case Chart():
            st.plotly_chart(
                charts.as_figure(charts.chart_spec(block)), config=charts.CONFIG, key=f"chart{key}"
            )
        case Surface():
            spec = surface_spec(block, block.rounds[-1])
            st.plotly_chart(charts.as_figure(spec), config=charts.CONFIG, key=f"surface{key}")
        case Beside():
            left, right = st.columns(
                [block.left_share, 1 - block.left_share], gap="medium", vertical_alignment="center"
            )
            with left:
                show(block.left, f"{key}-left")
            with right:
                show(block.right, f"{key}-right")


def current_lesson() -> Lesson | None:
    """The visitor's lesson. When the table cannot be trained on, says why instead."""
    current = visitor()
    try:
        trace = train(current.project)
    except InputError as error:
        heading(current.t("untrainable"))
        show(told([error]))
        st.page_link("pages/data.py", label=current.t("go_to_data"), icon=":material/table:")
        return None
    matches = (trace.data.row_numbers == current.followed).nonzero()[0]
    return Lesson(trace, current.t, int(matches[0]) if len(matches) else None, current.picked_leaf)
