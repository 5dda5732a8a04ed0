"""Headers, names, separators and rows of the wrong length."""

import csv
import io
import random

import pytest

from gbdt_app.tables import ReadOptions, read_table
from gbdt_app.tables.files.delimited import read_text
from gbdt_engine._errors import InputError
from tests.frames import frame_of


def read(text, **options):
    return read_table(text.encode(), options=ReadOptions(**options))


def warnings(reading):
    return {note.code: note.details for note in reading.notes if note.warning}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("a,,a,a (2)\n1,2,3,4\n", ("a", "column 2", "a (3)", "a (2)"), 1),
        (",y\n0,a\n1,b\n2,a\n", ("column 1", "y"), 3),
        ("a,,,y\n1,2,3,4\n5,6,7,8\n", ("a", "column 2", "column 3", "y"), 2),
        ('"x" "y"\n"1" 5 a\n"2" 6 b\n', ("column 1", "x", "y"), 2),
        ("Country,2019,2020\nPeru,5,6\nChad,7,9\n", ("Country", "2019", "2020"), 2),
        ("0,1,2\n5.5,3,1\n4.5,2,0\n", ("0", "1", "2"), 2),
        ("Sky,Play\nSun,No\nRain,Yes\nSun,Yes\n", ("Sky", "Play"), 3),
        ("x,y\n1,a\n", ("x", "y"), 1),
        ("#,x,y\n1,5,a\n2,7,b\n3,4,a\n", ("#", "x", "y"), 3),
        ("# of rooms,y\n1,a\n2,b\n3,a\n", ("# of rooms", "y"), 3),
        ("# of rooms,y\ntwo,a\n2,b\n3,a\n4,b\n", ("# of rooms", "y"), 4),
        ("2024,,\na,b,y\n1,5,2\n3,4,9\n", ("a", "b", "y"), 2),
        ("x;y\n1,5;2,5\n3,5;4,5\n", ("x", "y"), 2),
        ("x y\n1,5 2,5\n3,5 4,5\n", ("x", "y"), 2),
        ("x,tags\n1,a;b\n2,c;d\n3,a;d\n", ("x", "tags"), 3),
        ("x,era\n1,'90s\n2,'80s\n3,O'Neil\n", ("x", "era"), 3),
        ('x,text\n1,"two\nlines"\n2,one\n', ("x", "text"), 2),
        ("Shade of color\nLight blue\nRed\nGreen\nRed\n", ("Shade of color",), 4),
        ("Exported,today\nSource,lab\n\nx,y\n1,2\n3,4\n5,6\n", ("x", "y"), 3),
        ("My results for the spring term\nx y\n1 2\n3 4\n5 6\n", ("x", "y"), 3),
        ("a,b,c,d,y\n1,,,,0\n2,,,,1\n3,4,5,6,1\n", ("a", "b", "c", "d", "y"), 3),
        ("| a\\|b | y |\n|---|---|\n| 1 | 2 |\n", ("a|b", "y"), 1),
    ],
)
def test_names_and_row_count(text, names, rows):
    table = read(text).table
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", (4, 3)),
        ("1,2,3\n4,5,6\n", (2, 3)),
        ("?,5,a\n2,6,b\n3,7,a\n", (3, 3)),
        ("1,,,\n2,6,7,8\n3,7,8,9\n", (3, 4)),
        ("1,2,3,a\n4,5,6,b\n7,8,9,c\n", (3, 4)),
        ("5.1,3.x,1.4,a\n4.9,3.0,1.4,b\n4.7,3.2,1.3,a\n", (3, 4)),
        ("Sun,No\nRain,Yes\nSun,Yes\nRain,No\n", (4, 2)),
        ("1,5;2,5\n3,5;4,5\n", (2, 2)),
        ('18.0   8   307.0\t"ford torino"\n15.0   8   350.0\t"buick"\n', (2, 4)),
    ],
)
def test_a_table_without_a_header_keeps_every_row(text, shape):
    reading = read(text)
    assert (reading.assumed.header, frame_of(reading.table).shape) == (False, shape)


def test_the_header_and_separator_can_be_chosen():
    assert read("1,2\n3,4\n", header=True).table.names == ("1", "2")
    assert len(read("a,b\nc,d\n", header=False).table) == 2
    assert read("a;b,c\n1;2,3\n", separator="comma").table.names == ("a;b", "c")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quote", "\"'")
def test_the_separator_is_found_among_cells_that_hold_other_separators_and_quotes(separator, quote):
    kinds = [
        ["7", "12"],
        ["1,5", "22,25"],
        ["New York", "San Jose"],
        ["Smith, John", "Lee, Ann"],
        ["a;b", "c"],
    ]
    kinds += [["5'10\"", "rock 'n' roll", "'90s"]] if quote == '"' else []
    draw = random.Random(0)
    for _ in range(100):
        columns = draw.choices(kinds, k=draw.randint(2, 5))
        rows = [[f"Body mass {at}" for at in range(len(columns))]]
        rows += [[*map(draw.choice, columns)] for _ in range(draw.randint(3, 20))]
        csv.writer(text := io.StringIO(), delimiter=separator, quotechar=quote).writerows(rows)
        assert [list(row.cells) for row in read_text(text.getvalue().encode(), ReadOptions()).rows] == rows


def test_short_rows_are_padded_with_a_warning():
    assert warnings(read("a,b,y\n1,2,3\n4,5\n6,7,8\n")) == {"short_rows": {"count": 1, "row": 2}}


def test_stray_quotes_that_swallow_rows_are_a_warning():
    assert warnings(read('x,y\n1,a\n2,"b\n3,c\n4,d"\n5,e\n'))["cell_spans_lines"]["line"] == 3


@pytest.mark.parametrize(
    ("last", "rows"),
    [("平均,5,6.3", 3), ("Average,5,6", 3), (",15,19", 3), ("Average,9,6", 4), (",15,20", 4), ("s,15,19", 4)],
)
def test_a_summary_row_is_left_out_only_if_its_figures_agree(last, rows):
    reading = read(f"grade,a,b\np,2,3\nq,5,6\nr,8,10\n{last}\n")
    assert (len(reading.table), "footer_row" in warnings(reading)) == (rows, rows == 3)


def test_empty_rows_inside_the_table_are_counted():
    (note,) = read("\nx,y\n1,a\n\n,\n2,b\n\n3,a\n\n").notes
    assert (note.code, note.warning, note.details) == ("empty_rows", False, {"count": 3, "line": 4})
    assert read("| x | y |\n|---|---|\n| 1 | a |\n").notes == ()


def test_a_category_called_total_is_no_footer():
    assert len(read("loss,x\nTotal,1\nPartial,2\nPartial,4\nTotal,3\n").table) == 4


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("", "empty_file", None),
        (" \n,,\n", "empty_file", None),
        ("a,b\n", "header_only", None),
        ('a,b\n1,2\n3,"4\n5,6\n', "unclosed_quote", 3),
        ("a,b\n1,2\n3,4,5\n6,7\n", "too_many_values", 3),
        ("x,y\n1,5,a\n2,5,b\n2,7,a\n", "too_many_values", 2),
        ("@relation w\n@attribute y {p,q}\n@data\n{0 q}\n", "sparse_arff", 4),
        ("%PDF-1.7\n1 0 obj", "other_format", None),
        (
            "Dear Ann,\n\nThank you for the book, which came today.\nI shall read it soon.\n\nYours, Bo\n",
            "prose",
            None,
        ),
        (
            "親愛的同學：\n下週的課改在圖書館上，請記得帶計算機。\n有問題，請寫信給我，我會回覆。\n祝好\n",
            "prose",
            None,
        ),
        ('[{"a": 1, "b": 2}]', "other_format", None),
        ("<!DOCTYPE html>\n<p>Sign in</p>", "other_format", None),
    ],
)
def test_refusals(text, code, line):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert (refusal.value.code, refusal.value.details.get("line")) == (code, line)
