import re

from playwright.sync_api import expect


def test_scrubbing_and_playing_the_rounds_needs_no_server(visit):
    app = visit("/playground")
    app.segment("pattern", "Moons")
    chart = app.main.locator(".js-plotly-plot")
    label, picture = (
        chart.locator(".slider-group > .slider-label"),
        chart.locator(".heatmaplayer image").first,
    )
    expect(label).to_have_text("Round 40")
    drawn, last_picture = chart.element_handle(), picture.get_attribute("href")
    app.page.evaluate("""() => {
        window.sent = 0;
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
    }""")

    rail = chart.locator(".slider-rail-touch-rect").bounding_box()
    app.page.mouse.move(rail["x"] + rail["width"] - 10, rail["y"] + 10)
    app.page.mouse.down()
    app.page.mouse.move(rail["x"] + 10 + (rail["width"] - 20) / 8, rail["y"] + 10, steps=5)
    app.page.mouse.up()
    expect(label).to_have_text("Round 5")
    expect(picture).not_to_have_attribute("href", last_picture)
    chart.locator(".updatemenu-button", has_text="Play").click()
    expect(label).to_have_text(re.compile(r"Round [123]\d"))
    chart.locator(".updatemenu-button", has_text="Pause").click()
    assert app.page.evaluate("window.sent") == 0 and drawn.evaluate("chart => chart.isConnected")

    app.page.wait_for_timeout(500)  # for a frame that was already on its way
    paused_at = label.text_content()
    app.click("open-round")
    app.stage.is_at(f"residuals-{paused_at.split()[1]}-0-0")


def test_an_experiment_leaves_the_pins_alone_and_a_refresh_keeps_the_pattern(visit):
    app = visit("/playground")
    app.segment("pattern", "Spiral")
    app.segment("view-playground", "Compare runs")
    app.click("pin")
    app.click("pin")
    app.segment("comparing", "Stumps or big trees")
    expect(app.main).to_contain_text("run 2 fits the training rows most closely")
    app.segment("comparing", "My pins")
    expect(app.main.locator(".lab-grid tbody tr")).to_have_count(1)
    app.page.reload()
    expect(app.control("pattern").locator("[aria-checked=true]")).to_have_text("Spiral")
