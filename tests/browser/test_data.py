import csv
import io
from base64 import b64decode
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.samples import AWKWARD

WEATHER = "天氣;溫度;打球\n晴天;30,5;不要\n下雨;20,0;不要\n陰天;22,5;要\n晴天;21,0;要\n陰天;31,5;要\n"


def table_of(app):
    return list(csv.reader(io.StringIO(app.download("table").decode("utf-8-sig"))))


def test_four_edits_in_a_row_survive_a_page_switch_and_can_be_undone(visit):
    app = visit("/data")
    for row, column, text in [(0, 1, "12.5"), (1, 1, "70"), (2, 2, "Pink"), (3, 3, "Yes")]:
        app.edit_cell(row, column, text)
    app.go("Walkthrough")
    expect(app.stage.table.locator("[data-cell^=target]")).to_have_text(
        ["Yes", "Yes", "No", "Yes", "Yes", "Yes"]
    )
    app.go("Data")
    app.edit_cell(2, 3, "Yes")
    expect(app.main).to_contain_text("“Likes sci-fi” has only one value, “Yes”")
    app.click("undo")
    edited = table_of(app)
    assert (edited[1][1], edited[2][1], edited[3][2:], edited[4][3]) == ("12.5", "70", ["Pink", "No"], "Yes")


def test_rows_and_columns_come_and_go(visit):
    app = visit("/data")
    sheet = app.main.locator(".stDataFrame .dvn-scroller")
    sheet.hover()
    expect(app.main.get_by_label("Search")).to_be_visible()
    expect(app.main.get_by_label("Download as CSV")).to_be_hidden()
    sheet.click(position={"x": 15, "y": 52})
    with app.next_run():
        app.page.keyboard.press("Delete")
    with app.next_run():
        sheet.click(position={"x": 200, "y": 35 * 6 + 18})
    app.edit_cell(5, 1, "50")
    app.select("target", "Likes popcorn")
    app.edit_cell(0, 1, "88")
    app.open_panel("columns")
    app.type("column-name", "Snacks")
    app.select("edited-column", "Favorite color")
    app.click("remove-column")
    app.type("new-column-name", "Height")
    rows = table_of(app)
    assert rows[0] == ["Snacks", "Age", "Likes sci-fi", "Height"]
    assert [row[1] for row in rows[1:]] == ["88", "44", "19", "32", "14", "50"]
    app.click("blank")
    expect(app.main).to_contain_text("No row has a value in the target")


def test_an_upload_is_explained_and_a_failed_one_changes_nothing(visit):
    app = visit("/data")
    app.upload("weather.csv", WEATHER.encode("big5"))
    expect(app.main).to_contain_text("How the file was read: BIG5, Semicolon, with a header")
    expect(app.control("arithmetic").locator("[aria-checked=true]")).to_have_text("Exact")
    read = table_of(app)
    assert read[:2] == [["天氣", "溫度", "打球"], ["晴天", "30.5", "不要"]]

    app.upload("broken.xlsx", b"PK\x03\x04 cut short")
    expect(app.main).to_contain_text("the current table is unchanged")
    assert table_of(app) == read
    app.open_panel("reading")
    app.select("read-header", "Data")
    assert table_of(app)[0] == ["column 1", "column 2", "column 3"]
    app.click("undo")
    app.select("positive", "不要")
    app.go("Walkthrough")
    app.stage.button("Next").click()
    expect(app.stage.sentence).to_contain_text("the same probability of “不要”: 0.4")


def test_a_pasted_table_and_a_file_of_new_rows(visit):
    app = visit("/data")
    app.main.get_by_role("button", name="Paste").click()
    app.control("pasted").locator("textarea").fill("| x | y |\n|---|---|\n| 1 | 低 |\n| 2 | 低 |\n| 3 | 高 |")
    app.page.get_by_role("button", name="Read this table").click()
    expect(app.main).to_contain_text("predicting “y” from 1 column, with 3 rows")
    app.press("Escape")
    app.go("Predict")
    app.open_panel("new_rows")
    app.upload("new.csv", b"note,X\n=1+1,0\nb,9\n", key="new-rows")
    rows = list(csv.reader(io.StringIO(app.download("predictions").decode("utf-8-sig"))))
    assert [row[:3] for row in rows] == [["note", "x", "Predicted y"], ["'=1+1", "0", "低"], ["b", "9", "高"]]


def test_awkward_names_show_as_typed_on_every_page(visit, url):
    # Each name is a column, a category and a class, and each column picks out one class.
    saved = io.StringIO()
    rows = [[name if name == label else "-x" for name in AWKWARD] + [label] for label in AWKWARD]
    csv.writer(saved).writerows([[*AWKWARD, "*y*"], [*AWKWARD, AWKWARD[0]], *rows])
    app = visit("/data", size=(1600, 1000))
    app.upload("<img src=x>![](x).csv", saved.getvalue().encode())

    def shows(place, pattern="{0}"):
        for name in AWKWARD:
            expect(place).to_contain_text(pattern.format(name))

    app.open_panel("reading")
    app.select("read-header", "Column names")  # a header made of the cells' own words passes for data
    shows(app.main, "{0}: category")
    app.go("Walkthrough")
    app.press("ArrowRight")
    shows(app.stage.tree, "{0}: ")
    app.go("Convergence")
    shows(app.main.locator(".legend"))
    app.segment("view-convergence", "Column importance")
    shows(app.main.locator(".yaxislayer-above"))
    app.go("Predict")
    expect(app.main.locator("[class*=st-key-cell-] label")).to_have_text(AWKWARD)
    app.go("Playground")
    shows(app.main.locator(".legend"))
    app.go("Practice")
    shows(app.main, " × “{0}”")
    app.click("next")
    app.click("next")
    assert any(f"{name} = {name}?" in app.main.locator(".stRadio").inner_text() for name in AWKWARD)
    app.go("Share")
    app.segment("view-share", "Tree pictures")
    app.select("picture-class", "<img src=x>")
    drawn = app.main.locator(".diagram img").get_attribute("src").partition(",")[2]
    assert "<img src=x> = <img src=x>?" in "".join(ElementTree.fromstring(b64decode(drawn)).itertext())
    assert [
        each
        for each in app.requests
        if each.endswith("/x") or not each.removeprefix("blob:").startswith((url, "data:"))
    ] == []
