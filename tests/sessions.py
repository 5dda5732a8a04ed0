"""Short ways to make a session and to act on it, with no Streamlit and no browser."""

from gbdt_app.locales import Translator
from gbdt_app.render import drawing
from gbdt_app.session import Host, Session, apply


def session_with(table=None, language="en", choices=None):
    session = Session(table, Translator(language), Host(graphviz=drawing.layout))
    session.choices |= choices or {}
    return session


def act(session, do, **arguments):
    """Returns the codes of the messages that the action caused, such as a refusal's."""
    before = len(session.messages)
    apply(session, {"do": do, **arguments})
    return [each.code for each in session.messages[before:]]
