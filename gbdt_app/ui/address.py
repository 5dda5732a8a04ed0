"""The page's address, and share links.

A browser keeps its addresses in its history, syncs them, and shows them on the projector. So a table of the
visitor's own is named there by an id that means nothing elsewhere. Only a link that they ask for holds it.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from gbdt_app.lesson.outline import OPENING, Place
from gbdt_app.locales import LANGUAGES, Translator, language_for
from gbdt_app.project import storage
from gbdt_app.project.examples import example_with, opening_example
from gbdt_app.ui.state import Arrival, Visitor
from gbdt_app.ui.work import Work
from gbdt_engine import InputError

PAGES = ("walkthrough", "data", "convergence", "predict", "playground", "practice", "present", "share")
WITH_STAGE = ("walkthrough", "present")
_LONGEST_VIEW = {
    **{"step": Place("residuals", 1000, 19, 62).code, "row": "50000", "why": "why_log_odds"},
    **{"view": "predictions", "threshold": "0.55", "lang": "zh-Hant"},
}


def open_link(current: Visitor) -> None:
    """Runs once, when a visitor arrives."""
    query = st.query_params.to_dict()
    language = query.get("lang", "")
    current.t = Translator(language if language in LANGUAGES else language_for(st.context.locale))
    # A step with no table has always meant the article's, in English.
    current.open_example("article" if "step" in query else opening_example(current.t.language))
    current.controls = tuple(query["controls"].split(".")) if "controls" in query else None
    current.awaits_tab = "table" in query and current.controls is None
    try:
        if project := storage.from_query(query):
            origin = "" if project.table.known else example_with(project.table) or ""
            current.open(Work(project, current.t("shelf.from_link"), origin))
            current.linked = project
    except InputError as error:
        current.notices.append(error)
    else:
        current.work.keep_bookmark(query)
    current.shelf, current.has_chosen = [current.work], False
    current.arrival = Arrival(query, current.work, current.project)


def names_a_table(query: Mapping[str, str]) -> bool:
    return not {"p", "example", "step", "table"}.isdisjoint(query)


def open_view(current: Visitor, page: str, query: Mapping[str, str]) -> None:
    """Runs once too, as soon as the page is known."""
    # Elsewhere the address names the opening example unasked.
    current.has_chosen |= page == "playground" and "example" in query
    if "view" in query:
        current.choices[f"view-{page}"] = query["view"]
    if re.fullmatch(r"0\.[0-9]{1,2}", written := query.get("threshold", "")) and float(written):
        current.choices["threshold"] = float(written)


def project_query(current: Visitor) -> dict[str, str] | None:
    """None when the project is too big for a link."""
    # Judged with the longest page and view, so that a link does not come and go as the reader moves.
    room, project = (
        storage.MAX_LINK_CHARS - len(_url("convergence", {"p": ""} | _LONGEST_VIEW)),
        current.project,
    )
    return current.remember("query", (project, id(project.table)), lambda: storage.to_query(project, room))


def carried(current: Visitor) -> dict[str, str] | None:
    """The project for the address bar, if its table is the app's own or came in that same address."""
    if current.work.origin or current.controls is not None:
        return project_query(current)
    arrival = current.arrival
    return (
        {"p": arrival.query["p"]}
        if arrival and "p" in arrival.query and arrival.project == current.project
        else None
    )


def _view(current: Visitor, page: str) -> dict[str, str]:
    fields = current.work.bookmark | {
        "view": current.choices.get(f"view-{page}"),
        "threshold": current.choices.get("threshold"),
        "lang": current.t.language,
    }
    return {name: str(value) for name, value in fields.items() if value not in (None, OPENING.code)}


def _alone(controls: Sequence[str] | None) -> dict[str, str]:
    """`embed` is Streamlit's own, and Community Cloud needs it in a frame."""
    return {} if controls is None else {"controls": ".".join(controls) or "none", "embed": "true"}


def link(current: Visitor, page: str, controls: Sequence[str] | None = None) -> str | None:
    """With `controls`, it opens the stage alone."""
    query = project_query(current)
    written = query and _url(page, query | _view(current, page) | _alone(controls))
    return written if written and len(written) <= storage.MAX_LINK_CHARS else None


def _url(page: str, query: dict[str, str]) -> str:
    return f"{home()}/{'' if page == PAGES[0] else page}?{urlencode(query)}"


def home() -> str:
    here = urlsplit(st.context.url or "http://localhost:8501")
    parent, _, last = here.path.rstrip("/").rpartition("/")
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"/{base}" if base else parent if last in PAGES else here.path.rstrip("/")
    return f"{here.scheme}://{here.netloc}{root}"


def for_browser(current: Visitor, page: str) -> dict[str, Any]:
    """What `assets/address.js` writes."""
    query = carried(current) or {"table": current.work.id}
    wanted = query | _view(current, page) | _alone(current.controls)
    return {
        "query": wanted,
        "hasStage": page in WITH_STAGE,
        "visit": current.visit,
        "cue": current.cue,
        "page": page,
    }
