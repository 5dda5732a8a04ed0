"""The visitor's tables outlast a refresh, the browser and a server that forgets, and any loss is told."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from gbdt_app.project import storage
from tests.browser.driver import QUIET_FLAGS, App, chromium_path, free_port, server


def table(rows, columns=2):
    lines = (",".join([*[f"{n * 0.7919**0.5:.9f}"] * (columns - 1), str(n % 2)]) for n in range(rows))
    return "\n".join([",".join([*(f"x{n}" for n in range(columns - 1)), "y"]), *lines]).encode()


def picker(app):
    return app.chosen("example")


def refresh(app):
    app.page.reload()
    app.control("example").wait_for()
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
        expect(picker(app)).to_have_text("big.csv")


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
    expect(picker(app)).to_have_text("XOR")
    app.select("example", "Edited: Who likes sci-fi?")
    app.stage.is_at(step)
    expect(app.chosen("arithmetic")).to_have_text("Exact")
    refresh(app)
    expect(picker(app)).to_have_text("Edited: Who likes sci-fi?")
    app.stage.is_at(step)
    expect(app.control("example").locator("option").nth(0)).to_have_text("Moons")
    expect(app.control("example").locator("option").nth(2)).to_have_text("Who likes sci-fi?")


def test_controls_whose_code_arrives_after_the_tabs_tables_change_nothing(visit):
    app, held = visit("/predict?example=xor"), []
    cell = app.control("cell-0-number").locator("input")
    app.type("cell-0-number", "7")
    app.page.route(re.compile("/(Slider|NumberInput|ButtonGroup|Selectbox)[.]"), lambda r: held.append(r))
    app.page.reload()
    app.stage.rest()
    app.page.wait_for_function("!window.gbdtLabStorage.isWaiting")
    assert held
    for request in held:
        request.continue_()
    expect(cell).to_have_value("7")
    app.settle()
    address = app.page.url
    app.open_panel("totals")
    assert app.page.url == address
    expect(app.control("n_estimators").locator("[type=text]")).to_have_value("5")


def test_a_link_opened_in_the_same_tab_joins_the_list(visit, url):
    app = visit("/data")
    app.upload("big.csv", table(2000))
    address = app.page.url
    app.page.goto(f"{url}/data?example=xor")
    expect(picker(app)).to_have_text("XOR")
    app.settle()
    app.select("example", "big.csv")
    expect(app.main).to_contain_text("with 2,000 rows")
    expect(visit(address.removeprefix(url)).control("messages")).to_contain_text("this browser does not have")


def test_a_table_past_the_stated_size_is_told_before_and_after(visit):
    app = visit("/data")
    app.upload(
        "vast.csv",
        ("\n".join(["a,b,c,d,e,f,g,h,i,j,y", *["1," * 10 + "0", "2," * 10 + "1"] * 23_000])).encode(),
    )
    expect(app.control("unsaved")).to_contain_text(
        "would lose vast.csv. The browser keeps tables of up to 500,000 cells"
    )
    refresh(app)
    expect(app.control("messages")).to_contain_text("they are gone: vast.csv")
    app.click("blank")
    expect(app.control("messages")).to_contain_text("they are gone")


def asks_before_closing(app):
    """The reader chooses to stay."""
    asked = []
    app.page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    with app.page.expect_event("dialog", timeout=10_000):
        app.page.close(run_before_unload=True)
    return asked == ["beforeunload"]


@pytest.mark.parametrize(
    "fault",
    [
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }",
        "IDBObjectStore.prototype.put = function () { this.transaction.abort(); }",
    ],
    ids=["blocked", "full"],
)
def test_a_browser_that_keeps_nothing_says_so_and_asks_before_closing(browser, url, fault):
    context = browser.new_context()
    context.add_init_script(fault)
    app = App(browser, f"{url}/data", tab=context.new_page())
    app.title.click()
    app.upload("mine.csv", table(20))
    expect(app.control("unsaved")).to_contain_text(
        "would lose mine.csv. This browser's storage is blocked or full"
    )
    assert asks_before_closing(app)


def test_a_cell_that_is_still_being_typed_is_not_lost_with_the_tab(browser, url):
    app = App(browser, f"{url}/data")
    app.pick_cell(0, 1)
    app.keys("13")
    assert asks_before_closing(app)
    expect(picker(app)).to_have_text("Edited: Who likes sci-fi?")


MARKS = "Pupil,Contact,Hours,Passed\n" + "".join(
    f"P{n},p{n}@example.org,{n},{'ny'[n > 4]}\n" for n in range(10)
)


def test_the_work_is_there_when_the_browser_is_opened_again_and_never_was_in_an_address(
    browser, url, tmp_path
):
    addresses = []

    def start(path):
        context = browser.browser_type.launch_persistent_context(
            tmp_path, executable_path=chromium_path(browser.browser_type), args=QUIET_FLAGS
        )
        context.pages[0].on("framenavigated", lambda frame: addresses.append(frame.url))
        return App(None, url + path, tab=context.pages[0])

    app = start("/data")
    with app.context:
        app.upload("marks.csv", MARKS.encode())
        app.go("Playground")
        app.segment("view-playground", "Compare runs")
        app.click("pin")
        app.go("Practice")
        for label in ("Hint", "Show the answer"):
            app.main.get_by_role("button", name=label).click()
        expect(app.main).to_contain_text("Score: 0 of 1")
        app.go("Walkthrough")
        app.stage.button("Hide results").click()
        app.press("End")
        step = app.stage.root.get_attribute("data-step")
        app.page.evaluate("new Promise(done => setTimeout(done, 500))")  # the tab's own timer keeps the step
        app.settle()

    app = start("/")
    with app.context:
        expect(picker(app)).to_have_text("marks.csv")
        app.stage.is_at(step)
        app.go("Practice")
        expect(app.main).to_contain_text("Score: 0 of 1")
        app.go("Walkthrough")
        expect(app.stage.button("Hide results")).to_have_attribute("aria-pressed", "true")
        app.go("Playground")
        app.segment("view-playground", "Compare runs")
        expect(app.main.locator(".lab-grid tbody tr")).to_have_count(1)
        app.go("Share")
        link = dict(parse_qsl(urlsplit(app.main.locator(".stCode code").inner_text()).query))
    assert storage.from_query(link).table.names == ("Hours", "Passed")
    assert any("table=" in each for each in addresses) and not any(
        re.search("[?&]p=", each) for each in addresses
    )


def test_two_tabs_keep_both_their_edits_until_one_forgets_everything(browser, url):
    first = App(browser, f"{url}/data")
    first.upload("mine.csv", table(8))
    second = App(browser, f"{url}/data", tab=first.context.new_page())
    expect(picker(second)).to_have_text("mine.csv")
    second.edit_cell(0, 0, "222")
    first.page.bring_to_front()
    first.edit_cell(1, 0, "111")
    refresh(first)
    expect(first.control("messages")).to_contain_text("was changed in two tabs")
    expect(first.cell(1, 0)).to_have_text("111")
    first.select("example", "mine.csv (2)")
    expect(first.cell(0, 0)).to_have_text("222")

    first.click("forget")
    first.page.get_by_role("button", name="Delete them all").click()
    for app in (first, second):
        app.page.bring_to_front()
        expect(app.control("messages")).to_contain_text("were deleted from this browser")
        refresh(app)
        expect(app.control("example").locator("option").first).to_have_text("Who likes sci-fi?")
