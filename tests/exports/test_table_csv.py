from datetime import datetime

import pytest

from gbdt_app.exports.table_csv import to_csv, typed_cells, values_csv
from gbdt_app.tables import Table, read_table


def test_a_download_runs_no_formula():
    table = Table.of(
        {"=名": ["=1+1", "@a", "\t+b", "-c", "-5", "a;=1"], "n": [-3.0, 2.5, None, 20240101.0, 0, 1]}
    )
    assert values_csv(table).decode().split("\r\n") == [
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
    assert read_table(values_csv(table)).table == table


@pytest.mark.parametrize(
    ("text", "download"),
    [
        ("zip;price\n02134;$5\n3+;NA\n10001;50%\n", "zip,price\r\n02134,$5\r\n3+,NA\r\n10001,50%\r\n"),
        (
            "x;day\n1,234;01/02/24\n2;3/4/24\nten;5/6/24\n",
            "x,day\r\n1.234,2024-02-01\r\n2,2024-04-03\r\nten,2024-06-05\r\n",
        ),
    ],
)
def test_the_tables_download_has_the_cells_as_typed_unless_they_could_be_misread(text, download):
    table = read_table(text.encode()).table
    saved = to_csv(typed_cells(table))
    assert (saved.decode("utf-8-sig"), read_table(saved).table) == (download, table)
