"""The article's table, saved in every form, reads as the same table."""

import csv
import io

import pytest

from gbdt_app.tables import ReadOptions, Table, read_table

ROWS = [
    ["Likes popcorn", "Age", "Favorite color", "Likes sci-fi"],
    ["Yes", "12", "Blue", "Yes"],
    ["Yes", "87", "Green", "Yes"],
    ["No", "44", "Blue", "No"],
    ["Yes", "19", "Red", "No"],
    ["No", "32", "Green", "Yes"],
    ["No", "14", "Blue", "Yes"],
]
COLUMNS = {name: cells for name, *cells in zip(*ROWS, strict=True)} | {"Age": [12, 87, 44, 19, 32, 14]}
ARTICLE = Table.of(COLUMNS)


def joined(separator, cell="{}", line="{}"):
    return "".join(line.format(separator.join(map(cell.format, row))) + "\n" for row in ROWS)


def markdown(rule, line):
    header, body = joined(" | ", line=line).split("\n", 1)
    return f"{header}\n{rule}\n{body}"


CLEAN = joined(",")
FORMS = {
    "comma": CLEAN,
    "semicolon": joined(";"),
    "tab": joined("\t"),
    "pipe": joined("|"),
    "full-width comma": joined("，"),
    "spaces and quotes": joined(" ", '"{}"'),
    "aligned": joined("", "{:16}"),
    "space after comma": joined(", "),
    "double quotes": joined(",", '"{}"'),
    "single quotes": joined(",", "'{}'"),
    "sep line": "sep=;\n" + joined(";"),
    "unusual sep line": "sep=~\n" + joined("~"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "title": "Film survey\n\n" + CLEAN,
    "title with a comma": "Film survey, spring\n" + joined(";"),
    "padded title": "Film survey,,,\n,,,\n" + CLEAN,
    "export details": "Exported,2024-01-02\nRows,6\n\n" + CLEAN,
    "group names": "Viewer,,,Answer\n" + CLEAN,
    "units": CLEAN.replace("\n", "\n,(years),,\n", 1),
    "total": CLEAN + "Total,208,,\n",
    "source": CLEAN + "\nSource: a survey\n",
    "header again": CLEAN.replace("No,44", ",".join(ROWS[0]) + "\nNo,44"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "empty columns": joined(",,", line=",{},"),
    "case and spaces": CLEAN.replace("14,Blue", " 14 , BLUE "),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "full-width digits": CLEAN.replace("12", "１２"),
    "decimal comma": joined(";").replace("12", "12,0"),
    "markdown": markdown("|---|--:|:-:|---|", "| {} |"),
    "bare markdown": markdown("--- | --- | --- | ---", "{}"),
    "markdown in a chat": "Here it is:\n```\n" + markdown("|-|-|-|-|", "| {} |") + "```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form):
    assert read_table(FORMS[form].encode()).table == ARTICLE


@pytest.mark.parametrize("form", FORMS)
def test_what_was_assumed_reads_the_same_when_given_back(form):
    data = FORMS[form].encode()
    assert read_table(data, options=read_table(data).assumed).table == ARTICLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings(encoding):
    assert read_table(joined("\t").encode(encoding), "films.txt").table == ARTICLE


def test_a_clean_file_has_no_notes():
    reading = read_table(CLEAN.encode(), "films.csv")
    assert reading.notes == ()
    assert (reading.assumed.encoding, reading.assumed.separator) == ("utf-8", "comma")
    assert (reading.assumed.header, reading.assumed.skip_rows, reading.assumed.date_order) == (True, 0, None)


def test_no_header_loses_no_row():
    reading = read_table(CLEAN.split("\n", 1)[1].encode(), "films.data")
    assert reading.table == Table.of({f"column {n}": cells for n, cells in enumerate(COLUMNS.values(), 1)})
    assert reading.assumed.header is False


def test_title_rows_are_counted_as_an_editor_counts_them():
    assert read_table(FORMS["title"].encode()).assumed.skip_rows == 2
    data = ("a,b,c,d\ne,f,g,h\n" + CLEAN).encode()
    assert read_table(data, options=ReadOptions(skip_rows=2)).table == ARTICLE


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_awkward_text_stays_as_typed(delimiter):
    texts = ['size 6"', "A & B", "a<b", "C:\\", "$x$", "特徵四", "![](x)", "<img src=x>", "=1+1", "a, b; c"]
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([texts, range(5, 15), range(7, 17)])
    assert read_table(output.getvalue().encode()).table.names == tuple(texts)
