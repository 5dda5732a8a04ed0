import io
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from gbdt_app.render.qr import qr_code
from tests.browser.driver import StageDriver


@contextmanager
def course_page(folder, html):
    (folder / "index.html").write_text(f"<!doctype html><title>Course</title>{html}")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/"
        finally:
            site.shutdown()


def test_the_qr_code_scans_and_the_snippet_plays_inside_another_site(visit, tmp_path):
    app = visit("/share?view=embed&step=residuals-1-0-0")
    for label in ("Leaf cap", "Number of trees"):
        app.segment("view-embed-controls", label)
    snippet, link = app.main.locator(".stCode code").all_inner_texts()
    assert "controls=learning_rate&" in link
    app.type("site-address", "example.org/week-1/")
    app.main.locator(".lab-qr").click()
    app.page.wait_for_function("() => document.fullscreenElement?.offsetHeight === innerHeight")
    [scanned] = zxingcpp.read_barcodes(Image.open(io.BytesIO(app.page.screenshot())))
    query = link.partition("?")[2].removesuffix("&embed=true")
    assert scanned.text == f"https://example.org/week-1/#{query}"

    with course_page(tmp_path, snippet) as address:
        app.page.goto(address)
        app.requests.remove(address)  # the test asked for it, not the app
        frame = app.page.frame_locator("iframe")
        stage = StageDriver(frame)
        stage.is_at("residuals-1-0-0")
        expect(slider := frame.locator(".stage-settings [type=range]")).to_have_count(1)
        expect(frame.locator(".stSidebar, .stAppHeader").locator("visible=true")).to_have_count(0)
        stage.button("Next").click()
        stage.is_at("split-1-0-0")
        expect(stage.root.locator("[data-do=force]")).to_be_hidden()
        stage.button("Update").click()
        expect(stage.sentence).to_contain_text("0.8")
        slider.click(position={"x": 50, "y": 8})
        expect(stage.sentence).not_to_contain_text("0.8")
        stage.is_at("update-1-0-0")
        stage.button("Undo").click()
        expect(stage.sentence).to_contain_text("0.8")
    assert app.errors == []


def test_a_qr_code_is_offered_only_while_it_is_coarse():
    assert qr_code("x" * 792) and not qr_code("x" * 793) and not qr_code("x" * 8000)
