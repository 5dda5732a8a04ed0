"""The stage and the editor in WebKit, the engine of Safari and of every browser on an iPhone."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from functools import partial

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys, Proxy, Remote, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import server

pytestmark = pytest.mark.slow
PATIENCE = 120  # seconds


@pytest.fixture
def close_tabs():
    """Replaces the fixture of the other browser tests, which would start Chromium."""


@pytest.fixture
def webkit():
    if not (driver := shutil.which("WebKitWebDriver")) or not shutil.which("Xvfb"):
        pytest.skip("needs WebKit: install Debian's webkit2gtk-driver and xvfb")
    with ExitStack() as started:
        # WebKitGTK has no headless mode. Xvfb picks a free display, and prints its number once it is ready.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
        screen = started.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        started.callback(screen.terminate)
        display = {"DISPLAY": f":{int(screen.stdout.readline())}", "GDK_BACKEND": "x11"}
        service = WebKitGTKService(driver, env=os.environ | display)
        service.start()
        started.callback(service.stop)
        options = WebKitGTKOptions()
        options.page_load_strategy = "none"  # the test waits for each element that it needs
        # Selenium's WebKitGTK class sets no timeout, so a command that got no answer would hang the test.
        config = ClientConfig(service.service_url, proxy=Proxy({"proxyType": "DIRECT"}), timeout=PATIENCE)
        browser = Remote(service.service_url, options=options, client_config=config)
        started.callback(browser.quit)
        browser.set_window_size(1380, 900)
        yield browser


def test_a_reader_steps_through_a_lesson_and_edits_its_table(webkit):
    def until(selector, condition=bool):
        """The first such element, once there is one."""
        wait = WebDriverWait(webkit, PATIENCE, 0.2, [StaleElementReferenceException])
        return wait.until(
            lambda _: next(filter(condition, webkit.find_elements(By.CSS_SELECTOR, selector)), None), selector
        )

    def call(method, selector):
        """Streamlit may still be moving or replacing the element, so a click by position could miss it."""
        until(selector, partial(webkit.execute_script, f"arguments[0].{method}(); return true"))

    def is_edited(cell):
        return cell.get_property("textContent") == "137"

    with server() as running:
        webkit.get(f"{running.url}/data")
        until(".stApp[data-test-script-state=notRunning] .lab-sheet [role=cell]")
        call("focus", ".lab-sheet .paper input")
        ActionChains(webkit).send_keys(Keys.ARROW_RIGHT, "137", Keys.ENTER).perform()
        until(".lab-sheet [aria-rowindex='1'] [role=cell]", is_edited)

        call("click", "header a")  # the first page is the walkthrough
        until(".lab-stage tr[data-row='1'] td", is_edited)
        until(".lab-stage .scatterlayer path")  # Plotly has drawn

        # These come from a nested rule, a mixed colour and a prefixed property.
        assert until(".lab-stage .scroller table").value_of_css_property("table-layout") == "fixed"
        fill = "return getComputedStyle(document.querySelector('tbody .token'), '::before').backgroundColor"
        assert webkit.execute_script(fill).startswith("okl")
        assert until(".lab-stage .controls").value_of_css_property("-webkit-user-select") == "none"

        first = until(".lab-stage[data-step]").get_attribute("data-step")
        ActionChains(webkit).send_keys(Keys.END).perform()
        until(".lab-stage[data-step]", lambda stage: stage.get_attribute("data-step") != first)
        until(".lab-stage .thumbnail svg")
        assert webkit.find_elements(By.CSS_SELECTOR, ".stException") == []
