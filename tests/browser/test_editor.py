"""The table editor, used as a spreadsheet would be."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import AXE, ROOT


def test_300_cells_typed_without_a_pause_from_far_away(visit, far_url):
    app = visit("/data", far_url)
    app.click("blank")
    rows = [[str(12 + n), ("Toast", "Tea", "Jam")[n % 3], ("Yes", "No")[n % 2]] for n in range(100)]
    app.keys("\t".join(rows[0]) + "\n" + "".join(f"{cell}\t" for row in rows[1:] for cell in row))
    assert app.table()[1:] == rows  # the download waits for the last of them
    expect(app.main).to_contain_text("from 2 columns, with 100 rows")
    expect(app.sheet.get_by_role("rowheader").last).to_have_text("101")


def test_a_blank_table_takes_keys_at_once_and_is_as_wide_as_its_first_row(visit, far_url):
    app = visit("/data", far_url)
    app.control("blank").locator("button:visible").click()
    app.keys("1\ta\tb\tYes\n2\tc\td\tNo\t3\te\tf\tNo\n")
    assert app.table() == [
        *(["x", "Group", "Column 3", "Answer"], ["1", "a", "b", "Yes"], ["2", "c", "d", "No"]),
        ["3", "e", "f", "No"],
    ]
    app.control("blank").locator("button:visible").click()
    app.sheet.locator("[data-heading='0']").click()
    app.keys("sky\tair\twind\tplay\nSun\thot\tlow\tNo\tFog\tcool\thigh\tYes\n")
    assert app.table() == [
        ["sky", "air", "wind", "play"],
        ["Sun", "hot", "low", "No"],
        ["Fog", "cool", "high", "Yes"],
    ]
    expect(app.main).to_contain_text("predicting “play” from 3 columns")


@pytest.mark.parametrize("is_answered", [True, False])
def test_typing_straight_after_an_undo_overwrites_no_row(visit, far_url, is_answered):
    app = visit("/data", far_url)
    app.sheet.get_by_role("rowheader").nth(1).click()
    app.page.keyboard.press("Delete")
    if is_answered:
        app.settle()
    for key in ("ControlOrMeta+z", "ControlOrMeta+ArrowDown", "ArrowDown", "ArrowRight"):
        app.page.keyboard.press(key)
    app.keys("99\n")
    assert [row[1] for row in app.table()[1:]] == ["12", "87", "44", "19", "32", "14", "99"]


def test_a_refused_name_is_told_though_typing_goes_on(visit, far_url):
    app = visit("/data", far_url)
    app.column_menu(0)
    app.keys("Age\tYears\n5\n")
    app.settle()
    expect(app.sheet.get_by_role("status")).to_contain_text("already called “Age”")
    app.sheet.get_by_role("status").click()
    expect(app.sheet.get_by_role("status")).to_contain_text("Type or paste anywhere")


def test_a_cell_is_kept_without_enter_through_a_change_of_page_or_a_refresh(visit, far_url):
    app = visit("/data", far_url)
    app.pick_cell(0, 1)
    app.keys("13")
    app.go("Walkthrough")
    expect(app.stage.table.locator("tr[data-row='1']")).to_contain_text("13")
    app.go("Data")
    app.pick_cell(1, 1)
    app.keys("71\n45")
    app.page.reload()
    expect(app.cell(2, 1)).to_have_text("45")
    assert [row[1] for row in app.table()[1:5]] == ["13", "71", "45", "19"]


def test_a_spreadsheets_keys(visit):
    app = visit("/data")
    app.pick_cell(0, 1)
    app.keys("1\tPink\n2\tGrey\n9")  # Enter comes back to where the Tabs began
    app.press("Escape")
    app.cell(3, 1).dblclick(force=True)
    app.keys("0\n")
    app.press("Shift+ArrowDown")
    app.press("Delete")
    assert [row[1:3] for row in app.table()[1:]] == [
        *(["1", "Pink"], ["2", "Grey"], ["44", "Blue"], ["190", "Red"], ["", "Green"], ["", "Blue"])
    ]
    app.pick_cell(0, 0)
    app.press("ControlOrMeta+z")
    expect(app.cell(5, 1)).to_have_text("14")
    app.keys("\t")
    app.press("Escape")
    app.press("Tab")
    expect(app.sheet.locator(":focus")).to_have_count(0)


def test_an_input_method_composes_through_the_servers_answer(visit, far_url):
    app = visit("/data", far_url)
    keyboard = app.context.new_cdp_session(app.page)
    app.pick_cell(0, 1)
    app.keys("5\t")
    for draft in ("l", "lan", "lan se"):
        keyboard.send("Input.imeSetComposition", {"text": draft, "selectionStart": 1, "selectionEnd": 1})
        app.settle()
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    keyboard.send("Input.insertText", {"text": "藍色"})
    app.keys("\tNo\n")
    assert app.table()[1] == ["Yes", "5", "藍色", "No"]


def test_a_pasted_block_grows_the_table_and_shows_how_it_is_read(visit):
    app = visit("/data")
    app.click("blank")
    app.paste('Sunny\t1,5\tYes\t50%\r\n"say ""hi"""\t2\tyes\t7%\r\nSunny\t2,25\tNo\tlots\r\n')
    expect(app.sheet.locator("[aria-rowindex='1'] [role=cell]")).to_have_text(
        ["Sunny", "1,5→ 1.5", "Yes", "50%→ 0.5"]
    )
    expect(app.sheet.locator("[aria-rowindex='2'] [role=cell]")).to_have_text(
        ['say "hi"', "2", "yes→ Yes", "7%→ 0.07"]
    )
    expect(app.cell(2, 3)).to_have_text("lots→ blank")
    app.press("ControlOrMeta+c")
    assert app.page.evaluate("navigator.clipboard.readText()").startswith("Sunny\t1,5\tYes\t50%\nsay")


def test_a_columns_name_kind_and_role_are_at_its_header(visit):
    app = visit("/data")
    headings = app.sheet.locator("[data-heading]")
    app.column_menu(0)
    app.keys("Snacks")
    app.tool("number").click()
    expect(app.cell(0, 0)).to_have_text("Yes→ blank")
    app.tool("category").click()
    app.tool("target").click()
    app.column_menu(2, "left out")
    app.keys("Age\n")
    expect(app.sheet.get_by_role("status")).to_contain_text("already called “Age”")
    expect(app.sheet.get_by_role("status")).to_be_in_viewport()
    app.tool("Add a column").click()
    app.keys("Height")
    app.title.click()
    expect(headings.locator("b")).to_have_text(["Snacks", "Age", "Favorite color", "Likes sci-fi", "Height"])
    expect(headings.locator("small")).to_have_text(
        ["category · target", "number", "category · left out", "category", "empty"]
    )
    expect(app.main).to_contain_text("predicting “Snacks” from 3 columns")


def test_no_button_acts_twice_on_a_double_click(visit):
    app = visit("/data")

    def double_click(button):
        button.hover()
        for count in (1, 2):  # with time between for the page to change under the pointer
            app.page.mouse.down(click_count=count)
            app.page.mouse.up(click_count=count)
            app.settle()

    app.column_menu(0)
    double_click(app.tool("Remove column"))
    app.sheet.get_by_role("rowheader").nth(1).click()
    double_click(app.tool("Remove row 2"))
    double_click(app.tool("Insert a row"))
    double_click(app.tool("Undo"))
    rows = app.table()
    assert (rows[0], [row[0] for row in rows[1:]]) == (
        ["Age", "Favorite color", "Likes sci-fi"],
        ["12", "44", "19", "32", "14"],
    )
    picker = app.chosen("example")
    double_click(app.control("blank").locator("button:visible"))
    expect(picker).to_have_text("My table")
    double_click(app.main.get_by_role("button", name="Remove this table"))
    expect(picker).to_have_text("Edited: Who likes sci-fi?")
    app.main.get_by_role("button", name="Bring back").click()
    expect(picker).to_have_text("My table")

    app = visit("/practice")
    app.main.locator(".stForm input").fill("5")
    double_click(app.main.get_by_role("button", name="Check"))
    expect(app.main.get_by_role("button", name="Check")).to_be_enabled()


def test_by_touch_on_a_phone(visit):
    app = visit("/data", size=(390, 664), has_touch=True, is_mobile=True)
    app.cell(1, 1).tap()
    app.keys("70")
    app.sheet.locator("[data-heading='1']").tap()
    app.tool("category").tap()
    expect(app.sheet.locator("[data-heading='1'] small")).to_have_text("category")
    expect(app.sheet.locator(".menu")).to_be_in_viewport(ratio=1)
    expect(app.cell(1, 1)).to_have_text("70")
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    if not (axe := ROOT / "node_modules/axe-core/axe.min.js").exists():
        pytest.skip("needs axe-core: run `make lint`")
    app = visit("/data?example=penguins", scheme=scheme)
    app.page.add_script_tag(path=axe)
    app.edit_cell(0, 2, "oops")
    app.column_menu(1, "left out")
    assert app.sheet.evaluate(AXE) == []
