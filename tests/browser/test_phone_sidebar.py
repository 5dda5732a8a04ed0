import pytest
from playwright.sync_api import expect

WATCH = """main => {
    window.reached = [];
    for (const type of ['pointerdown', 'touchstart', 'mousedown', 'mouseup', 'click', 'focusin'])
        main.addEventListener(type, () => reached.push(type), true);
}"""


@pytest.mark.parametrize("page", ["/?step=residuals", "/playground", "/data"])
def test_the_tap_that_closes_the_sidebar_does_nothing_else(visit, page):
    app = visit(page, size=(390, 664), has_touch=True, is_mobile=True)
    sidebar = app.page.locator(".stSidebar")
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    app.page.wait_for_function("document.querySelector('.stSidebar').getBoundingClientRect().left === 0")
    app.main.evaluate(WATCH)
    sidebar.locator(".lab-brand").tap()
    expect(sidebar).to_have_attribute("data-collapsed", "false")

    app.tap(350, 450)
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    app.settle()
    assert app.page.evaluate("reached") == []
    app.tap(350, 450)
    app.page.wait_for_function("reached.includes('pointerdown')")
