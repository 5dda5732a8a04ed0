"""The article's table, saved in every form, reads as the same table."""

import csv
import io

import pytest
import xlsxwriter

from gbdt_app.project.opening import project_from
from gbdt_app.tables import ReadOptions, Table, read_table
from gbdt_engine import Settings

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
    "full-width semicolon": joined("；"),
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
    "comments": "# Film survey\n# popcorn, age, color, answer\n" + CLEAN,
    "boxed": "+------+\n" + markdown("+---+---+---+---+", "| {} |") + "+------+\n",
    "underlined": joined("", "{:16}").replace("\n", "\n------  ---  ------  ---\n", 1),
    "dash for a unit": CLEAN.replace("\n", "\n,-,,\n", 1),
    "average": CLEAN + "Total,208,,\nAverage,34.67,,\n",
    "sum without a label": CLEAN + ",208,,\n",
    "currency": CLEAN.replace(",12,", ",$12,").replace(",87,", ',"$87.00",'),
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


def as_workbook():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    return output.getvalue()


UNICODE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
FILES = {
    **{form: text.encode() for form, text in FORMS.items()},
    **{encoding: joined("\t").encode(encoding) for encoding in UNICODE},
    # The titles make these files invalid as UTF-8.
    "big5": ("電影喜好調查\n" + CLEAN).encode("big5"),
    "gbk": ("电影喜好调查\n" + CLEAN).encode("gbk"),
    "windows-1252": ("Enquête cinéma\n" + CLEAN).encode("cp1252"),
    "xlsx": as_workbook(),
}


def trees(data):
    """Each tree's splits, and the scores after each round, with every guess left to the app."""
    settings = Settings(learning_rate=0.8, max_leaf_nodes=3, n_estimators=2)
    trace = project_from(read_table(data).table, settings).train()
    return [tree.splits for (tree,) in trace.rounds], [scores.tolist() for scores in trace.scores]


@pytest.mark.parametrize("form", FILES)
def test_each_form_gives_the_clean_table_and_its_trees(form):
    assert read_table(FILES[form]).table == ARTICLE
    splits, scores = trees(FILES[form])
    assert [len(tree) for tree in splits] == [2, 2]
    assert (splits, scores) == trees(CLEAN.encode())


@pytest.mark.parametrize("form", FILES)
def test_what_was_assumed_reads_the_same_when_given_back(form):
    data = FILES[form]
    assert read_table(data, options=read_table(data).assumed).table == ARTICLE


def test_a_clean_file_has_no_notes():
    reading = read_table(CLEAN.encode(), "films.csv")
    assert reading.notes == ()
    assert (reading.assumed.encoding, reading.assumed.separator) == ("utf-8", "comma")
    assert (reading.assumed.header, reading.assumed.skip_rows, reading.assumed.date_order) == (True, 0, None)


def test_no_header_loses_no_row():
    reading = read_table(CLEAN.split("\n", 1)[1].encode(), "films.data")
    assert reading.table == Table.of({f"column {n}": cells for n, cells in enumerate(COLUMNS.values(), 1)})
    assert reading.assumed.header is False
    assert trees(CLEAN.split("\n", 1)[1].encode()) == trees(CLEAN.encode())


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
