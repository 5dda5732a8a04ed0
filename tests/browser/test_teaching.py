import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.locales import Translator
from gbdt_app.project.examples import example
from tests.browser.driver import StageDriver
from tests.samples import ARTICLE, PROJECTS

TYPE_SIZES = """stage => ['.lab-lead', 'td', '.body'].map(
    part => parseFloat(getComputedStyle(stage.querySelector(part)).fontSize))"""


@pytest.fixture
def open_file(browser, tmp_path):
    def opened(kind, project=ARTICLE, language="en", still=False, **options):
        file = tmp_path / "export.html"
        file.write_bytes(export(kind, ExportRequest(project, Translator(language), **options)))
        page = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True).new_page()
        page.on(
            "request",
            lambda request: (
                troubles.append(request.url) if not request.url.startswith((file.as_uri(), "blob:")) else 0
            ),
        )
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.emulate_media(reduced_motion="reduce" if still else "no-preference")
        page.goto(file.as_uri())
        return page

    troubles = []
    yield opened
    assert troubles == []


def printed_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize("language", ["en", "zh-Hant"])
def test_the_articles_slides_work_offline_by_keyboard_and_are_legible(open_file, language):
    stage = StageDriver(page := open_file("slides", language=language, still=language != "en"))
    assert [stage.faults() for _ in stage.walk()] == [[]] * 15
    assert min(stage.root.evaluate(TYPE_SIZES)) >= 18
    for key in ("PageUp", "ArrowLeft", "ArrowLeft", "PageDown", "Space"):
        page.keyboard.press(key)
    stage.is_at("new-2-0-0")
    assert printed_pages(page) == 15
    stage.is_at("new-2-0-0")
    page.keyboard.press("f")
    page.wait_for_function("() => document.fullscreenElement !== null")


def test_slides_hold_the_rows_that_each_step_and_each_leaf_turns_the_table_to(open_file):
    project = PROJECTS["penguins"].with_settings(n_estimators=1, max_leaf_nodes=8)
    stage = StageDriver(open_file("slides", project, still=True))
    for code in stage.walk():
        leaves = stage.tree.locator(".leaf .cover").all() if code.startswith("outputs") else []
        for leaf in [None, *leaves]:
            if leaf:
                leaf.press("Enter")
            assert stage.lit_rows(), code
            assert stage.table.locator("tr.aside:not([data-row])").count() == 0, code


def test_slides_turn_the_table_back_from_rows_that_the_next_scene_lacks(open_file):
    stage = StageDriver(page := open_file("slides", example("penguins"), still=True, written_rounds="2"))
    for code in stage.walk():
        if code.startswith("outputs"):
            break
    for leaf in stage.tree.locator(".leaf .cover").all():
        leaf.press("Enter")
        if int(stage.lit_rows()[0]) > 90:
            break
    assert int(stage.lit_rows()[0]) > 90
    page.keyboard.press("End")
    expect(stage.table.locator("tbody tr[data-row='1']")).to_be_in_viewport()


def test_slides_answer_clicks_and_offer_nothing_that_needs_the_app(open_file):
    stage = StageDriver(open_file("slides", still=True))
    for code in stage.walk():
        expect(stage.root.locator("[data-do=force], [data-do=page], input:read-write:visible")).to_have_count(
            0
        )
        if code == "split-1-0-0":
            stage.table.get_by_role("button", name="Age").click()
            expect(stage.node("")).to_contain_text("Age ≤")
        if code == "outputs-2-0-0":
            stage.tree.locator(".in-hand [data-figure]").click()
            expect(stage.working).to_contain_text("Tree 2 · Leaf B: its output")


@pytest.mark.parametrize(("name", "rounds"), [("penguins", "1"), ("messy", "2")])
def test_crowded_slides_clip_nothing(open_file, name, rounds):
    stage = StageDriver(open_file("slides", PROJECTS[name], written_rounds=rounds, still=True))
    faults = {code: stage.faults() for code in stage.walk()}
    assert len(faults) > 15 and not any(faults.values()), faults


def test_results_can_wait_for_the_next_click(open_file):
    stage = StageDriver(page := open_file("slides", hide_results=True))
    stage.rest()
    for answer in ["0.7", "−0.7", "Red?", "38", "3.3", "−1.9"]:
        page.keyboard.press("Space")
        expect(stage.button("Show")).to_be_visible()
        assert answer not in stage.root.inner_text()
        page.keyboard.press("Space")
        assert answer in stage.root.inner_text()
    expect(stage.table.locator("[data-figure^=residual]")).to_have_count(0)  # the next question's answer


def test_the_answer_key_prints_on_pages_of_its_own(open_file):
    page = open_file("worksheet")
    together = printed_pages(page)
    page.add_style_tag(content=".answer-key { display: none }")
    questions = printed_pages(page)
    page.add_style_tag(
        content="body > * { display: none !important } body > .answer-key { display: block !important }"
    )
    assert together == questions + printed_pages(page)


def test_a_class_set_prints_a_page_for_each_student(browser):
    packed = export("class_set", ExportRequest(ARTICLE, Translator(), students=4))
    page = browser.new_context().new_page()
    page.set_content(zipfile.ZipFile(io.BytesIO(packed)).read("all-sheets.html").decode())
    assert printed_pages(page) == 4


def test_a_formula_is_copied_as_latex(open_file):
    stage = StageDriver(page := open_file("slides", still=True))
    page.evaluate("addEventListener('copy', event => (window.copied = event.clipboardData.getData('text')))")
    stage.root.locator(".timeline input").fill("5")
    stage.is_at("outputs-1-0-0")
    stage.working.locator(".lab-formula").hover()
    stage.button("Copy as LaTeX").click()
    assert page.evaluate("copied").startswith(
        r"\gamma = \frac{\sum r}{\sum p(1-p)} = \frac{-0.7}{0.7\times (1-0.7)}"
    )
    stage.working.locator(".math").evaluate(
        "(math, text) => (math.textContent = text)", "F₀(是 a_b%\\) + ln 2²"
    )
    stage.button("Copy as LaTeX").click()
    written = r"F_{0}(\text{是} a\text{\_}b\%\text{\textbackslash{}}) + \ln 2^{2}"
    assert page.evaluate("copied") == written


def test_present_takes_keys_at_once_keeps_its_step_and_starts_a_new_table_afresh(visit):
    app = visit("/present?step=split-1-0-1")
    app.press("PageDown")
    expect(app.stage.tree).to_contain_text("γ = −3.3")
    app.segment("arithmetic", "Exact")
    expect(app.stage.tree).to_contain_text("γ = −0.75")
    app.press("End")
    app.stage.is_at("model-2-0-0")
    app.select("example", "Palmer penguins")
    app.stage.is_at("story-1-0-0")
    app.press("f")
    app.page.wait_for_function("() => document.fullscreenElement?.matches('.lab-stage')")


def test_practice_names_the_mistake_gives_a_hint_and_keeps_score(visit):
    app = visit("/practice")
    app.control("answer-first-1-0").locator("input").fill("0,301")
    app.main.get_by_role("button", name="Check").dblclick()
    app.type("answer-first-1-0", "0.3010")  # which is still the first try
    expect(app.main).to_contain_text("That is log base 10")
    expect(app.main).to_contain_text("the natural log of the odds")
    app.type("answer-first-1-0", "0,693")
    expect(app.main).to_contain_text("Score: 1 of 1 (0 at the first try)")
    expect(app.main.locator(".lab-formula")).to_contain_text("0.6931")
    app.page.reload()
    expect(app.main).to_contain_text("Score: 1 of 1 (0 at the first try)")
    app.click("new-exercise")
    expect(app.main).to_contain_text("Score: 0 of 0")
    app.go("Walkthrough")
    expect(app.main).to_contain_text("Hours of study")


def test_every_download_of_the_share_page_uses_what_is_typed_on_a_slow_link(visit, far_url):
    app = visit("/share", far_url)
    app.segment("view-share", "Slides and handouts")
    app.control("rounds").locator("input").fill("2")  # and no Enter
    assert b"these are not shown: 1" in app.download("slides")
    assert "γ = −2.0".encode() in app.download("solution")
    for written, absent in (("1", 2), ("2", 1)):  # its button is now one that has the old file
        app.control("rounds").locator("input").fill(written)
        assert f"these are not shown: {absent}".encode() in app.download("solution")
    app.segment("view-extras", "The convergence chart")
    assert app.download("pptx").startswith(b"PK")
    app.segment("view-share", "Worksheets")
    first = app.download("worksheet")
    app.control("worksheet-seed").locator("input").fill("7")
    assert (
        first
        != app.download("worksheet")
        == export("worksheet", ExportRequest(ARTICLE, Translator(), None, "2", seed=7))
    )
    app.control("view-names").locator("textarea").fill("Ada\n小明")
    assert "keys/2-小明.html" in zipfile.ZipFile(io.BytesIO(app.download("class_set"))).namelist()
    app.segment("view-share", "Workbook and code")
    assert app.download("workbook").startswith(b"PK")
    assert b"sklearn" in app.download("script")
    app.segment("view-share", "Tree pictures")
    assert [app.download(kind)[:4] for kind in ("svg", "png", "dot")] == [b"<svg", b"\x89PNG", b"digr"]
