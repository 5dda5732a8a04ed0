"""The editor's output, changes of kind, and downloads."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from gbdt_app.tables import Table, convert_column, limits, read_table, tidy, to_csv
from gbdt_engine._errors import InputError


def test_tidy_restores_a_table():
    frame = pd.DataFrame(
        {"x": [1, None, np.inf], "c": ["Red", " ", " red"], "d": [date(2024, 1, 2), None, pd.NaT]},
        index=[4, 9, None],
        dtype=object,
    )
    table = tidy(frame, {"x": "number", "c": "category", "d": "date"})
    expected = {"x": [1, None, None], "c": ["Red", None, "Red"], "d": [datetime(2024, 1, 2), None, None]}
    pd.testing.assert_frame_equal(table.frame, Table.of(expected).frame)


@pytest.mark.parametrize("rows", [0, 2])
def test_tidy_leaves_a_clean_table_alone(rows):
    frame = Table.of({"x": [1.234, 1e-7], "c": ["NA", "1"], "d": [datetime(1600, 1, 2, 3, 4, 5), None]}).frame
    table = tidy(frame.head(rows), {"x": "number", "c": "category", "d": "date"})
    pd.testing.assert_frame_equal(table.frame, frame.head(rows))


def test_tidy_checks_the_size():
    with pytest.raises(InputError, match="too many rows"):
        tidy(pd.DataFrame({"x": range(limits.MAX_ROWS + 1)}), {"x": "number"})


@pytest.mark.parametrize(
    ("values", "kind", "texts"),
    [([3.0, 2.5, None], "number", ["3", "2.5", None]), ([datetime(2024, 1, 2)], "date", ["2024-01-02"])],
)
def test_to_categories_and_back(values, kind, texts):
    table = Table.of({"x": values})
    converted, notes = convert_column(table, "x", "category")
    assert (converted, notes) == (Table.of({"x": texts}), ())
    assert convert_column(converted, "x", kind) == (table, ())


def test_cells_that_cannot_be_converted_are_reported():
    table, notes = convert_column(Table.of({"x": ["1,5", "a", "b", "c", "d", "a"]}), "x", "number")
    assert table == Table.of({"x": [1.5, None, None, None, None, None]})
    assert [note.details.get("row") for note in notes if note.warning] == [2, 3, 4, None]
    assert [note.details["count"] for note in notes if note.code == "more_unreadable"] == [2]


def test_a_download_runs_no_formula():
    frame = pd.DataFrame(
        {"=名": ["=1+1", "@a", "\t+b", "-c", "-5", "a;=1"], "n": [-3.0, 2.5, None, 20240101.0, 0, 1]}
    )
    assert to_csv(frame).decode().split("\r\n") == [
        "\ufeff'=名,n",
        "'=1+1,-3",
        "'@a,2.5",
        "'\t+b,",
        "'-c,20240101",
        "-5,0",
        "a;'=1,1",
        "",
    ]


def test_a_download_reads_back_as_it_was():
    table = Table.of(
        {
            "=1+1": ["=A1", "藍, 綠", None],
            "-x": [-1.5, 1e-20, 0.1 + 0.2],
            "day": [datetime(2024, 1, 2), None, datetime(2024, 1, 2, 3, 4, 5)],
        }
    )
    assert read_table(to_csv(table.frame)).table == table
