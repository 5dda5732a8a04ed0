import pytest
from playwright.sync_api import expect

from tests.browser.driver import AXE, ROOT


def is_at(app, number):
    expect(app.main.locator(".lab-playground")).to_have_attribute("data-round", str(number))


def table_name(app):
    return app.chosen("example")


def spot(app, across, up):
    """By its shares of the model's picture."""
    box = app.main.locator(".model .area").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def test_a_newcomer_gets_a_pattern_on_one_screen_and_keeps_the_opening_example(visit):
    app = visit("/?step=residuals")
    app.go("Playground")
    is_at(app, 1)
    assert app.main.evaluate("main => main.scrollHeight <= main.clientHeight")

    sent, canvas = len(app.sent), app.main.locator(".model canvas")
    first_picture = canvas.evaluate("canvas => canvas.toDataURL()")
    app.main.get_by_role("button", name="Play").click()
    expect(app.main.locator(".tree h3")).not_to_have_text("What tree 1 adds")
    app.main.get_by_role("button", name="Round 4", exact=True).click()
    app.page.keyboard.press("ArrowRight")
    expect(app.main.locator(".tree h3")).to_have_text("What tree 5 adds")
    assert len(app.sent) == sent and canvas.evaluate("canvas => canvas.toDataURL()") != first_picture

    app.page.reload()
    app.settle()
    is_at(app, 5)
    app.go("Walkthrough")
    app.stage.is_at("residuals-1-0-0")
    expect(table_name(app)).to_have_text("Who likes sci-fi?")
    app.go("Playground")
    app.main.get_by_role("button", name="Open this round").click()
    app.stage.is_at("residuals-5-0-0")
    expect(table_name(app)).to_have_text("Moons")


def test_every_click_counts_once_on_a_slow_link_and_outlasts_a_refresh(visit, far_url):
    app = visit("/playground", far_url, has_touch=True)
    dots, said = app.main.locator(".model .area .dot"), app.main.locator("header p")
    expect(dots).to_have_count(200)
    app.press("PageDown")
    before = said.inner_text()
    app.page.mouse.dblclick(*spot(app, 0.03, 0.03))
    app.main.locator("[data-do=brush]").last.click()
    for step in range(5):
        app.page.mouse.click(*spot(app, 0.03 + 0.06 * step, 0.97))
    app.page.mouse.click(*spot(app, 0.03, 0.97))  # takes back one that may not have arrived yet
    app.tap(*spot(app, 0.97, 0.97), at_seconds=(0, 0.2))
    app.tap(*spot(app, 0.8, 0.03), at_seconds=(0, 0.7))  # too slow for a double tap: it adds and takes back
    app.page.keyboard.press("Tab")
    app.main.locator(".editable").focus()
    for key in ["ArrowLeft"] * 24 + ["Enter"]:
        app.page.keyboard.press(key)
    expect(dots).to_have_count(207)
    app.settle()
    expect(said).not_to_have_text(before)
    is_at(app, 2)

    app.page.mouse.click(*spot(app, 0.97, 0.03))
    app.page.reload()
    expect(app.main.locator(".editable .dot")).to_have_count(208)
    app.settle()
    expect(app.main.locator(".editable .dot[data-shape=circle]")).to_have_count(107)
    is_at(app, 2)


def test_the_other_views_on_a_phone(visit):
    app = visit("/playground?view=methods", size=(390, 844))
    canvas = app.main.locator(".fit canvas").first
    first_picture = canvas.evaluate("canvas => canvas.toDataURL()")
    app.main.get_by_role("button", name="Redraw the sample").click()
    expect(app.main).to_contain_text("Sample 2 of 5")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != first_picture
    app.segment("view-playground", "Challenges")
    app.click("start-xor")
    is_at(app, 40)
    expect(app.main).to_contain_text("Can more trees")
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    if not (axe := ROOT / "node_modules/axe-core/axe.min.js").exists():
        pytest.skip("needs axe-core: run `make lint`")
    app.page.add_script_tag(path=axe)
    assert app.main.locator(".lab-playground").evaluate(AXE) == []


@pytest.mark.parametrize("locale", ["en-US", "zh-TW"])
def test_on_a_phone_the_picture_is_clear_of_the_play_bar_and_the_comparison_fits(visit, locale):
    app = visit("/playground", size=(390, 664), locale=locale, has_touch=True)
    views, play = app.control("view-playground").locator("button"), app.main.locator("[data-do=play]")

    def check_picture():
        picture, bar = (app.main.locator(each).bounding_box() for each in (".model .plot", ".play-bar"))
        assert bar["y"] + bar["height"] <= picture["y"] and picture["y"] + picture["height"] <= 664

    check_picture()
    expect(views.last).to_be_in_viewport(ratio=0.99)
    app.main.locator(".losses").scroll_into_view_if_needed()
    expect(play).to_be_in_viewport(ratio=1)

    views.nth(2).click()
    app.control("comparing").locator("button").first.click()
    grid = app.main.locator(".lab-grid")
    expect(grid.locator("tbody tr")).to_have_count(2)
    assert grid.evaluate(
        "grid => [grid, ...grid.querySelectorAll('th, td')].every(it => it.scrollWidth <= it.clientWidth)"
    )

    views.nth(3).click()
    app.click("start-xor")
    app.main.evaluate("main => main.scrollTo(0, 0)")
    check_picture()


def test_an_experiment_leaves_the_pins_alone_and_a_refresh_keeps_the_pattern(visit):
    app = visit("/playground?view=compare&example=article")
    expect(table_name(app)).to_have_text("Who likes sci-fi?")
    app.segment("pattern", "Spiral")
    app.click("pin")
    app.click("pin")
    app.segment("comparing", "Stumps or big trees")
    expect(app.main).to_contain_text("run 2 fits the training rows most closely")
    app.segment("comparing", "My pins")
    expect(app.main.locator(".lab-grid tbody tr")).to_have_count(1)
    app.page.reload()
    expect(app.control("pattern").locator("[aria-checked=true]")).to_have_text("Spiral")
