"""Files and links with times and typed cells. If a test here fails, mend the code and not the fixture."""

import json
from pathlib import Path

import pytest

from gbdt_app.project import editing
from gbdt_app.project.storage import from_file, from_query
from gbdt_app.tables.values import values_of
from tests.frames import frame_of

FROZEN = Path(__file__).with_name("version_2")


@pytest.mark.parametrize("form", ["file", "link"])
def test_times_and_cells_as_typed(form):
    link = json.loads((FROZEN / "links.json").read_bytes())["typed"]
    project = from_file((FROZEN / "typed.json").read_bytes()) if form == "file" else from_query({"p": link})
    assert [values_of(column) for _, column in frame_of(project.table).items()] == [
        [27_000, 27_900, 31_200, 33_030],
        ["02134", "02134", "10001", "10001"],
        ["AA", "Aa", "aa", "aa"],
        [1.5, None, 0.5, 2.25],
        ["no", "no", "yes", "yes"],
    ]
    assert project.new_cells()["start"] == 30_600
    as_words = frame_of(editing.read_column_as(project, 3, kind="category").table)
    assert (as_words["share"].tolist(), as_words["zip"][0]) == (["1,5", "oops", "50%", "2,25"], "02134")
