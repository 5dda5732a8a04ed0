"""The address bar carries the project, so that a refresh keeps the work and the address is a share link."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from gbdt_app.lesson.outline import Place
from gbdt_app.locales import LANGUAGES, Translator, language_for
from gbdt_app.project import storage
from gbdt_app.project.examples import example
from gbdt_app.ui.state import Visitor
from gbdt_engine import InputError

PAGES = ("walkthrough", "data", "convergence", "predict", "playground", "practice", "present", "share")


def open_link(current: Visitor) -> None:
    """Runs once, when a visitor arrives."""
    query = st.query_params.to_dict()
    language = query.get("lang", "")
    current.t = Translator(language if language in LANGUAGES else language_for(st.context.locale))
    try:
        current.project = storage.from_query(query) or current.project
    except InputError as error:
        current.messages.append(error)
        return
    current.place = Place.from_code(query.get("step", "")) or current.place


def project_query(current: Visitor) -> dict[str, str] | None:
    """None when the project is too big for a link."""
    query = current.remember("query", current.project, lambda: storage.to_query(current.project))
    # Judged with the longest page and step, so that a link does not come and go as the reader moves.
    longest = {"step": Place("residuals", 1000, 19, 62).code, "lang": "zh-Hant"}
    fits = query is not None and len(_url("convergence", query | longest)) <= storage.MAX_LINK_CHARS
    return query if fits else None


def _view(current: Visitor) -> dict[str, str]:
    return ({} if current.place == Place() else {"step": current.place.code}) | {"lang": current.t.language}


def link(current: Visitor, page: str) -> str | None:
    query = project_query(current)
    return (query and _url(page, query | _view(current))) or None


def _url(page: str, query: dict[str, str]) -> str:
    here = urlsplit(st.context.url or "http://localhost:8501")
    parent, _, last = here.path.rstrip("/").rpartition("/")
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"/{base}" if base else parent if last in PAGES else here.path.rstrip("/")
    return f"{here.scheme}://{here.netloc}{root}/{'' if page == PAGES[0] else page}?{urlencode(query)}"


def update_address(current: Visitor) -> None:
    query = project_query(current)
    view = _view(current) if query is not None else {"lang": current.t.language}
    wanted = view if query is None or current.project == example("article") else query | view
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
