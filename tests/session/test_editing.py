"""The editor's edits as the server gets them, the reader's list of tables, and what their tab keeps."""

import json
import math
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbdt_app.project import costs, editing, storage
from gbdt_app.project.storage import kept
from gbdt_app.session import table_list
from gbdt_app.session.actions import edits
from gbdt_app.session.actions.files import open_file, read_again
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.table_list import name_of
from gbdt_app.tables import KINDS, limits, read_table
from gbdt_app.tables.cells import as_text
from gbdt_engine import InputError, Settings
from tests.frames import frame_of
from tests.samples import ARTICLE
from tests.sessions import act, session_with
from tests.tables.test_workbooks import workbook


def blank():
    session = session_with()
    session.open(OpenTable(editing.blank_project(Settings(), session.t), "Mine"))
    return session


def make(session, do, **details):
    edit = {"do": do, "table": session.table.id, "serial": session.applied_edit + 1, **details}
    edits.apply_edits(session, [edit, edit])  # as when a message arrives twice
    return session.project.table


def type_down(session, column, *cells):
    for row, cell in enumerate(cells):
        make(session, "write", row=row, column=column, block=[[cell]])
    return values(session, column)


def values(session, column):
    cells = frame_of(session.project.table).iloc[:, column]
    return cells.astype(object).where(cells.notna(), None).tolist()


def typed(table):
    return [[*map(as_text, column.cells)] for column in table.columns]


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["Sunny", "Rain"], ["Sunny", "Rain"]),
        (["1,200", "50%"], [1200, 0.5]),
        (["1,5", "2"], [1.5, 2]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["12", "Sunny", "14"], [12, None, 14]),
    ],
)
def test_typed_cells_are_read_as_a_files_would_be(cells, read):
    session = blank()
    assert type_down(session, 0, *cells) == read
    assert typed(session.project.table)[0] == cells


def test_prices_in_the_target_make_a_regression():
    session = blank()
    type_down(session, 0, *"1234")
    type_down(session, 2, "$1,200", "$950", "$80.50", "$2,000")
    assert session.project.dataset().observed[:, 0].tolist() == [1200, 950, 80.5, 2000]


def test_a_change_of_kind_loses_nothing_even_after_other_edits():
    session = session_with()
    open_file(session, "homes.csv", b"zip,kids,sky\n02134,0,Sun\n10001,3+,Rain\n94110,1,Sun\n60601,2,Sun\n")
    make(session, "rows", row=0, removed=0, added=1)
    for column in range(3):
        make(session, "kind", column=column, kind="number")
    assert values(session, 2) == [None] * 5
    for column in range(3):
        make(session, "kind", column=column, kind="category")
    assert frame_of(session.project.table).iloc[1:3].to_numpy().tolist() == [
        ["02134", "0", "Sun"],
        ["10001", "3+", "Rain"],
    ]


def test_a_pasted_block_grows_the_table():
    table = make(blank(), "write", row=1, column=0, block=[["a", "1", "Yes", "x"], ["b", "2", "No", "y"]])
    assert (table.names[2:], typed(table)) == (
        ("Column 3", "Answer"),
        [["", "a", "b"], ["", "1", "2"], ["", "Yes", "No"], ["", "x", "y"]],
    )


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Answer\tPrice", "a\t5", "b\t7"], ("Answer", "Price")),
        (["Sky\tPlay", "Sun\tNo", "Rain\tNo"], ("Sky", "Play")),
        (["hours,pass", "1,no", "5,yes"], ("hours", "pass")),
        (["Sun\tNo", "Rain\tYes", "Fog\tMaybe"], ("x", "Group", "Answer")),
        (["1,5", "2,5", "3,5"], ("x", "Group", "Answer")),
    ],
)
def test_a_block_that_names_its_columns_starts_a_blank_table_and_asks_for_the_target(lines, names):
    session = blank()
    table = make(session, "write", row=0, column=0, block=[line.split("\t") for line in lines])
    assert (table.names, len(table), session.table.is_target_open) == (names, len(names), len(names) == 2)


def test_the_first_row_can_become_the_names():
    session = blank()
    make(session, "write", row=0, column=0, block=[["Sky", "", "Sky"], ["Sun", "a", "No"]])
    table = make(session, "names")
    assert (table.names, len(table), session.project.target) == (("Sky", "Group", "Sky (2)"), 1, "Sky (2)")


def test_undo_brings_back_a_chosen_target_as_chosen():
    session = session_with()
    make(session, "removeColumn", column=3)
    assert session.table.is_target_open
    make(session, "undo")
    assert (session.project, session.table.is_target_open) == (ARTICLE, False)


def test_a_refused_edit_changes_nothing_and_is_told(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    session = session_with()
    assert make(session, "write", row=6, column=0, block=[["Yes"]]) is ARTICLE.table
    assert ("more than 6 rows" in edits.refusals(session), session.table.origin) == (True, "article")
    make(session, "dismiss")
    assert edits.refusals(session) == ""


def test_a_refusal_is_told_until_its_place_is_edited_again():
    session = session_with()
    make(session, "write", row=-1, column=0, block=[["Age"]])
    make(session, "write", row=0, column=1, block=[["13"]])
    assert edits.refusals(session) == "Another column is already called “Age”."
    make(session, "write", row=-1, column=0, block=[["Snacks"]])
    assert edits.refusals(session) == ""


WORDS = [["Sun", "hot", "No"], ["Rain", "mild", "Yes"], ["Fog", "mild", "Yes"], ["Rain", "cool", "Yes"]]


@pytest.mark.parametrize(
    ("block", "height"),
    [
        (WORDS, 4),
        ([["sky", "air", "play"], *WORDS], 4),
        ([["n/a?", "hot", "No"], ["1", "hot", "No"], ["2", "cool", "Yes"]], 3),
    ],
)
def test_typed_headers_outlast_a_pasted_block(block, height):
    session = blank()
    make(session, "write", row=-1, column=0, block=[["sky", "air", "play"]])
    table = make(session, "write", row=0, column=0, block=block)
    assert (table.names, len(table)) == (("sky", "air", "play"), height)


def test_names_pasted_under_typed_headers_start_left_out():
    session = blank()
    make(session, "write", row=-1, column=0, block=[["who", "hours", "passed"]])
    make(session, "write", row=0, column=0, block=[[f"P{n}", str(n), "yn"[n % 2]] for n in range(6)])
    assert session.project.features == ("hours",)


def test_the_target_stays_last_while_a_new_table_is_widened():
    typed_in, named = blank(), blank()
    for column, text in enumerate("abcde"):
        make(typed_in, "write", row=0, column=column, block=[[text]])
        make(named, "write", row=-1, column=column, block=[[text]])
    assert typed_in.project.table.names == ("x", "Group", "Column 3", "Column 4", "Answer")
    assert (typed_in.project.target, named.project.target) == ("Answer", "e")


def test_an_edit_made_on_rows_that_have_moved_overwrites_nothing():
    session = session_with()
    make(session, "rows", row=1, removed=1, added=0, height=6)
    make(session, "undo", height=5)
    assert make(session, "write", row=5, column=1, block=[["99"]], height=5) is ARTICLE.table
    assert make(session, "rows", row=2, removed=1, added=0, height=5) is ARTICLE.table
    assert "“99” was not entered" in edits.refusals(session)


def test_the_editor_is_told_what_undo_and_redo_will_do_to_the_rows_and_columns():
    session = session_with()
    make(session, "rows", row=1, removed=2, added=0)
    make(session, "removeColumn", column=1)
    make(session, "write", row=5, column=0, block=[["No"]])
    make(session, "undo")
    table = session.table
    assert [step.reshaping for step in table.done] == [(1, 2, 4, 0), (4, 0, 1, 1)]
    assert [step.reshaping for step in table.undone] == [(4, 2, 3, 0)]


def test_each_sheet_of_a_workbook_is_a_table_of_its_own(monkeypatch):
    monkeypatch.setattr(costs, "INSTANT", math.inf)
    session = session_with()
    sheets = {"A": [["x", "y"], [1, "a"], [2, "b"]], "B": [["Title"], [], ["p", "q"], [3, "c"], [4, "d"]]}
    open_file(session, "book.xlsx", workbook(sheets))
    first = session.table
    type_down(session, 0, "7")
    read_again(session, {"sheet": "B"})
    read_again(session, asdict(session.table.upload.options) | {"skip_rows": 2})
    assert (session.table.name, session.project.table.names) == ("book.xlsx · B", ("p", "q"))
    read_again(session, asdict(session.table.upload.options) | {"sheet": "A"})
    assert (session.table, values(session, 0), len(session.tables.listed)) == (first, [7, 2], 3)


def test_every_table_stays_in_the_list_with_its_settings_and_place():
    session = session_with()
    type_down(session, 1, "13")
    edited = session.table
    act(session, "set_unchecked", learning_rate=0.5)
    edited.set_bookmark({"step": "outputs-2", "row": 3})
    for _ in range(2):
        open_file(session, "t.csv", b"x,y\n1,a\n2,b\n")
    act(session, "open_example", name="article")
    assert session.project == ARTICLE
    names = ["Edited: Who likes sci-fi?", "t.csv", "t.csv (2)", "Who likes sci-fi?"]
    assert [name_of(each, session.t) for each in session.tables.listed] == names
    session.open(edited)
    assert (session.project.settings.learning_rate, session.table.bookmark["step"]) == (0.5, "outputs-2-0-0")
    act(session, "remove_table", id=edited.id)
    act(session, "remove_table", id=edited.id)
    assert (session.tables.removed, [name_of(each, session.t) for each in session.tables.listed]) == (
        [edited],
        names[1:],
    )


def test_a_full_list_refuses_and_drops_nothing():
    session = session_with()
    for number in range(table_list.MOST_TABLES + 1):
        open_file(session, f"{number}.csv", b"x,y\n1,a\n2,b\n")
    assert (session.failed_upload[1].code, len(session.tables.listed)) == (
        "too_many_tables",
        table_list.MOST_TABLES + 1,
    )


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"Dear Ann\nHello\n", "no_columns"),
        (b"%PDF-1.7", "other_format"),
        (b'{"format": "gbdt-lab"', "project_damaged"),
    ],
)
def test_a_file_that_is_no_table_leaves_the_work_alone(content, code):
    session = session_with()
    open_file(session, "letter.txt", content)
    assert (session.failed_upload[1].code, session.project, len(session.tables.listed)) == (code, ARTICLE, 1)


CELLS = st.sampled_from(
    ["", "1", "02", "1,5", "1.5", "1,200", "3+", "NA", "a", "A", "aa", "Aa", "7:30", "1/2/24", "'=1"]
)
PLACES = st.integers(0, 3)
EDITS = st.one_of(
    st.fixed_dictionaries(
        {
            "do": st.just("write"),
            "row": PLACES,
            "column": PLACES,
            "block": st.lists(st.lists(CELLS, min_size=1, max_size=2), min_size=1, max_size=4),
        }
    ),
    st.fixed_dictionaries(
        {"do": st.just("kind"), "column": PLACES, "kind": st.none() | st.sampled_from(KINDS)}
    ),
    st.fixed_dictionaries({"do": st.just("case"), "column": PLACES, "matchCase": st.booleans()}),
    st.fixed_dictionaries(
        {"do": st.just("rows"), "row": PLACES, "removed": st.integers(0, 1), "added": st.integers(0, 1)}
    ),
    st.fixed_dictionaries(
        {"do": st.sampled_from(["addColumn", "removeColumn", "undo", "redo"]), "column": PLACES}
    ),
)


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(EDITS, max_size=8))
def test_after_any_edits_a_file_a_link_and_the_tab_keep_the_cells_and_their_reading(made):
    session = blank()
    for edit in made:
        make(session, **edit)
    project = session.project
    choices = storage.writing.choices_of(project)
    for back in (
        storage.from_file(storage.to_file(project)),
        storage.from_query(storage.to_query(project)),
        kept.unpack(choices, kept.pack_table(project.table)),
    ):
        assert (back, typed(back.table)) == (project, typed(project.table))
        assert editing.with_spelling(back, back.table.spelling) == project


def test_a_project_is_written_in_the_newest_version():
    project = editing.with_table(ARTICLE, read_table(b"x,y\n1,a\n2.5,b\n").table)
    assert json.loads(storage.to_file(project))["version"] == 2
    assert storage.to_query(project)["p"].endswith(".2")


def test_a_damaged_kept_table_is_refused():
    with pytest.raises(InputError, match="damaged"):
        kept.unpack({"target": "y"}, "not base64!")


def test_typed_names_and_addresses_are_left_out_once_and_can_be_used():
    session = blank()
    make(session, "write", row=-1, column=0, block=[["name", "contact", "hours", "passed"]])
    type_down(session, 0, "Ada", "Ben", "Cy")
    type_down(session, 1, "a@school.example", "b@school.example")
    assert session.project.left_out == ("name", "contact")
    make(session, "role", column=0, role="input")
    type_down(session, 0, "Ada", "Ben", "Cy", "Di")
    assert session.project.left_out == ("contact",)


def test_a_pupil_who_is_listed_twice_does_not_put_the_names_in_use():
    session = session_with()
    open_file(session, "resit.csv", b"name,hours,passed\nAda,1,no\nAda,4,yes\nBen,2,no\nCy,5,yes\n")
    assert session.project.left_out == ("name",)


def test_a_column_that_was_left_out_is_so_again_after_being_tried_as_the_target():
    session = session_with()
    open_file(session, "marks.csv", b"medical,hours,passed\nx,1,no\nx,4,yes\ny,2,no\ny,5,yes\n")
    for column, role in ((0, "left_out"), (0, "target"), (2, "target")):
        make(session, "role", column=column, role=role)
    assert session.project.features == ("hours",)
