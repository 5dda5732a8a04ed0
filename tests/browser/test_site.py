"""An exported site in Chromium, served by a host that does nothing for it."""

import io
import re
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from gbdt_app.project import storage
from gbdt_app.project.examples import example
from tests.browser.driver import AXE, ROOT, StageDriver
from tests.browser.site import SiteTab, static_host, write_site
from tests.samples import ARTICLE
from tests.site_parts import NEEDS_PARTS

pytestmark = NEEDS_PARTS
LESSON = ARTICLE.with_settings(n_estimators=6)  # its rounds 4 and 5 are not prebuilt
CRASH_ON_A_FILE = """Worker = class extends Worker {
    postMessage(message) {
        message.files?.length ? setTimeout(() => this.onerror()) : super.postMessage(message);
    }
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_site(LESSON, (top := tmp_path_factory.mktemp("host")) / "a course" / "week-1")
    return top


@pytest.fixture
def host(folder):
    with static_host(folder) as running:
        running.site = f"{running.url}/a%20course/week-1/"
        yield running


def age_of_row_3(stage):
    return stage.table.locator("td[data-key='3:1']")


def is_stored_for_offline(tab):
    tab.page.evaluate("async () => void (await navigator.serviceWorker.ready)")


def test_the_lesson_plays_while_python_loads_and_changes_made_meanwhile_are_applied(browser, host):
    released = threading.Event()
    host.allows = lambda path: "/wasm-" not in path or released.wait(120)
    tab = SiteTab(browser, host.site, reduced_motion="reduce")
    tab.stage.is_at("story-1-0-0")
    expect(tab.page.locator(".lab-loading")).to_contain_text("Loading Python")
    for code in tab.stage.walk():
        assert tab.stage.faults() == []
        if code == "residuals-2-0-0":
            break
    tab.set("learning_rate", 0.3)
    tab.edit_cell("3:1", "60")
    expect(tab.waiting).to_contain_text("Your change is kept")
    released.set()
    tab.settle().stage.is_at("residuals-2-0-0")
    expect(tab.change).to_contain_text("0.8 → 0.3")
    expect(age_of_row_3(tab.stage)).to_contain_text("60")
    tab.stage.button("Undo").click()
    expect(tab.setting("learning_rate")).to_have_value("0.8")
    assert [url for url in tab.requests if not url.startswith((host.site, "blob:", "data:"))] == []


def test_after_one_visit_a_cell_is_edited_with_no_network_and_a_new_export_replaces_the_old(
    browser, tmp_path
):
    write_site(LESSON, tmp_path)
    with static_host(tmp_path) as host:
        is_stored_for_offline(first := SiteTab(browser, f"{host.url}/#step=residuals-1-0-0").settle())
        expect(first.stage.root.locator(".timeline input")).to_have_attribute("max", re.compile(r"3\d"))
        first.page.close()
        host.is_down = True
        tab = SiteTab(browser, f"{host.url}/index.html#step=residuals-1-0-0", context=first.context).settle()
        tab.edit_cell("3:1", "60")
        expect(tab.settle().change).to_contain_text("44 → 60")
        expect(tab.page).to_have_url(re.compile("#table="))
        tab.page.reload()
        expect(age_of_row_3(tab.settle().stage)).to_contain_text("60")
        tab.page.close()

        write_site(example("weight"), tmp_path)
        host.is_down, host.asked = False, []
        tab = SiteTab(browser, host.url, context=first.context)
        expect(tab.stage.root.locator("h2")).to_contain_text("Weight")
        with tab.page.expect_event("load"):
            tab.page.get_by_text("Back to your last work").click()
        expect(age_of_row_3(tab.settle().stage)).to_contain_text("60")
        cached = "async () => (await (await caches.open('gbdt-lab /')).keys()).map(({url}) => url)"
        expected = {
            f"{host.url}/{name}"
            for name in ("index.html", *(f"parts/{file.name}" for file in (tmp_path / "parts").iterdir()))
        }
        for _ in range(100):
            if set(tab.page.evaluate(cached)) != expected:
                tab.page.wait_for_timeout(100)
        assert set(tab.page.evaluate(cached)) == expected
        assert not any("wasm-" in path for path in host.asked)


def test_the_app_makes_the_site_and_a_link_whose_table_no_server_sees(browser, visit, tmp_path):
    app = visit("/share?view=site")
    zipfile.ZipFile(io.BytesIO(app.download("site"))).extractall(tmp_path)
    with static_host(tmp_path) as host:
        app.type("site-address", f"{host.url}/")
        expect(app.main.locator(".stCode").last).to_contain_text(
            f'src="{host.url}/#lang=en&amp;controls=learning_rate'
        )
        app.go("Data")
        app.upload("pupils.csv", b"Hours,Passed\n1,no\n2,no\n7,yes\n9,yes\n")
        app.go("Share")
        app.segment("view-share", "Link and project file")
        link = app.main.locator(".stCode code").inner_text()
        tab = SiteTab(browser, link)
        expect(tab.waiting).to_contain_text("Loading Python")
        assert tab.stage.root.count() == 0  # the site's own lesson would mislead
        expect(tab.settle().stage.root.locator("h2")).to_have_text("Can we predict “Passed”?")
        assert "#p=" in link and not any("p=" in path for path in host.asked)


def test_it_plays_inside_another_page_with_the_controls_that_were_named(browser, host, tmp_path):
    address = f"{host.site}#controls=learning_rate&step=update-1-0-0"
    (tmp_path / "index.html").write_text(
        f'<iframe src="{address}" style="width:1200px;height:700px"></iframe>'
    )
    with static_host(tmp_path) as course:
        page = SiteTab(browser, course.url.replace("127.0.0.1", "localhost")).page
        stage = StageDriver(frame := page.frame_locator("iframe"))
        stage.is_at("update-1-0-0")
        expect(slider := frame.locator("[type=range][aria-label='Learning rate']")).to_have_count(1)
        expect(frame.locator("[data-setting]:visible, nav:visible")).to_have_count(1)
        slider.click(position={"x": 50, "y": 8})
        expect(frame.locator("[data-change]")).to_contain_text("0.8 →", timeout=120_000)
        stage.is_at("update-1-0-0")


def test_the_picture_follows_a_drag_and_a_long_fit_is_cancelled(browser, host):
    tab = SiteTab(browser, f"{host.site}#step=update-1-0-0").settle()
    box, mouse = (
        tab.page.locator(".lab-sidebar [data-setting=learning_rate] [type=range]").bounding_box(),
        tab.page.mouse,
    )
    mouse.move(box["x"] + box["width"] * 0.8, y := box["y"] + box["height"] / 2)
    mouse.down()
    for share in (0.6, 0.3):
        mouse.move(box["x"] + box["width"] * share, y, steps=4)
        expect(tab.change).to_contain_text(f"0.8 → {tab.setting('learning_rate').input_value()}.")
    mouse.up()
    tab.settle().stage.button("Undo").click()
    expect(tab.setting("learning_rate")).to_have_value("0.8")

    tab.set("example", "penguins")
    tab.settle().set("max_leaf_nodes", 64)
    tab.settle().set("n_estimators", 1000)
    tab.page.wait_for_function("() => document.querySelector('.lab-waiting.is-job progress')?.value > 0")
    tab.waiting.get_by_role("button", name="Cancel").click()
    expect(tab.main).to_contain_text("Cancelled")
    tab.widget("fewer-trees").click()
    expect(tab.settle().change).to_contain_text("Number of trees 20 →")


def test_a_pasted_table_is_edited_drawn_and_saved_in_chinese(browser, host):
    tab = SiteTab(browser, f"{host.site}#page=data", locale="zh-TW").settle()
    tab.widget("paste").locator("summary").click()
    tab.page.keyboard.insert_text("<b>x</b>\ty\tz\n1\t5\ta\n2\t3\ta\n3\t8\tb\n4\t1\tb\n")
    tab.page.get_by_role("button", name="讀取這張表格").dblclick()
    expect(tab.settle().widget("roles")).to_contain_text("<b>x</b>")
    tab.page.get_by_role("button", name="z ·").click()
    tab.settle().main.get_by_label("表格清單中的名稱").fill("Mine")
    tab.main.locator("[aria-rowindex='1'] [role=cell]").first.click(force=True)
    tab.page.keyboard.type("7\n")
    tab.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    assert tab.settle().page.evaluate(AXE, "body") == []
    expect(tab.setting("example").locator("option").first).to_have_text("Mine")
    saved = storage.from_file(tab.go("share").download("project"))
    assert (saved.target, saved.table.values["<b>x</b>"].tolist()) == ("z", [7, 2, 3, 4])
    tab.go("playground").widget("pattern").locator("button").first.click()
    tab.settle().main.locator("[data-do=open]").click()
    tab.stage.is_at("residuals-1-0-0")
    tab.page.go_back()
    expect(tab.main.locator(".lab-playground")).to_be_visible()
    tab.go("data").widget("forget").locator("summary").click()
    with tab.page.expect_event("load"):
        tab.widget("forget-now").click()
    expect(tab.settle().page.locator(".messages")).to_contain_text("刪除")
    assert tab.page.evaluate("localStorage.length") == 0 and tab.page.get_by_text("Mine").count() == 0


def test_a_file_that_ends_python_costs_no_table(browser, host):
    (context := browser.new_context()).add_init_script(CRASH_ON_A_FILE)
    tab = SiteTab(browser, f"{host.site}#step=residuals-1-0-0", context=context).settle()
    tab.edit_cell("3:1", "60")
    tab.settle().go("data").upload("huge.xlsx", b"PK")
    expect(tab.page.locator(".messages")).to_contain_text("could not be read in this browser")
    expect(age_of_row_3(tab.go("walkthrough").stage)).to_contain_text("60")


@pytest.mark.parametrize("cause", ["could not be downloaded", "could not run"])
def test_without_python_the_whole_lesson_plays_and_the_controls_say_why_they_are_off(browser, host, cause):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    if cause == "could not run":
        context.add_init_script("delete window.Worker")
    else:
        host.allows = lambda path: "/stdlib-" not in path
    tab = SiteTab(browser, f"{host.site}#example=xor", context=context)
    expect(tab.widget("off")).to_contain_text(
        re.compile(f"{cause}.*still plays.*not the table in the address")
    )
    expect(tab.setting("learning_rate")).to_be_disabled()
    assert [*tab.stage.walk()][-1] == "model-6-0-0" and tab.errors == []


def test_opened_as_a_file_it_names_the_command_that_serves_it(browser, folder):
    page = SiteTab(browser, (folder / "a course/week-1/index.html").as_uri()).page
    expect(page.get_by_text("needs a web server")).to_be_visible()
    expect(page.get_by_text("python -m http.server")).to_be_visible()
