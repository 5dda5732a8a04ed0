"""Whatever may take a while is done on the spot if it is small, and otherwise with a bar and a way out."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.project import costs
from gbdt_app.render.markup import blocks_html
from gbdt_app.ui.controls import guarded, row
from gbdt_app.ui.errands import Errand
from gbdt_app.ui.state import Chore, Visitor, visitor
from gbdt_engine._inspect import Note

Value = TypeVar("Value")

QUIET_SECONDS = 0.8  # for which the page stays as it was, so that a short wait makes no flicker
_LOOK_SECONDS = 0.3
NOT_FINISHED = Note("not_finished", warning=True)


class Task(NamedTuple, Generic[Value]):
    work: Callable[[], Value]
    seconds: float  # from `costs`
    words: str = "view"  # under `waiting` in the catalogue

    @property
    def is_instant(self) -> bool:
        return self.seconds <= costs.INSTANT


def result(
    name: str, inputs: Hashable, task: Task[Value], other_way: Callable[[], None] = lambda: None
) -> Value | None:
    """Kept until its inputs change. While there is none to give, a bar or a button is drawn in its place."""
    current = visitor()
    errand = current.remember(name, inputs, partial(Errand, task.work))
    if task.is_instant:
        errand.run_here()
    if errand.is_done():
        return errand.result()
    if errand.is_cancelled or (task.seconds > costs.LONG and current.linked == current.project):
        _ask(current, name, errand, other_way)
        return None
    is_new = not errand.is_running
    current.errands.send(name, errand)
    if errand.is_done(within=QUIET_SECONDS * is_new):
        return errand.result()
    bar(name, errand, task.words)
    return None


def _ask(current: Visitor, name: str, errand: Errand[Any], other_way: Callable[[], None]) -> None:
    t, current.is_asked = current.t, True
    cause = "waiting.stopped" if errand.is_cancelled else "waiting.linked"

    def start() -> None:
        current.linked, errand.is_cancelled = None, False

    with st.container(key=f"asking-{name}", border=True):
        st.html(blocks_html([Text(t.explain(NOT_FINISHED) if errand.has_failed else t(cause))]))
        with row():
            label = t("waiting.again" if errand.is_cancelled else "waiting.start")
            st.button(label, f"start-{name}", on_click=guarded(start), type="primary")
            other_way()


@st.fragment(run_every=_LOOK_SECONDS)
def bar(name: str, errand: Errand[Any], words: str) -> None:
    """The rest of the page is drawn and alive meanwhile."""
    current, share = visitor(), errand.share
    if current.is_page_drawn and (current.is_page_stale or not errand.is_running):
        st.rerun()
    t = current.t
    with row(f"waiting-{name}", "center", wrap=False):
        st.progress(share or 0.0, t("waiting.turn" if share is None else f"waiting.{words}"))
        st.button(t("waiting.cancel"), f"cancel-{name}", on_click=guarded(errand.cancel))


def then(
    current: Visitor,
    task: Task[Value],
    finish: Callable[[Callable[[], Value]], object],
    of_project: bool = True,
    give_up: Callable[[], object] = lambda: None,
) -> None:
    """For a callback. `finish` gets a function that gives the result, or raises its refusal.

    Work `of_project` is dropped if the visitor changes their project before it is done.
    """
    errand = Errand(task.work)
    if task.is_instant:
        errand.run_here()
        finish(errand.result)
    else:
        current.chore = Chore(errand, task.words, finish, current.project if of_project else None, give_up)


def tend_chore(current: Visitor) -> None:
    """Runs before anything that shows a table, in the place of the page's messages."""
    if (chore := current.chore) is None:
        return
    errand, is_outdated = chore.errand, chore.project not in (None, current.project)
    if errand.is_cancelled or is_outdated:
        current.chore = None
        current.messages += [NOT_FINISHED] * errand.has_failed
        chore.give_up()
        st.rerun()
    elif errand.is_done():
        current.chore = None
        guarded(chore.finish, errand.result)()
        st.rerun()  # edits may have queued behind it
    else:
        current.errands.send("chore", errand)
        bar("chore", errand, chore.words)
