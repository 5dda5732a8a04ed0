import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from gbdt_app.project import storage
from tests.browser.driver import App, server
from tests.samples import PROJECTS

DOWNLOADS = "performance.getEntriesByType('resource').map(each => each.toJSON())"


def test_stepping_sliding_and_switching_language_keep_the_readers_place(visit):
    app = visit()
    entries = app.page.evaluate("history.length")
    app.stage.button("Next").click()
    expect(app.title).to_have_text("Start with one guess for every row")
    app.press("ArrowRight", 4)
    expect(app.stage.node("y")).to_contain_text("γ = −3.3")

    app.segment("arithmetic", "Exact")
    expect(app.stage.node("nn")).to_contain_text("γ = −0.75")
    app.stage.button("Next").click()
    slider = app.control("learning_rate")
    slider.get_by_role("slider").click(position={"x": 104, "y": 8})
    rate = slider.locator("[type=text]").input_value()
    assert rate != "0.8"
    expect(app.stage.sentence).to_contain_text(f"learning rate, {rate},")

    app.press("PageUp")  # a clicker turns the step, though the slider has the focus
    app.select("language", "繁體中文")
    expect(app.title).to_have_text("把每片葉子的殘差變成輸出值")
    expect(app.stage.table).to_contain_text("喜歡爆米花")
    app.press("PageDown")
    assert app.page.evaluate("history.length") == entries
    app.page.reload()
    expect(app.stage.sentence).to_contain_text(f"每筆資料把學習率 {rate} ")


def test_no_quick_key_press_is_lost_and_none_inside_a_round_reaches_the_server(visit):
    app = visit("/?example=overfit&step=residuals-3")
    app.has_sent(b"rows/2/")  # the last of what is fetched ahead
    sent = len(app.sent)
    for key in ["ArrowRight"] * 9 + ["ArrowLeft"]:
        app.page.keyboard.press(key)
    app.stage.is_at("outputs-3-0-0")
    assert len(app.sent) == sent
    for _ in range(41):
        app.page.keyboard.press("ArrowRight")
    app.stage.is_at("update-7-0-0")


def test_playing_pausing_and_scrubbing(visit):
    app = visit("/?example=overfit&step=update-5")
    app.stage.button("Play").click()
    expect(app.stage.root).to_have_attribute("data-step", re.compile(r"update-\d\d-"))
    app.stage.button("Pause").click()
    paused_at = app.stage.root.get_attribute("data-step")
    app.page.wait_for_timeout(1200)
    app.stage.is_at(paused_at)
    app.stage.root.locator(".timeline input").fill("41")
    app.stage.is_at("update-40-0-0")


def test_a_refresh_keeps_the_followed_row_the_open_view_the_threshold_and_plotly(visit):
    app = visit("/?step=outputs-1-0-0")
    app.stage.button("Row 4").click()
    app.stage.button("Why divide by Σp(1−p)?").click()
    expect(app.page).to_have_url(re.compile("why=why_divide"))
    app.page.reload()
    expect(app.stage.table.locator("tr.is-followed")).to_have_attribute("data-row", "4")
    expect(app.stage.working).to_contain_text("Output of leaf A")
    app.stage.rest()
    [plotly] = [each for each in app.page.evaluate(DOWNLOADS) if each["name"].endswith("plotly.min.js")]
    assert plotly["transferSize"] == 0 < 3 * plotly["encodedBodySize"] < plotly["decodedBodySize"]

    app.go("Convergence")
    app.segment("view-convergence", "Loss")
    app.page.reload()
    expect(app.control("view-convergence").locator("[aria-checked=true]")).to_have_text("Loss")

    app.go("Predict")
    slider = app.control("threshold")
    with app.next_run():
        slider.click(position={"x": 172, "y": slider.bounding_box()["height"] - 22})
    expect(app.main.locator(".verdict").first).to_have_text("Likes sci-fi = No")
    app.page.reload()
    expect(app.main.locator(".verdict").first).to_have_text("Likes sci-fi = No")


def test_on_predict_the_new_row_goes_down_each_tree(visit):
    app = visit("/predict")
    expect(app.main.locator(".lab-formula").first).to_contain_text("Log-odds")
    expect(app.stage.tree.locator(".in-hand")).to_contain_text("γ = 1.4")
    app.type("cell-1-number", "50")
    expect(app.stage.tree.locator(".in-hand")).to_contain_text("γ = −1.0")
    app.stage.button("Next").click()
    expect(app.stage.sentence).to_contain_text("goes from −0.1 to −1.7")
    app.main.get_by_text("Every tree's rule and the running total").click()
    expect(app.main.locator("details[open] table")).to_be_in_viewport(ratio=1)


def test_the_endings_buttons_leave_its_last_formula_in_sight(visit):
    app = visit("/?step=model")
    app.stage.rest()
    body, formula = (app.stage.working.locator(each).last.bounding_box() for each in (".body", ".math"))
    assert formula["y"] + formula["height"] <= body["y"] + body["height"] + 1


def test_the_charts_label_fits_at_a_late_round_in_chinese(visit):
    query = urlencode(
        storage.to_query(PROJECTS["overfit"].with_settings(n_estimators=100, n_iter_no_change=None))
    )
    app = visit(f"/?{query}&step=model&lang=zh-Hant")
    app.stage.rest()
    assert app.stage.faults() == []


def test_the_ending_leads_on_to_practice_and_back(visit):
    app = visit("/?step=model")
    app.stage.button("Practice").click()
    expect(app.main).to_contain_text("What is the start score")
    app.go("Walkthrough")
    app.stage.is_at("model-2-0-0")


def test_the_remedy_for_an_overshoot_is_one_click(visit):
    app = visit(f"/?{urlencode(storage.to_query(PROJECTS['overshoot']))}&step=update-2")
    expect(app.stage.working).to_contain_text("the Newton step overshot")
    app.stage.working.locator("[data-with=cap_outputs]").dblclick()
    expect(app.stage.working).not_to_contain_text("overshot")
    app.open_panel("more")
    expect(app.control("max_delta_step").locator("input")).to_have_value("2")


def test_with_the_server_stopped_what_is_loaded_plays_and_a_new_server_takes_over(browser):
    with server() as first:
        app = App(browser, f"{first.url}/?step=start")
        app.segment("arithmetic", "Exact")
    expect(app.stage.root).to_contain_text("The connection is lost")
    app.page.wait_for_timeout(6000)  # until Streamlit would have covered the page
    for _ in range(9):
        app.stage.button("Next").click()
    app.stage.is_at("outputs-2-0-0")
    with server(port=first.port):
        expect(app.stage.root).not_to_contain_text("The connection is lost", timeout=90_000)
        app.page.wait_for_timeout(1500)
        app.stage.is_at("outputs-2-0-0")
        expect(app.chosen("arithmetic")).to_have_text("Exact")


TITLES = {
    "walkthrough": "Can we predict",
    "data": "Bring your own table",
    "convergence": "Watch the model converge",
    "predict": "F = 0.7 + 0.8 × 1.4 + 0.8 × 0.6 = 2.3",
    "playground": "The model so far",
    "practice": "What is the start score",
    "present": "Hide results",
    "share": "Anyone who has the link",
}


@pytest.mark.parametrize("page", TITLES)
def test_each_page_opens_by_its_address(visit, page):
    app = visit(f"/{page}")
    expect(app.main).to_contain_text(TITLES[page])
    expect(app.control("learning_rate")).to_be_visible()
    expect(app.page.locator("[data-testid=stSidebarNav], [role=dialog]")).to_have_count(0)


def test_one_click_applies_xgboosts_defaults(visit):
    app = visit("/?step=model&why=why_library")
    expect(app.stage.working).to_contain_text("xgboost makes no split here at all")
    app.stage.button("Use xgboost's defaults").click()
    expect(app.stage.sentence).to_contain_text("got 4 of 6 training rows right; after 100 rounds, 4 of 6")


def test_a_robust_loss_from_the_sidebar(visit):
    app = visit("/?example=outlier&step=outputs")
    expect(app.stage.tree.locator("[data-figure^='gap:0:0:4']")).to_have_text("148")
    app.open_panel("more")
    expect(app.control("alpha")).to_have_count(0)
    app.select("loss", "Quantile")
    app.type("alpha", "0.25")
    expect(app.stage.working).to_contain_text("the quantile is at place 1 + 0.25 ×")
