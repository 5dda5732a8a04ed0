"""The visitor's tables outlast a refresh and a server that forgets, and any loss is told."""

import re

from playwright.sync_api import expect

from tests.browser.driver import App, free_port, server


def table(rows, columns=2):
    lines = (",".join([*[f"{n * 0.7919**0.5:.9f}"] * (columns - 1), str(n % 2)]) for n in range(rows))
    return "\n".join([",".join([*(f"x{n}" for n in range(columns - 1)), "y"]), *lines]).encode()


def picker(app):
    return app.control("example").locator("input")


def refresh(app):
    app.page.reload()
    picker(app).wait_for()
    app.settle()


def test_a_restart_of_the_server_under_2000_rows(browser):
    port = free_port()
    with server(port=port) as first:
        app = App(browser, f"{first.url}/data")
        app.upload("big.csv", table(2000))
        app.edit_cell(0, 0, "007")
        app.select("language", "繁體中文")
        app.pick_cell(1, 0)
    app.keys("8\n")  # with nobody to hear it
    app.page.evaluate("window.isSamePage = true")
    with server(port=port):
        expect(app.sheet).to_have_attribute("aria-busy", "false", timeout=90_000)
        expect(app.main).to_contain_text("共 2,000 筆資料")
        app.edit_cell(2, 0, "9")
        assert app.page.evaluate("window.isSamePage")
        refresh(app)
        rows = app.table()
        assert (len(rows), [row[0] for row in rows[1:4]]) == (2001, ["007", "8", "9"])
        expect(picker(app)).to_have_value("big.csv")


def test_each_table_keeps_its_name_settings_and_place_through_a_refresh(visit):
    app = visit("/data")
    app.edit_cell(0, 1, "13")
    app.go("Walkthrough")
    app.press("ArrowRight", 4)
    step = app.stage.root.get_attribute("data-step")
    app.segment("arithmetic", "Exact")
    app.go("Playground")
    app.segment("pattern", "Moons")
    app.go("Walkthrough")
    app.select("example", "XOR")
    app.segment("arithmetic", "By hand (2 dp)")
    refresh(app)
    expect(picker(app)).to_have_value("XOR")
    app.select("example", "Edited: Who likes sci-fi?")
    app.stage.is_at(step)
    expect(app.control("arithmetic").locator("[aria-checked=true]")).to_have_text("Exact")
    refresh(app)
    expect(picker(app)).to_have_value("Edited: Who likes sci-fi?")
    app.stage.is_at(step)
    picker(app).click()
    expect(app.page.get_by_role("option").nth(0)).to_have_text("Moons")
    expect(app.page.get_by_role("option").nth(2)).to_have_text("Who likes sci-fi?")


def test_controls_whose_code_arrives_after_the_tabs_tables_change_nothing(visit):
    app, held = visit("/predict?example=xor"), []
    cell = app.control("cell-0-number").locator("input")
    app.type("cell-0-number", "7")
    app.page.route(re.compile("/(Slider|NumberInput|ButtonGroup|Selectbox)[.]"), lambda r: held.append(r))
    app.page.reload()
    app.stage.rest()
    app.page.wait_for_function("!window.gbdtLabKeeper.isWaiting")
    assert held
    for request in held:
        request.continue_()
    expect(cell).to_have_value("7")
    app.settle()
    address = app.page.url
    app.open_panel("totals")
    assert app.page.url == address
    expect(app.control("n_estimators")).to_contain_text("5")


def test_a_link_opened_in_the_same_tab_joins_the_list(visit, url):
    app = visit("/data")
    app.upload("big.csv", table(2000))
    address = app.page.url
    app.page.goto(f"{url}/data?example=xor")
    expect(picker(app)).to_have_value("XOR")
    app.settle()
    app.select("example", "big.csv")
    expect(app.main).to_contain_text("with 2,000 rows")
    expect(visit(address.removeprefix(url)).control("messages")).to_contain_text(
        "only the tab that opened it"
    )


def test_a_table_past_the_stated_size_is_told_before_and_after(visit):
    app = visit("/data")
    app.upload(
        "vast.csv",
        ("\n".join(["a,b,c,d,e,f,g,h,i,j,y", *["1," * 10 + "0", "2," * 10 + "1"] * 23_000])).encode(),
    )
    expect(app.control("unsaved")).to_contain_text(
        "would lose vast.csv. A tab keeps tables of up to 500,000 cells"
    )
    refresh(app)
    expect(app.control("messages")).to_contain_text("they are gone: vast.csv")
    app.click("blank")
    expect(app.control("messages")).to_contain_text("they are gone")


def test_a_browser_that_keeps_nothing_says_so(visit):
    app = visit("/data")
    app.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    app.upload("big.csv", table(2000))
    expect(app.control("unsaved")).to_contain_text("does not let the tab keep tables")
