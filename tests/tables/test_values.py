"""Numbers, dates, blanks and categories."""

from datetime import datetime

import pandas as pd
import pytest

from gbdt_app.tables import ReadOptions, parse_number, read_table
from tests.frames import frame_of


def read(cells, separator="\t", **options):
    """The column's values, with None for a blank, and the warnings by code."""
    text = f"value{separator}y\n" + "".join(f"{cell}{separator}{n}\n" for n, cell in enumerate(cells))
    reading = read_table(text.encode(), options=ReadOptions(**options))
    values = [None if pd.isna(value) else value for value in frame_of(reading.table)["value"]]
    return values, {note.code: note.details for note in reading.notes if note.warning}


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" 12 ", 12),
        (".5", 0.5),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1,234", 1234),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−3", -3),
        ("(3.5)", -3.5),
        ("3-", -3),
        ("１２．５", 12.5),
        ("12.3%", 0.123),
        ("-$1,200", -1200),
        ("NT$ 30", 30),
        ("5 €", 5),
        ("1.5E-3", 0.0015),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    "text", ["", ".", "$", "inf", "nan", "1e999", "9" * 350, "1_0", "1,2,3", "1 2", "--1", "126/83", "²"]
)
def test_what_is_no_number(text):
    assert parse_number(text) is None


def test_one_cell_settles_the_decimal_mark_for_its_column():
    assert read(["1,234", "2,5", "3,75"]) == ([1.234, 2.5, 3.75], {})
    assert read(["1,234", "2.5", "3"]) == ([1234, 2.5, 3], {})


def test_another_column_settles_the_decimal_mark():
    reading = read_table(b"a;b\n1.234;2,5\n5.678;3,5\n")
    assert frame_of(reading.table)["a"].tolist() == [1234, 5678]
    assert not any(note.warning for note in reading.notes)


def test_an_unsettled_decimal_mark_is_a_warning_with_an_override():
    values, warnings = read(["7", "1,234"])
    assert values == [7, 1234]
    assert warnings == {"ambiguous_number": {"column": "value", "row": 2, "text": "1,234", "value": "1234"}}
    assert read(["7", "1,234"], decimal="comma") == ([7, 1.234], {})
    assert read(["7", "1,234"], ";")[0] == [7, 1.234]


@pytest.mark.parametrize("typo", ["4O", "inf", "1e999", "#DIV/0!", "1..2"])
def test_a_typo_is_reported_with_its_row(typo):
    values, warnings = read(["12", "87", typo, "19"])
    assert values == [12, 87, None, 19]
    assert warnings == {"unreadable_number": {"column": "value", "row": 3, "text": typo}}


def test_many_words_make_categories_but_not_unnoticed():
    cells = ["0", "1", "3+", "2", "3+", "1"]
    values, warnings = read(cells)
    assert (values, warnings["mostly_numbers"]["row"]) == (cells, 3)
    assert read(cells, kinds=(("value", "number"),))[0] == [0, 1, None, 2, None, 1]


def test_a_unit_is_dropped_only_on_request():
    cells = ["3 kg", "4.5 kg", "6kg"]
    values, warnings = read(cells)
    assert (values, set(warnings)) == (cells, {"numbers_with_unit"})
    assert read(cells, kinds=(("value", "number"),)) == ([3, 4.5, 6], {})


@pytest.mark.parametrize("cells", [["10%", "20", "30%"], ["$10", "€20", "$30"]])
def test_mixed_scales_are_a_warning(cells):
    assert read(cells)[1]["mixed_units"]["row"] == 2


def test_blanks():
    blanks = ["", "  ", "NA", "N/A", "n/a", "NaN", "?", "#N/A"]
    assert read(["1", *blanks]) == ([1, *[None] * 8], {})
    assert read(["None", "Na", *blanks], header=True)[0] == ["None", "Na", *[None] * 8]
    assert read(["EU", "NA", "-999"], blanks=("-999",), header=True)[0] == ["EU", "NA", None]


def test_categories_keep_their_first_spelling():
    assert read(["Red", " red", "RED ", "Ｒｅｄ", "Blue"])[0] == ["Red"] * 4 + ["Blue"]
    assert read(["Red", "Red.", "Blue"])[1]["similar_categories"]["row"] == 2


def test_codes_kept_as_categories_keep_their_zeros():
    assert read(["007", "010"], kinds=(("value", "category"),))[0] == ["007", "010"]


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        "2024/1/31",
        "31/01/2024",
        "1/31/2024",
        "31.01.2024",
        "31 Jan 2024",
        "31-Jan-24",
        "January 31st, 2024",
        "Wed, 31 Jan 2024",
        "2024年1月31日",
        "113/01/31",
        "2024-01-31T08:00:00+08:00",
        "1/31/2024 12:00 AM",
    ],
)
def test_dates_in_the_usual_spellings(text):
    assert read([text, "NA"]) == ([datetime(2024, 1, 31), None], {})


def test_an_unsettled_date_order_is_a_warning_with_an_override():
    values, warnings = read(["01/02/2024", "03/04/2024"])
    assert (values[0], warnings["ambiguous_date"]["value"]) == (datetime(2024, 1, 2), "2024-01-02")
    assert read(["01/02/2024"], date_order="dmy") == ([datetime(2024, 2, 1)], {})
    assert read(["01/02/2024", "13/02/2024"]) == ([datetime(2024, 2, 1), datetime(2024, 2, 13)], {})


def test_months_as_excel_writes_them():
    values, warnings = read(["Dec-23", "Jan-24"])
    assert (values, set(warnings)) == ([datetime(2023, 12, 1), datetime(2024, 1, 1)], {"short_year"})


def test_an_impossible_date_is_reported():
    values, warnings = read(["2024-02-28", "2024-02-30", "2024-03-01"])
    assert (values[1], warnings["unreadable_date"]["row"]) == (None, 2)


def test_numbers_are_dates_only_on_request():
    assert read(["20240131", "45322"])[0] == [20240131, 45322]
    assert read(["20240131", "45322"], kinds=(("value", "date"),))[0] == [datetime(2024, 1, 31)] * 2


@pytest.mark.parametrize(
    "cells", [["126/83", "125/80"], ["1.2.10", "1.3.11"], ["May", "June"], ["10-19", "20-29"]]
)
def test_look_alikes_stay_text(cells):
    assert read(cells)[0] == cells
