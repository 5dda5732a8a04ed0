"""The stage in real JupyterLab, and in what is left of a notebook without it."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import nbformat
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.driver import ROOT, StageDriver, free_port, wait_until_up

CODE = """from gbdt_app import explain
from gbdt_app.project.examples import example
from tests.frames import frame_of
article = example("article")
explain(frame_of(article.table), article.target, article.settings, lang="{}")"""
OFFLINE = {
    "LabApp": {"news_url": None, "extension_manager": "readonly", "expose_app_in_browser": True}
    | {"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"},
    "ServerApp": {"ip": "127.0.0.1", "allow_root": True, "open_browser": False, "port_retries": 0},
    "IdentityProvider": {"token": "lab"},
}


@contextmanager
def jupyterlab(folder):
    """Yields its address. All that it keeps stays in the folder."""
    port, homes = free_port(), ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    (config := folder / "config.json").write_text(json.dumps(OFFLINE))
    variables = os.environ | {name: str(folder / f".{name}") for name in homes} | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", f"--config={config}", f"--port={port}"]
    with subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until_up(f"http://127.0.0.1:{port}/api", process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()  # which ends its kernels too


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)


def stages(page):
    expect(page.locator("iframe[srcdoc]")).to_have_count(2, timeout=90_000)
    found = [StageDriver(page.frame_locator("iframe[srcdoc]").nth(at)) for at in (0, 1)]
    for stage in found:
        stage.is_at("story-1-0-0")
    return found


def test_two_lessons_play_apart_and_outlast_the_kernel(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(code) for code in (CODE.format("en"), CODE.format("zh-Hant"), "")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path := tmp_path / "two.ipynb")
    page, requests = browser.new_context(viewport={"width": 1280, "height": 2200}).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    with jupyterlab(tmp_path) as url:
        page.goto(f"{url}/doc/tree/two.ipynb?token=lab")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'",
            timeout=90_000,
        )
        command(page, "notebook:run-all-cells")
        first, second = stages(page)
        first.button("Next").click()
        page.keyboard.press("ArrowRight")
        first.is_at("residuals-1-0-0")
        page.locator(".jp-Cell .cm-content").nth(2).click()
        page.keyboard.type("p f")
        page.keyboard.press("Home")
        expect(page.locator(".jp-Cell .cm-content").nth(2)).to_have_text("p f")
        first.is_at("residuals-1-0-0")
        second.is_at("story-1-0-0")
        expect(second.sentence).to_contain_text("梯度提升")

        command(page, "docmanager:save")
        saved = nbformat.read(path, 4)
        page.route(
            "**/api/sessions*",
            lambda route: route.abort() if route.request.method == "POST" else route.continue_(),
        )
        command(page, "kernelmenu:shutdown")
        page.reload()
        first, _ = stages(page)
        first.root.locator(".controls [data-do=next]").dispatch_event("click")
        first.is_at("start-1-0-0")
    assert not [each for each in requests if not each.startswith((url, "blob:", "data:"))]

    (tmp_path / "two.html").write_text(
        HTMLExporter(template_name="basic").from_notebook_node(saved)[0], "utf-8"
    )
    page.goto((tmp_path / "two.html").as_uri())
    _, second = stages(page)
    second.button("下一步").click()
    second.is_at("start-1-0-0")
    expect(second.chart.locator(".scatterlayer")).to_be_attached()
