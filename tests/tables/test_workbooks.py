import io
import shutil
import subprocess
import zipfile
from datetime import date, datetime, timedelta

import pytest
import xlsxwriter

from gbdt_app.project.opening import project_from_reading
from gbdt_app.tables import ReadOptions, Table, limits, read_table
from gbdt_engine import Settings
from gbdt_engine._errors import InputError
from tests.frames import frame_of

ROWS = [
    ["Age", "顏色", "Joined", "Likes"],
    [12, "藍", date(2024, 1, 2), True],
    [1.234, "紅", datetime(2024, 3, 4, 5, 6), False],
]
TABLE = Table.of(
    {
        "Age": [12, 1.234],
        "顏色": ["藍", "紅"],
        "Joined": [datetime(2024, 1, 2), datetime(2024, 3, 4, 5, 6)],
        "Likes": ["TRUE", "FALSE"],
    }
)


def workbook(sheets, corner=(0, 0), finish=None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
        if finish:
            finish(book, sheet)
    return output.getvalue()


def edited(data, part, old, new):
    output = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old in source.read(part)
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return output.getvalue()


def saved_as(form, data, folder):
    if form == "xlsx":
        return data
    if not (office := shutil.which("soffice")):
        pytest.skip("needs LibreOffice")
    (folder / "book.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={folder.as_uri()}"
    subprocess.run([office, profile, "--headless", "--convert-to", form, "book.xlsx"], cwd=folder, check=True)
    return (folder / f"book.{form}").read_bytes()


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        read_table(data, "book.xlsx", ReadOptions(**options))
    return caught.value.code


def test_cells_keep_their_types_whatever_the_decimal_mark():
    reading = read_table(workbook({"Data": ROWS}), "book.xlsx", ReadOptions(decimal="comma"))
    assert (reading.table, reading.notes) == (TABLE, ())
    assert (reading.assumed.sheet, reading.assumed.encoding, reading.assumed.separator) == (
        "Data",
        None,
        None,
    )


def test_a_table_under_a_title_and_away_from_the_corner():
    data = workbook({"Data": [["Survey"], [], *ROWS]}, corner=(2, 3))
    reading = read_table(data)
    assert (reading.table, reading.assumed.skip_rows) == (TABLE, 4)
    assert read_table(data, options=reading.assumed).table == TABLE


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen():
    data = workbook({"Cover": [["Survey"]], "Data": ROWS, "More": [["x", "y"], [1, 2]]})
    reading = read_table(data)
    assert (reading.table, reading.sheets) == (TABLE, ("Cover", "Data", "More"))
    assert read_table(data, options=ReadOptions(sheet="More")).table.names == ("x", "y")
    assert refusal(data, sheet="Other") == "unknown_sheet"


def test_a_far_value_is_refused_but_far_formatting_is_not():
    def with_cell(address, content):
        row = b'<row r="1048576"><c r="%s1048576" s="1">%s</c></row></sheetData>' % (address, content)
        return edited(workbook({"Data": ROWS}), "xl/worksheets/sheet1.xml", b"</sheetData>", row)

    assert refusal(with_cell(b"D", b"<v>1</v>")) == "far_cell"
    assert refusal(with_cell(b"XFD", b"<v>1</v>")) == "workbook_too_costly"
    assert read_table(with_cell(b"XFD", b"")).table == TABLE


@pytest.mark.parametrize(("limit", "value"), [("MAX_WORKBOOK_MEMORY", 2**20), ("MAX_WORKBOOK_SECONDS", 0)])
def test_reading_is_stopped_at_its_caps(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert refusal(workbook({"Data": ROWS})) == "workbook_too_costly"


def test_a_million_empty_rows_are_no_rows():
    padding = b'<row r="9"><c r="A9" s="1"/></row>' * 10**6 + b"</sheetData>"
    data = edited(workbook({"Data": ROWS}), "xl/worksheets/sheet1.xml", b"</sheetData>", padding)
    assert read_table(data).table == TABLE


def test_clock_times_and_durations():
    def write(book, sheet):
        for row, hours in enumerate([7.5, 9.25, 10], 1):
            sheet.write_number(row, 0, hours / 24, book.add_format({"num_format": "h:mm"}))
            sheet.write_number(row, 1, hours / 4, book.add_format({"num_format": "[h]:mm"}))

    frame = frame_of(read_table(workbook({"Data": [["start", "took"]]}, finish=write)).table)
    assert frame.iloc[0].tolist() == [timedelta(hours=7.5), timedelta(hours=45)]


@pytest.mark.slow
@pytest.mark.parametrize("form", ["xls", "ods"])
def test_the_other_spreadsheet_formats(form, tmp_path):
    rows = [[*row[:3], str(row[3])] for row in ROWS]
    reading = read_table(saved_as(form, workbook({"Cover": [["Survey"]], "Data": rows}), tmp_path))
    assert (reading.table, reading.assumed.sheet) == (read_table(workbook({"Data": rows})).table, "Data")


def test_an_error_cell_is_blank_and_reported():
    data = workbook(
        {"Data": ROWS}, finish=lambda _, sheet: sheet.write_formula("A3", "=1/0", None, "#DIV/0!")
    )
    reading = read_table(data)
    assert frame_of(reading.table)["Age"].isna().tolist() == [False, True]
    assert [(note.code, note.details) for note in reading.notes if note.warning] == [
        ("error_cells", {"count": 1, "row": 3, "column": 1})
    ]


def test_a_cell_merged_down_a_column_fills_its_rows():
    def merge(_, sheet):
        sheet.merge_range("A1:C1", "Marks")
        sheet.merge_range("C3:C5", "一班")

    rows = [[], ["x", "mark", "class"], [1, 70], [2, 85], [3, 60], [4, 90, "二班"], [5, 75]]
    reading = read_table(workbook({"Data": rows}, finish=merge))
    assert frame_of(reading.table)["class"].fillna("").tolist() == ["一班", "一班", "一班", "二班", ""]
    assert [note.details for note in reading.notes if note.code == "merged_cells"] == [{"area": "C3:C5"}]


def test_a_workbook_that_unpacks_hugely_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    padded = edited(workbook({"Data": ROWS}), "xl/styles.xml", b"<fonts", b" " * 100_000 + b"<fonts")
    assert refusal(padded) == "workbook_too_large"
    assert (
        refusal(workbook({"Data": [["x" * 30_000, number] for number in range(5)]})) == "workbook_too_large"
    )


def test_damaged_workbooks_and_other_archives():
    data = workbook({"Data": ROWS})
    assert refusal(data[: len(data) // 2]) == "damaged_workbook"
    assert refusal(edited(data, "xl/workbook.xml", b"<sheets>", b"<sheets><")) == "damaged_workbook"
    assert refusal(workbook({"Data": []})) == "empty_file"
    with zipfile.ZipFile(letter := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<p>Dear Ann</p>")
    with pytest.raises(InputError, match="not a table"):
        read_table(letter.getvalue(), "letter.docx")


@pytest.mark.parametrize(
    "form", ["xlsx", *(pytest.param(each, marks=pytest.mark.slow) for each in ("xls", "ods"))]
)
def test_hidden_columns_start_left_out_and_hidden_rows_are_told(form, tmp_path):
    def hide(book, sheet):
        book.worksheets()[0].set_column("B:B", options={"hidden": True})
        sheet.set_column("C:C", options={"hidden": True})
        sheet.set_column("E:XFD", options={"hidden": True})
        sheet.set_row(5, options={"hidden": True})

    rows = [["hours", "pay", "mood", "result"], *([n * n, 500 + n, "ab"[n % 2], n % 2] for n in range(5))]
    data = workbook({"Cover": [["Survey"]], "Data": rows}, corner=(1, 1), finish=hide)
    reading = read_table(saved_as(form, data, tmp_path))
    project = project_from_reading(reading, Settings())
    assert (project.features, project.target, len(project.table)) == (("hours",), "mood", 5)
    assert {note.code: note.details for note in reading.notes if note.code.startswith("hidden")} == {
        "hidden_columns": {"columns": ("pay", "result")},
        "hidden_rows": {"count": 1, "row": 4},
    }


@pytest.mark.parametrize(
    ("library", "reason"),
    [
        ("raise ImportError('DLL load failed in /a/private/path')", "ImportError"),
        (
            "CalamineError = PasswordError = XmlError = ZipError = type('Base', (Exception,), {})\n"
            "SheetTypeEnum = SheetVisibleEnum = CalamineWorkbook = None",
            "AttributeError",
        ),
    ],
)
def test_a_failure_of_the_library_is_not_called_a_damaged_file(monkeypatch, tmp_path, library, reason):
    (tmp_path / "python_calamine.py").write_text(library)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError) as caught:
        read_table(workbook({"Data": ROWS}), "book.xlsx")
    assert (caught.value.code, caught.value.details) == ("workbook_reader_failed", {"reason": reason})
