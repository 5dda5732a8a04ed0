"""Changing the lesson from the stage: the difference that it keeps, Undo, and edits that stop training."""

import pytest

from gbdt_app.project import Project
from gbdt_app.project.examples import example
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.stage import Stage, current_lesson, training_refusal
from gbdt_app.tables import read_table
from tests.lesson.test_scenes import text
from tests.samples import ARTICLE
from tests.sessions import act, session_with


def look(session):
    """Draws the stage as the Walkthrough page does, and returns its first delivery."""
    return Stage(session, None if training_refusal(session) else current_lesson(session)).answer({})


def cause(session):
    return look(session)["parts"]["manifest"].get("change", {}).get("cause")


def send(session, do, **details):
    edit = {"do": do, "table": session.table.id, "serial": session.applied_edit + 1, "bookmark": None}
    edit |= {"height": len(session.project.table), **details}
    act(session, "edits", edits=[edit, edit])  # as when a message arrives twice


def write(session, row, column, typed):
    send(session, "write", row=row - 1, column=column, block=[[typed]])


@pytest.fixture
def session():
    look(session := session_with())
    return session


def test_a_change_is_compared_with_the_last_picture_until_it_is_dismissed(session):
    assert cause(session) is None
    for rate in (0.5, 0.3):
        act(session, "set", name="learning_rate", value=rate)
    assert cause(session) == cause(session) == "Learning rate 0.8 → 0.3."
    write(session, 3, 1, "60")
    assert cause(session) == "Row 3, Age: 44 → 60."
    send(session, "act", action={"do": "dismiss_change"})
    assert cause(session) is None and session.change.before is None


def test_undo_goes_back_through_several_changes(session):
    for change in (
        lambda: write(session, 1, 1, "abc"),
        lambda: act(session, "set", name="n_estimators", value=3),
    ):
        change()
        look(session)
    act(session, "undo_change")
    assert cause(session) == "Row 1, Age: 12 → “abc”, which is read as blank."
    act(session, "undo_change")
    assert (session.project, cause(session)) == (ARTICLE, None)


def test_another_table_or_language_is_no_change(session):
    act(session, "set_language", language="zh-Hant")
    assert cause(session) is None
    act(session, "open_example", name="xor")
    assert cause(session) is None


def test_undo_restores_the_example_and_the_data_page_can_redo_it(session):
    write(session, 3, 1, "60")
    send(session, "rows", row=6, removed=0, added=1, copyOf=2)
    act(session, "set", name="n_estimators", value=3)
    edited = session.project.table
    assert cause(session) == "Rows 6 → 7; Number of trees 2 → 3."
    for _ in range(2):  # a double click takes back no more
        send(session, "act", action={"do": "undo_change"})
    assert (session.project, session.table.origin, cause(session)) == (ARTICLE, "article", None)
    for _ in range(2):
        send(session, "redo")
    assert session.project.table is edited


def test_undo_takes_back_a_cut_and_an_undo_made_on_the_data_page(session):
    session.table.set_bookmark({"step": "split"})
    act(session, "force", column=1, test="at_most", value=20.0, blank_is_yes=False)
    assert cause(session) == "Your cut on Age in round 1."
    forced = session.project
    send(session, "undo")
    assert cause(session) == "Your cut undone."
    act(session, "undo_change")
    assert session.project == forced and cause(session) == "Your cut on Age in round 1."


def test_an_edit_that_stops_training_keeps_the_picture_and_can_be_undone_or_mended(session):
    write(session, 3, 3, "Yes")
    last, trainable = look(session), session.project
    for mend in (lambda: act(session, "undo_change"), lambda: write(session, 4, 3, "No")):
        write(session, 4, 3, "Yes")
        broken = look(session)
        assert broken["parts"]["round/1/0"]["steps"][1] == last["parts"]["round/1/0"]["steps"][1]
        assert broken["state"]["stale"]["cause"] == "Row 4, Likes sci-fi: No → Yes."
        problem = broken["state"]["problem"]
        assert "only one value" in problem["text"] and problem["edit"]["row"] == 3
        mend()
        state = look(session)["state"]
        assert (session.project, state["stale"], state["problem"]) == (trainable, None, None)


def test_an_edit_of_a_row_that_has_moved_is_refused_at_its_cell(session):
    send(session, "rows", row=0, removed=1, added=0)
    shorter = session.project
    send(session, "write", row=2, column=1, block=[["60"]], height=6)
    assert session.project is shorter and "60" in look(session)["state"]["problem"]["text"]
    assert not session.edit_refusals


def test_a_cell_of_the_new_row_is_a_change_too(session):
    send(session, "newCell", column=1, text="old")
    assert "“old”" in look(session)["state"]["problem"]["text"]
    send(session, "newCell", column=1, text="70")
    change = look(session)["parts"]["manifest"]["change"]
    assert change["cause"] == "New row, Age: 25 → 70."
    assert text(change["effect"]) == "The model is the same. For the new row, p(Yes) is now 0.8, not 0.9."
    act(session, "undo_change")
    assert session.project == ARTICLE


def test_a_cell_is_edited_as_it_was_typed():
    table = read_table(b"id;price;y\n1;1,50;a\n2;2,25;b\n3;3,00;\n4;4,75;b\n", "t.csv").table
    session = session_with(OpenTable(Project(table, "y", left_out=("id",))))
    parts = look(session)["parts"]
    assert parts["manifest"]["editing"] == {"height": 4, "columns": [1, 2], "choices": [[], ["a", "b"]]}
    assert [row["typed"] for row in parts["cells/0"]] == [{0: "1,50"}, {0: "2,25"}, {0: "4,75"}]
    write(session, 4, 1, "1,6")
    assert cause(session) == "Row 4, price: 4.75 → 1.6."


def test_the_model_from_before_comes_in_one_trip(session):
    act(session, "set", name="learning_rate", value=0.3)
    stage = Stage(session, current_lesson(session))
    parts = stage.answer({"model": stage.model, "keys": ["before/at/update-2-0-0"]})["parts"]
    assert {"before/manifest", "before/cells/0", "before/rows/2/0/0", "before/chart/0"} <= parts.keys()
    assert parts["before/round/2/0"]["tree"]["boxes"]["nodes"][0]["question"]["lines"] == ["Age ≤ 65.5?"]


def test_an_embed_offers_only_what_was_ticked():
    session = session_with(OpenTable(example("xor")))
    session.embed_controls = ("learning_rate", "language")
    delivery = look(session)
    assert [each["name"] for each in delivery["state"]["settings"]["controls"]] == [
        "learning_rate",
        "language",
    ]
    assert "editing" not in delivery["parts"]["manifest"] and not delivery["state"]["mayCut"]
