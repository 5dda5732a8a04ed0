"""The editor's edits as the server gets them, the visitor's list of tables, and what their tab keeps."""

import json
import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbdt_app.project import costs, editing, storage
from gbdt_app.project.storage import kept
from gbdt_app.tables import KINDS, ReadOptions, limits, read_table
from gbdt_app.tables.cells import as_text
from gbdt_app.ui import edits, state
from gbdt_app.ui.reading import open_file, read_again
from gbdt_app.ui.work import Work
from gbdt_engine import InputError, Settings
from tests.frames import frame_of
from tests.samples import ARTICLE
from tests.tables.test_workbooks import workbook


def blank():
    visitor = state.Visitor()
    visitor.open(Work(editing.blank_project(Settings(), visitor.t), "Mine"))
    return visitor


def make(visitor, do, **details):
    edit = {"do": do, "table": visitor.work.id, "serial": visitor.applied_edit + 1, **details}
    edits.apply_all(visitor, [edit, edit])  # as when a message arrives twice
    return visitor.project.table


def type_down(visitor, column, *cells):
    for row, cell in enumerate(cells):
        make(visitor, "write", row=row, column=column, block=[[cell]])
    return values(visitor, column)


def values(visitor, column):
    cells = frame_of(visitor.project.table).iloc[:, column]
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
    visitor = blank()
    assert type_down(visitor, 0, *cells) == read
    assert typed(visitor.project.table)[0] == cells


def test_prices_in_the_target_make_a_regression():
    visitor = blank()
    type_down(visitor, 0, *"1234")
    type_down(visitor, 2, "$1,200", "$950", "$80.50", "$2,000")
    assert visitor.project.dataset().observed[:, 0].tolist() == [1200, 950, 80.5, 2000]


def test_a_change_of_kind_loses_nothing_even_after_other_edits():
    visitor = state.Visitor()
    open_file(visitor, "homes.csv", b"zip,kids,sky\n02134,0,Sun\n10001,3+,Rain\n94110,1,Sun\n60601,2,Sun\n")
    make(visitor, "rows", row=0, removed=0, added=1)
    for column in range(3):
        make(visitor, "kind", column=column, kind="number")
    assert values(visitor, 2) == [None] * 5
    for column in range(3):
        make(visitor, "kind", column=column, kind="category")
    assert frame_of(visitor.project.table).iloc[1:3].to_numpy().tolist() == [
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
    visitor = blank()
    table = make(visitor, "write", row=0, column=0, block=[line.split("\t") for line in lines])
    assert (table.names, len(table), visitor.work.is_target_open) == (names, len(names), len(names) == 2)


def test_the_first_row_can_become_the_names():
    visitor = blank()
    make(visitor, "write", row=0, column=0, block=[["Sky", "", "Sky"], ["Sun", "a", "No"]])
    table = make(visitor, "names")
    assert (table.names, len(table), visitor.project.target) == (("Sky", "Group", "Sky (2)"), 1, "Sky (2)")


def test_undo_brings_back_a_chosen_target_as_chosen():
    visitor = state.Visitor()
    make(visitor, "removeColumn", column=3)
    assert visitor.work.is_target_open
    make(visitor, "undo")
    assert (visitor.project, visitor.work.is_target_open) == (ARTICLE, False)


def test_a_refused_edit_changes_nothing_and_is_told(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    visitor = state.Visitor()
    assert make(visitor, "write", row=6, column=0, block=[["Yes"]]) is ARTICLE.table
    assert ("more than 6 rows" in edits.refusals(visitor), visitor.work.origin) == (True, "article")
    make(visitor, "dismiss")
    assert edits.refusals(visitor) == ""


def test_a_refusal_is_told_until_its_place_is_edited_again():
    visitor = state.Visitor()
    make(visitor, "write", row=-1, column=0, block=[["Age"]])
    make(visitor, "write", row=0, column=1, block=[["13"]])
    assert edits.refusals(visitor) == "Another column is already called “Age”."
    make(visitor, "write", row=-1, column=0, block=[["Snacks"]])
    assert edits.refusals(visitor) == ""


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
    visitor = blank()
    make(visitor, "write", row=-1, column=0, block=[["sky", "air", "play"]])
    table = make(visitor, "write", row=0, column=0, block=block)
    assert (table.names, len(table)) == (("sky", "air", "play"), height)


def test_names_pasted_under_typed_headers_start_left_out():
    visitor = blank()
    make(visitor, "write", row=-1, column=0, block=[["who", "hours", "passed"]])
    make(visitor, "write", row=0, column=0, block=[[f"P{n}", str(n), "yn"[n % 2]] for n in range(6)])
    assert visitor.project.features == ("hours",)


def test_the_target_stays_last_while_a_new_table_is_widened():
    typed_in, named = blank(), blank()
    for column, text in enumerate("abcde"):
        make(typed_in, "write", row=0, column=column, block=[[text]])
        make(named, "write", row=-1, column=column, block=[[text]])
    assert typed_in.project.table.names == ("x", "Group", "Column 3", "Column 4", "Answer")
    assert (typed_in.project.target, named.project.target) == ("Answer", "e")


def test_an_edit_made_on_rows_that_have_moved_overwrites_nothing():
    visitor = state.Visitor()
    make(visitor, "rows", row=1, removed=1, added=0, height=6)
    make(visitor, "undo", height=5)
    assert make(visitor, "write", row=5, column=1, block=[["99"]], height=5) is ARTICLE.table
    assert make(visitor, "rows", row=2, removed=1, added=0, height=5) is ARTICLE.table
    assert "“99” was not entered" in edits.refusals(visitor)


def test_the_editor_is_told_what_undo_and_redo_will_do_to_the_rows_and_columns():
    visitor = state.Visitor()
    make(visitor, "rows", row=1, removed=2, added=0)
    make(visitor, "removeColumn", column=1)
    make(visitor, "write", row=5, column=0, block=[["No"]])
    make(visitor, "undo")
    work = visitor.work
    assert [step.reshaping for step in work.done] == [(1, 2, 4, 0), (4, 0, 1, 1)]
    assert [step.reshaping for step in work.undone] == [(4, 2, 3, 0)]


def test_each_sheet_of_a_workbook_is_a_table_of_its_own(monkeypatch):
    monkeypatch.setattr(costs, "INSTANT", math.inf)
    visitor = state.Visitor()
    sheets = {"A": [["x", "y"], [1, "a"], [2, "b"]], "B": [["Title"], [], ["p", "q"], [3, "c"], [4, "d"]]}
    open_file(visitor, "book.xlsx", workbook(sheets))
    first = visitor.work
    type_down(visitor, 0, "7")
    read_again(visitor, ReadOptions(sheet="B"))
    read_again(visitor, replace(visitor.work.upload.options, skip_rows=2))
    assert (visitor.work.name, visitor.project.table.names) == ("book.xlsx · B", ("p", "q"))
    read_again(visitor, replace(visitor.work.upload.options, sheet="A"))
    assert (visitor.work, values(visitor, 0), len(visitor.shelf)) == (first, [7, 2], 3)


def test_every_table_stays_in_the_list_with_its_settings_and_place():
    visitor = state.Visitor()
    type_down(visitor, 1, "13")
    edited = visitor.work
    visitor.change_settings(learning_rate=0.5)
    edited.keep_bookmark({"step": "outputs-2", "row": 3})
    for _ in range(2):
        open_file(visitor, "t.csv", b"x,y\n1,a\n2,b\n")
    visitor.open_example("article")
    assert visitor.project == ARTICLE
    names = ["Edited: Who likes sci-fi?", "t.csv", "t.csv (2)", "Who likes sci-fi?"]
    assert [*map(visitor.name_of, visitor.shelf)] == names
    visitor.open(edited)
    assert (visitor.project.settings.learning_rate, visitor.work.bookmark["step"]) == (0.5, "outputs-2-0-0")
    visitor.remove_table(edited)
    visitor.remove_table(edited)
    assert (visitor.removed, [*map(visitor.name_of, visitor.shelf)]) == ([edited], names[1:])


def test_a_full_list_refuses_and_drops_nothing():
    visitor = state.Visitor()
    for number in range(state.MOST_TABLES + 1):
        open_file(visitor, f"{number}.csv", b"x,y\n1,a\n2,b\n")
    assert (visitor.failed_upload[1].code, len(visitor.shelf)) == ("too_many_tables", state.MOST_TABLES + 1)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"Dear Ann\nHello\n", "no_columns"),
        (b"%PDF-1.7", "other_format"),
        (b'{"format": "gbdt-lab"', "project_damaged"),
    ],
)
def test_a_file_that_is_no_table_leaves_the_work_alone(content, code):
    visitor = state.Visitor()
    open_file(visitor, "letter.txt", content)
    assert (visitor.failed_upload[1].code, visitor.project, len(visitor.shelf)) == (code, ARTICLE, 1)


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
    visitor = blank()
    for edit in made:
        make(visitor, **edit)
    project = visitor.project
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
    visitor = blank()
    make(visitor, "write", row=-1, column=0, block=[["name", "contact", "hours", "passed"]])
    type_down(visitor, 0, "Ada", "Ben", "Cy")
    type_down(visitor, 1, "a@school.example", "b@school.example")
    assert visitor.project.left_out == ("name", "contact")
    make(visitor, "role", column=0, role="input")
    type_down(visitor, 0, "Ada", "Ben", "Cy", "Di")
    assert visitor.project.left_out == ("contact",)


def test_a_pupil_who_is_listed_twice_does_not_put_the_names_in_use():
    visitor = state.Visitor()
    open_file(visitor, "resit.csv", b"name,hours,passed\nAda,1,no\nAda,4,yes\nBen,2,no\nCy,5,yes\n")
    assert visitor.project.left_out == ("name",)


def test_a_column_that_was_left_out_is_so_again_after_being_tried_as_the_target():
    visitor = state.Visitor()
    open_file(visitor, "marks.csv", b"medical,hours,passed\nx,1,no\nx,4,yes\ny,2,no\ny,5,yes\n")
    for column, role in ((0, "left_out"), (0, "target"), (2, "target")):
        make(visitor, "role", column=column, role=role)
    assert visitor.project.features == ("hours",)
