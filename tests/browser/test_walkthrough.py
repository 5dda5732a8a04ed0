import re

import pytest
from playwright.sync_api import expect


def tree(app):
    return app.control("step").locator(".diagram svg")


def test_stepping_sliding_and_switching_language_keep_the_readers_place(visit):
    app = visit()
    expect(app.title).to_have_text("Start with one guess for every row")
    app.click("next")
    app.press("ArrowRight", 3)
    expect(tree(app)).to_contain_text(re.compile(r"#4\s*−0\.7.*γ = −3\.3", re.S))

    app.segment("arithmetic", "Exact")
    expect(tree(app)).to_contain_text("γ = −0.75")
    app.click("next")
    slider = app.control("learning_rate")
    with app.next_run():
        slider.click(position={"x": 104, "y": slider.bounding_box()["height"] - 22})
    rate = slider.get_by_test_id("stSliderThumbValue").inner_text()
    assert rate != "0.8"
    expect(app.main).to_contain_text(f"Each row adds {rate} ×")

    app.press("PageUp")  # a clicker turns the step, though the slider has the focus
    app.select("language", "繁體中文")
    expect(app.title).to_have_text("把每片葉子的殘差變成輸出值")
    app.press("PageDown")
    expect(app.main).to_contain_text(f"每一行把 {rate} ×")
    app.page.reload()
    expect(app.main).to_contain_text(f"每一行把 {rate} ×")


@pytest.mark.parametrize("locale", ["en-US", "zh-TW"])
def test_every_step_of_the_article_fits_a_projector(visit, locale):
    app = visit(locale=locale)
    for _ in range(12):
        box = app.control("step").bounding_box()
        assert box["height"] > 200 and box["y"] + box["height"] <= 720
        app.press("ArrowRight")
    expect(app.title).to_have_text(
        {"en-US": "The whole model is a sum", "zh-TW": "整個模型就是一個總和"}[locale]
    )


def test_no_quick_key_press_is_lost(visit):
    app = visit()
    for key in ["ArrowRight"] * 10 + ["ArrowLeft"]:
        app.page.keyboard.press(key)
    app.settle()
    expect(app.main.locator(".kicker")).to_have_text("Round 2 of 2 · Outputs")


def test_following_a_row_jumping_and_playing(visit):
    app = visit("/?step=residuals")
    app.select("follow", "Row 4")
    app.select("round", "Round 2")
    expect(app.main.locator("tr.followed td")).to_have_text(["4", "No", "0", "0.1", "−0.1"])
    app.control("play").locator("button:visible").click()
    expect(app.title).to_contain_text("Grow the tree")
    app.click("play")
    expect(app.control("play")).to_contain_text("Play")
    paused_at = app.title.inner_text()
    app.page.wait_for_timeout(3000)
    expect(app.title).to_have_text(paused_at)


def test_a_followed_rows_way_stands_out_in_the_tree(visit):
    def look(path):
        return tree(app).locator(f"[data-node='{path}'] path").first.get_attribute("fill")

    app = visit("/?step=outputs")
    assert look("y") == look("ny") == look("nn")
    app.select("follow", "Row 5")
    assert look("") == look("n") == look("ny") != look("y") == look("nn")


def test_forcing_a_split_and_undoing_it(visit):
    app = visit("/?step=split")
    app.ask("Try your own split")
    app.select("own-column", "Age")
    app.type("own-threshold-1", "40")
    app.click("force")
    expect(tree(app)).to_contain_text(re.compile(r"Age ≤ 40\?\s*Your split"))
    expect(app.main.locator("tr", has_text="With the greedy splits")).to_contain_text("0.3312")
    app.type("own-threshold-1", "500")
    app.click("force")
    expect(app.main).to_contain_text("That question cannot be used here")
    app.click("unforce")
    expect(tree(app)).to_contain_text("Favorite color = Red?")
    expect(tree(app)).not_to_contain_text("Your split")


def test_a_panel_that_opens_below_the_fold_comes_into_view(visit):
    app = visit("/?step=outputs")
    app.ask("Why divide by Σp(1−p)?")
    expect(app.control("opened-panel")).to_be_in_viewport(ratio=0.6)
    expect(app.control("panel-step")).to_be_in_viewport(ratio=1)
    app.press("ArrowRight")
    expect(app.title).to_be_in_viewport(ratio=1)
    app.control("panel-step").locator("button").first.press("Enter")
    expect(app.control("opened-panel")).to_be_in_viewport(ratio=0.9)

    app.go("Predict")
    app.main.get_by_text("Every tree's rule and the running total").click()
    expect(app.main.locator("details[open] table")).to_be_in_viewport(ratio=1)


def test_a_tree_of_32_leaves_stays_readable(visit):
    app = visit("/?example=overfit&step=outputs-4")
    app.open_panel("more")
    app.type("typed-max_leaf_nodes", "32")
    app.ask("The whole tree, at full size")
    expect(app.control("opened-panel")).to_contain_text("Leaf AA")
    heights = app.main.locator(".diagram text").evaluate_all(
        "texts => texts.map(text => text.getBoundingClientRect().height)"
    )
    assert min(heights) >= 13


TITLES = {
    "walkthrough": "Start with one guess for every row",
    "data": "Bring your own table",
    "convergence": "Watch the model converge",
    "predict": "F = 0.7 + 0.8 × 1.4 + 0.8 × 0.6 = 2.3",
    "playground": "The model so far",
    "practice": "What is the start score",
    "present": "Rounds to show",
    "share": "The link contains your table",
}


@pytest.mark.parametrize("page", TITLES)
def test_each_page_opens_by_its_address_and_asks_no_other_host(visit, url, page):
    app = visit(f"/{page}")
    expect(app.main).to_contain_text(TITLES[page])
    expect(app.control("learning_rate")).to_be_visible()
    expect(app.page.locator("[data-testid=stSidebarNav], [role=dialog]")).to_have_count(0)
    assert all(request.startswith((url, "data:", "blob:")) for request in app.requests)
