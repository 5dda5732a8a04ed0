from datetime import datetime, timedelta

import pandas as pd
import pytest

from gbdt_app.tables import ReadOptions, Table, read_new_rows, read_table
from gbdt_engine._errors import InputError
from tests.frames import frame_of

LIKE = Table.of(
    {"Age": [12, 87], "Fav color": ["Light blue", "Red"], "Zone": ["01", "NA"], "y": ["No", "Yes"]}
)
HEADERLESS = Table.of({"column 1": ["a", "b"], "column 2": [1, 2], "column 3": ["x", "y"]})


def read(text, features=("Age", "Fav color"), like=LIKE, **options):
    return read_new_rows(text.encode(), "new.csv", like, features, ReadOptions(**options))


def test_columns_match_by_name_and_others_stay_as_typed():
    reading = read("New viewers\nticket; FAV COLOR ;age;seat\n007;red;25,5;4\n")
    assert Table.of(frame_of(reading.table)) == Table.of(
        {"ticket": ["007"], "Fav color": ["Red"], "Age": [25.5], "seat": [4]}
    )


def test_a_column_is_read_as_the_table_has_it():
    assert Table.of(frame_of(read("Zone\n1\nNA\n", ["Zone"]).table)) == Table.of({"Zone": ["01", "NA"]})
    dated = Table.of({"day": [datetime(2024, 1, 1)], "y": [1]})
    assert Table.of(frame_of(read("day\n20240131\n", ["day"], dated).table)) == Table.of(
        {"day": [datetime(2024, 1, 31)]}
    )


def test_a_blank_feature_keeps_its_column_and_kind():
    table = Table.of(frame_of(read("Age,Fav color\n,Red\n").table))
    assert (table.kind("Age"), frame_of(table)["Age"].isna().tolist()) == ("number", [True])


def test_one_column_is_not_split():
    assert Table.of(frame_of(read("Age\n1,5\n2,5\n", ["Age"]).table)) == Table.of({"Age": [1.5, 2.5]})
    assert Table.of(frame_of(read("Fav color\nlight blue\n", ["Fav color"]).table)) == Table.of(
        {"Fav color": ["Light blue"]}
    )


def test_typos_and_new_categories_are_warnings():
    notes = read("Age,Fav color\n1,Red\nold,Pink\n").notes
    assert {(note.code, note.details["row"]) for note in notes if note.warning} == {
        ("unreadable_number", 2),
        ("new_categories", 2),
    }


def test_no_row_is_taken_for_units_or_a_remark():
    table = Table.of(frame_of(read("Age,Fav color\nold,\n1,Red\n2,Red\n\n,Light blue\n").table))
    assert len(table) == 4


def test_a_blank_in_a_lone_column_is_not_dropped_unnoticed():
    reading = read('Age\n1\n""\n3\n', ["Age"])
    assert [(note.code, note.details["line"]) for note in reading.notes if note.warning] == [
        ("empty_rows", 3)
    ]


def test_missing_columns_are_named():
    with pytest.raises(InputError) as refusal:
        read("Years,Fav color\n1,Red\n")
    assert (refusal.value.code, refusal.value.details["columns"]) == ("new_rows_lack_columns", ("Age",))


@pytest.mark.parametrize("text", ["5,Y\n", "a,5,Y\n", "column 3,column 2\nY,5\n", "size,shape\n5,Y\n"])
def test_a_headerless_table_matches_by_position(text):
    frame = frame_of(read(text, ["column 2", "column 3"], HEADERLESS).table)
    assert frame[["column 2", "column 3"]].to_numpy().tolist() == [[5, "y"]]


def test_a_named_table_matches_by_position_on_request():
    assert Table.of(frame_of(read("25,red\n", header=False).table)) == Table.of(
        {"Age": [25], "Fav color": ["Red"]}
    )


def test_case_times_and_short_years_follow_the_table():
    like = read_table(
        b"gene,start,born,y\nAA,7:30,3-Mar-21,a\naa,9:00,3-Mar-60,b\nAa,9:10,3-Mar-40,a\n"
    ).table
    frame = frame_of(read("gene,start,born\naa,7:35,1-Jan-28\n", ["gene", "start", "born"], like).table)
    assert frame.iloc[0].tolist() == ["aa", timedelta(hours=7, minutes=35), datetime(1928, 1, 1)]


def test_blank_words_are_counted_among_categories_too_unless_they_are_one():
    reading = read("Age,Fav color,Zone\nNA,NA,NA\n3,Red,01\n", ["Age", "Fav color", "Zone"])
    assert [note.details["count"] for note in reading.notes if note.code == "blank_words"] == [2]


def read_like(own, new, kind=None):
    """A column of new rows, as its values and the codes of its warnings."""
    lines = ["x,y", *(f"{cell},{n}" for n, cell in enumerate(own))]
    like = read_table(
        "\n".join(lines).encode(), options=ReadOptions(kinds=(("x", kind),) if kind else ())
    ).table
    reading = read("\n".join(["x", *new]), ["x"], like)
    values = [None if pd.isna(value) else value for value in frame_of(reading.table)["x"]]
    return values, {note.code for note in reading.notes if note.warning}


@pytest.mark.parametrize(
    ("own", "new", "minutes"),
    [
        (["38:10", "59:30", "1:02:10"], ["38:30", "12:00"], [38.5, 12]),
        (["0:38:10", "1:02:10"], ["41:30"], [41.5]),
        (["3:45.2", "4:01.9"], ["3:30"], [3.5]),
        (["7:30", "9:10"], ["30:00", "1:00:00"], [1800, 60]),
        (["7:30:10", "9:10:20"], ["8:15"], [495]),
    ],
)
def test_times_are_read_as_the_tables_were(own, new, minutes):
    assert read_like(own, new)[0] == [timedelta(minutes=each) for each in minutes]


@pytest.mark.parametrize(
    ("own", "new", "values"),
    [
        (["40%", "55%"], ["45", "50%"], [0.45, 0.5]),
        (["40%", "55%"], ["0.45"], [0.45]),
        (["0.5%", "3%"], ["0.7"], [0.007]),
        (["40", "55"], ["57%", "50"], [57, 50]),
        (["0.4", "0.55"], ["45%"], [0.45]),
    ],
)
def test_a_percentage_is_put_on_the_tables_scale_with_a_warning(own, new, values):
    assert read_like(own, new) == (values, {"percent_like_table"})


def test_only_the_tables_own_unit_is_dropped():
    own = ["3 kg", "4.5 kg", "6 kg"]
    assert read_like(own, ["4kg", "5"], "number") == ([4, 5], set())
    assert read_like(own, ["4000 g"], "number") == ([None], {"other_unit", "unreadable_number"})
    assert read_like(["$3", "$4"], ["5 €"]) == ([5], {"other_unit"})
    assert read_like(["$3", "$4"], ["$5", "6"]) == ([5, 6], set())
    assert read_like(["40%", "55%"], ["45%"]) == ([0.45], set())
