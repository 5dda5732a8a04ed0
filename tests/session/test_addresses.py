"""What an address opens, and the links that a session gives out."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from gbdt_app.lesson.outline import Place
from gbdt_app.project.examples import example
from gbdt_app.session import address
from gbdt_app.session.open_table import OpenTable
from tests.samples import ARTICLE, PROJECTS
from tests.sessions import act, session_with


def opened(**query):
    session = session_with()
    address.open_link(session, query)
    address.open_view(session, "predict", query)
    return session


@pytest.mark.parametrize(
    ("query", "table"),
    [
        ({"lang": "zh-Hant"}, "article-zh-Hant"),
        ({"lang": "zh-Hans"}, "article-zh-Hans"),
        ({"lang": "zh-Hant", "step": "outputs-1-0-0"}, "article"),  # as release a7e3177 wrote it
        ({"lang": "zh-Hant", "example": "article"}, "article"),
    ],
)
def test_the_first_table_is_in_the_readers_language_unless_the_address_names_one(query, table):
    assert opened(**query).project == example(table)


@pytest.mark.parametrize("text", ["", "-1", "1e9", "0.00", "0.5.5", "9" * 5000, "²", "<b>"])
def test_a_damaged_view_in_an_address_is_ignored(text):
    session = opened(row=text, why=text, threshold=text, view=text)
    assert (session.table.followed, session.table.why, session.choices.get("threshold")) == (None, None, None)


def test_a_link_carries_the_project_the_step_and_the_language():
    session = session_with(OpenTable(PROJECTS["messy"]), "zh-Hans")
    session.go(Place("outputs", 2))
    act(session, "follow", row=5)
    guest = opened(**dict(parse_qsl(urlsplit(address.link(session, "walkthrough")).query)))
    assert (guest.project, guest.table.bookmark, guest.t) == (
        session.project,
        session.table.bookmark,
        session.t,
    )


@pytest.mark.parametrize(
    ("query", "code"),
    [({"p": "AAAA.1"}, "link_damaged"), ({"example": "nowhere"}, "project_unknown_example")],
)
def test_a_damaged_link_gets_a_notice_and_the_opening_example(query, code):
    session = opened(**query)
    assert ([notice.code for notice in session.notices], session.project) == ([code], ARTICLE)
