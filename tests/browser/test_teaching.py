import re

import pytest
from playwright.sync_api import expect

from gbdt_app.exports import export
from gbdt_app.exports.job import Job
from gbdt_app.locales import Translator
from tests.samples import ARTICLE, PROJECTS

SMALLEST_AND_CLIPPED = """() => {
    const walker = document.createTreeWalker(document.querySelector('.slide.current'), NodeFilter.SHOW_TEXT);
    const sizes = [], clipped = [];
    while (walker.nextNode()) {
        const holder = walker.currentNode.parentElement, box = holder.getBoundingClientRect();
        if (!walker.currentNode.data.trim() || !box.width) continue;
        const content = document.querySelector('.slide.current .content');
        const diagonal = ({ width, height }) => Math.hypot(width, height);
        const scale = holder.getBBox ? diagonal(box) / diagonal(holder.getBBox())
            : content.getBoundingClientRect().width / content.offsetWidth;
        sizes.push(parseFloat(getComputedStyle(holder).fontSize) * scale);
        const isInside = box.left >= 0 && box.right <= 1280 && box.top >= 0 && box.bottom <= 682;
        if (!isInside) clipped.push(holder.textContent);
    }
    return [Math.min(...sizes), clipped];
}"""


@pytest.fixture
def open_file(browser, tmp_path):
    def opened(kind, project=ARTICLE, language="en", **options):
        file = tmp_path / "export.html"
        file.write_bytes(export(kind, Job(project, Translator(language), **options)))
        page = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True).new_page()
        page.on(
            "request", lambda request: troubles.append(request.url) if request.url != file.as_uri() else 0
        )
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.goto(file.as_uri())
        return page

    troubles = []
    yield opened
    assert troubles == []


def printed_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize("language", ["en", "zh-Hant"])
def test_the_articles_slides_work_offline_by_keyboard_and_are_legible(open_file, language):
    page = open_file("slides", language=language)
    expect(page.locator(".chart .scatterlayer")).to_have_count(2)
    for number in range(1, 14):
        expect(page.locator("#counter")).to_have_text(f"{number} / 13")
        smallest, clipped = page.evaluate(SMALLEST_AND_CLIPPED)
        assert round(smallest, 2) >= 18 and clipped == [], number
        page.keyboard.press(["ArrowRight", "Space", "PageDown"][number % 3])
    for key in ("PageUp", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator("#counter")).to_have_text("11 / 13")
    assert printed_pages(page) == 13
    page.click("#full")
    page.wait_for_function("() => document.fullscreenElement !== null")


@pytest.mark.parametrize("name", ["penguins", "messy", "li-hang"])
def test_crowded_slides_shrink_instead_of_clipping(open_file, name):
    page = open_file("slides", PROJECTS[name], written_rounds="1")
    for number in range(page.locator(".slide").count()):
        assert page.evaluate(SMALLEST_AND_CLIPPED)[1] == [], number
        page.keyboard.press("ArrowRight")


def test_results_can_wait_for_the_next_click(open_file):
    page = open_file("slides", hide_results=True)
    output = page.locator(".slide.current svg text", has_text="γ = −3.3")
    while not output.count():
        page.keyboard.press("Space")
    expect(output).to_be_hidden()
    page.keyboard.press("Space")
    expect(output).to_be_visible()


def test_the_answer_key_prints_on_pages_of_its_own(open_file):
    page = open_file("worksheet")
    together = printed_pages(page)
    page.add_style_tag(content=".answer-key { display: none }")
    questions = printed_pages(page)
    page.add_style_tag(
        content="body > * { display: none !important } body > .answer-key { display: block !important }"
    )
    assert together == questions + printed_pages(page)


def test_the_present_page_keeps_its_slide_when_a_setting_changes(visit):
    app = visit("/present?step=split-1-0-1")
    slide = app.page.frame_locator("iframe").locator(".slide.current")
    expect(slide).to_contain_text("split 2 of 2")
    app.press("PageDown")
    expect(slide).to_contain_text("γ = −3.3")
    app.segment("arithmetic", "Exact")
    expect(slide).to_contain_text("γ = −0.75")
    app.press("End")
    expect(slide).to_contain_text("The whole model is a sum")
    app.page.frame_locator("iframe").locator("#full").click()
    app.page.wait_for_function("() => document.fullscreenElement?.tagName === 'IFRAME'")


def test_practice_names_the_mistake_gives_a_hint_and_keeps_score(visit):
    app = visit("/practice")
    app.type("answer-1-0", "0,3")
    expect(app.main).to_contain_text("That is log base 10")
    expect(app.main).to_contain_text("the natural log of the odds")
    app.type("answer-1-0", "0,7")
    expect(app.main).to_contain_text("Score: 1 of 1 (0 at the first try)")
    expect(app.main.locator(".lab-formula")).to_contain_text("0.6931")
    app.click("new-exercise")
    expect(app.main).to_contain_text("Score: 0 of 0")
    app.go("Walkthrough")
    expect(app.main).to_contain_text("Hours of study")


def test_every_download_of_the_share_page(visit):
    app = visit("/share")
    app.segment("view-share", "Slides, handouts and code")
    app.type("rounds", "2")
    assert b"these are not shown: 1" in app.download("slides")
    assert "γ = −2.0".encode() in app.download("solution")
    assert b"Answer key" in app.download("worksheet")
    assert app.download("workbook").startswith(b"PK")
    assert b"sklearn" in app.download("script")
    app.segment("view-share", "Tree pictures")
    assert [app.download(kind)[:4] for kind in ("svg", "png", "dot")] == [b"<svg", b"\x89PNG", b"digr"]
