"""A user's name for a column or a class never crowds out the app's own words, nor turns them round."""

import json

import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.hosts.cli import report
from gbdt_app.locales import Translator
from gbdt_app.locales.names import LONGEST_NAME, short_names
from gbdt_app.project import Project
from gbdt_app.render import drawing
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.bundle import bundle
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.tables import Table, read_table
from gbdt_engine import Settings
from gbdt_engine._inspect import Note
from tests.frames import frame_of
from tests.samples import lesson_of

NAME = "\u202e" + "w" * 5000


def project(method="classic"):
    classes = [f"{NAME}{letter}{NAME}" for letter in "aabcbc"]
    table = Table.of(
        {f"{NAME}1": [NAME, NAME, "b", "b", "b", NAME], f"{NAME}2": range(6), f"{NAME}y": classes}
    )
    return Project(table, f"{NAME}y", Settings(method=method, n_estimators=1))


@pytest.mark.parametrize("method", ["classic", "adaboost", "forest"])
def test_the_stage_and_the_terminal_show_short_names_with_no_direction_controls(method):
    lesson = lesson_of(project(method))
    shown = json.dumps(bundle(Scenes(lesson, Playlist(), drawing.layout)), ensure_ascii=False)
    shown += report.as_text(lesson.trace, Translator(), [Note("identifier_text", column=NAME)], None)
    assert "w…w" in shown
    assert "w" * LONGEST_NAME not in shown and "\u202e" not in shown


def test_names_that_are_cut_alike_stay_apart():
    assert len(set(short_names(f"{NAME}{letter}{NAME}" for letter in "abc"))) == 3


def test_programs_get_the_whole_names():
    own = project()
    described = report.as_json(own, own.train(), Translator(), [], None)
    assert described["trees"][0]["leaves"][0]["rule"][0].startswith(NAME)
    for name in ("script", "lab"):
        assert export(name, ExportRequest(own, Translator())).count(b"w" * 5000) >= 3


def test_a_file_loses_its_direction_controls():
    table = read_table("a\u202eb,\u2067y\u2069\n1,\u202bno\u202c\n2,no\n".encode()).table
    assert (table.names, frame_of(table)["y"].tolist()) == (("ab", "y"), ["no", "no"])
