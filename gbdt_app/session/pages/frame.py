"""What stands around every page, and what a page shows in place of a model that it cannot have."""

from collections.abc import Iterator
from typing import Any

from gbdt_app.lesson.advice import forced_split_problem
from gbdt_app.lesson.blocks import Text
from gbdt_app.project import costs
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage.kept import MAX_KEPT_CELLS
from gbdt_app.session.controls import controls_view
from gbdt_app.session.host import fit_job
from gbdt_app.session.pages.widgets import Box, Button, Heading, PageLink, Slot, Widget, as_json, notes
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace

_FEWER_TREES = (100, 50, 20, 10, 5, 2, 1)


def messages(session: Session) -> Iterator[Widget]:
    t = session.t
    yield from notes(t, session.messages)
    if session.notices:
        dismiss = Button("dismiss-notices", t("data.dismiss"), {"do": "dismiss", "what": "notices"})
        yield Box([*notes(t, session.notices), dismiss], layout="line", is_centred=True)


def under_settings(session: Session) -> Iterator[Widget]:
    t, unsaved = session.t, list[Widget]()
    if at_risk := exchange.at_risk(session):
        cause = t("shelf.too_big", cells=MAX_KEPT_CELLS) if session.browser.can_keep else t("shelf.refused")
        risk = t("shelf.at_risk", names=[opened.name for opened in at_risk])
        unsaved.append(Text(t.sentences([risk, cause]), "warning"))
    if session.table in at_risk:
        unsaved.append(Slot("project"))
    yield Box(unsaved, "unsaved", "column")
    if count := len(session.project.forced):
        remove = {"do": "remove_forced", "places": [*range(count)]}
        yield Button("unforce-all", t("force.remove_all", count=count), remove, "undo")
    if (opened := session.table.origin) in EXAMPLES and session.project.settings == example(opened).settings:
        yield Text(t(f"example.{opened}.notice"), "caption")


def untrainable(session: Session, error: InputError) -> list[Widget]:
    t = session.t
    offer = [_use_trees(session, error.details["limit"])] if error.code == "too_much_work" else []
    return [Heading(t("untrainable")), *notes(t, [error]), *offer, PageLink("data", t("go_to_data"), "table")]


def fewer_trees(session: Session) -> list[Widget]:
    """Offers a number of trees that would be quick to fit, in place of a long fit."""
    count, seconds = session.project.settings.n_estimators, fit_job(session.project).seconds
    fewer = next((n for n in _FEWER_TREES if n < count and seconds * n / count < costs.LONG), 0)
    return [_use_trees(session, fewer)] if fewer else []


def _use_trees(session: Session, count: int) -> Button:
    label = session.t("waiting.fewer", count=count)
    return Button("fewer-trees", label, {"do": "set_unchecked", "n_estimators": count})


def broken_splits(session: Session, trace: Trace) -> Iterator[Widget]:
    """Forced splits that an edit has made impossible stay in the project until the learner removes them."""
    for index, split in enumerate(session.project.forced):
        if problem := forced_split_problem(trace, split):
            action = {"do": "remove_forced", "places": [index]}
            remove = Button(f"drop-forced-{index}", session.t("force.remove"), action)
            yield Box([*notes(session.t, [problem]), remove], is_centred=True)


def site_frame(session: Session) -> dict[str, Any]:
    """Returns what stands around a static site's page. `Frame` in `web/site/types.d.ts` describes it."""
    return {
        "language": session.t.language,
        "settings": controls_view(session),
        "underSettings": as_json(under_settings(session)),
        "messages": as_json(messages(session)),
    }
