"""The sample tables read the same however they are saved."""

import csv
import io
import itertools

import pytest

from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.tables import read_table
from gbdt_app.tables.cells import as_text
from gbdt_app.tables.values import cells_of
from tests.frames import frame_of

LEGACY = {"article-zh-Hant": "big5", "article-zh-Hans": "gbk"}


def saved(table, separator, encoding, line_end, title):
    def written(cell):
        return (
            as_text(cell).replace(".", ",") if separator == ";" and isinstance(cell, float) else as_text(cell)
        )

    output = io.StringIO()
    rows = zip(*([name, *cells_of(frame_of(table)[name])] for name in table.names), strict=True)
    csv.writer(output, delimiter=separator, lineterminator="\n").writerows(map(written, row) for row in rows)
    return (title + output.getvalue()).replace("\n", line_end).encode(encoding)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("separator", ",;\t|")
def test_with_other_separators_encodings_line_ends_and_titles(name, separator):
    table, encodings = example(name).table, ["utf-8", "utf-8-sig", "utf-16", LEGACY.get(name, "cp1252")]
    ways = zip(
        itertools.product(encodings, ["", "Survey results\n\n"]), itertools.cycle(["\n", "\r\n", "\r"])
    )
    for (encoding, title), line_end in ways:
        assert read_table(saved(table, separator, encoding, line_end, title)).table == table, (
            encoding,
            title,
        )
