"""The lesson that a site plays while Python loads, or if it cannot start."""

from collections.abc import Sequence
from typing import Any

from gbdt_app.lesson.outline import OPENING
from gbdt_app.project import Project
from gbdt_app.render import drawing
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.bundle import bundle
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.session import Host, Session, address
from gbdt_app.session.pages.frame import site_frame
from gbdt_app.session.stage import Stage, current_lesson
from gbdt_engine._inspect import Trace

Json = dict[str, Any]


def prebuilt(project: Project, trace: Trace, language: str, rounds: Sequence[int]) -> tuple[Json, Json]:
    """Returns all that the first picture needs, and then the lesson's other parts."""
    session = Session(host=Host(drawing.layout, site_lesson=project))
    address.open_link(session, {"lang": language})
    session.table.id = ""  # each tab gives the table an id of its own
    session.keep_model(project, trace)
    lesson = current_lesson(session)
    scenes = Scenes(lesson, Playlist(tuple(rounds)), drawing.layout, editable=session.project)
    first = scenes.first_parts(OPENING, None)
    rest = {key: part for key, part in bundle(scenes, is_brief=True).items() if key not in first}
    opening = {
        "origin": session.table.origin,
        "parts": first,
        "state": Stage(session, lesson).state(),
        "frame": site_frame(session),
    }
    return opening, rest
