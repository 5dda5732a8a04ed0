import re
import shutil
import subprocess
import sys
import tomllib
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import playwright
import pytest
from playwright.sync_api import expect

from gbdt_app.locales import LANGUAGES
from gbdt_app.project import storage
from tests.browser.driver import GBDT_LAB, ROOT, App, free_port, server, wait_until_up
from tests.samples import PROJECTS

SHARE = {"en": "Share", "zh-Hant": "分享"}


def link_to_an_edited_table(app, language="en"):
    """Returns the link, and the text of the step that it names."""
    app.edit_cell(3, 1, "90")
    app.go("Walkthrough")
    app.stage.root.locator(".timeline input").fill("10")
    app.select("language", LANGUAGES[language])
    expect(app.stage.tree).to_contain_text("γ")
    step = app.stage.tree.text_content()
    app.go(SHARE[language])
    return app.main.locator(".stCode code").inner_text(), step


def test_a_link_to_an_edited_table_opens_for_a_guest_and_for_nobody_else(visit):
    link, step = link_to_an_edited_table(visit("/data"), "zh-Hant")
    expect(visit(f"/?{urlsplit(link).query}", locale="de-DE").stage.tree).to_have_text(step)
    expect(visit().main.locator("tr[data-row='4']")).to_contain_text("19")


def test_a_deep_link_is_the_first_request_to_a_fresh_server(browser):
    query = urlencode(storage.to_query(PROJECTS["exact"]))
    with server() as fresh:
        guest = None
        for _ in range(2):
            guest = App(browser, f"{fresh.url}/predict?{query}", tab=guest and guest.leave())
            expect(guest.main).to_contain_text("≈ 0.9088")
            expect(guest.control("learning_rate")).to_be_visible()
            expect(guest.page.locator("[data-testid=stSidebarNav], [role=dialog]")).to_have_count(0)


def test_a_table_too_big_for_a_link_is_saved_and_opened_as_a_file(visit):
    app = visit("/data")
    app.upload("big.csv", ("x,y\n" + "".join(f"{n * 0.7919**0.5},{n % 2}\n" for n in range(1500))).encode())
    app.go("Share")
    expect(app.main).to_contain_text("does not fit in a link of 8,000 characters")
    saved = app.download("project")

    other = visit("/share")
    expect(other.main.locator(".stCode")).to_contain_text("/?example=article&lang=en")
    expect(other.main.locator(".stCode button")).to_be_visible()
    expect(other.main).to_contain_text("works only on this computer")
    expect(other.main.locator(".lab-qr")).to_have_count(0)
    other.upload("saved.json", saved, key="open-project")
    other.upload("newer.json", re.sub(rb'"version": ?1', b'"version": 99', saved), key="open-project")
    expect(other.main).to_contain_text("newer")
    other.upload("cut.json", saved[:900], key="open-project")
    expect(other.main).to_contain_text("damaged")
    assert other.download("project") == saved


@contextmanager
def nginx(folder, app_port):
    """The documented recipe, word for word but for the port."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text("utf-8"), re.S)[1]
    port, scratch = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
        + "".join(f"{name}_temp_path {name}; " for name in scratch)
        + f"server {{ listen 127.0.0.1:{port}; {recipe.replace('8501', str(app_port))} }} }}"
    )
    process = subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", "nginx.conf"])
    try:
        wait_until_up(f"http://127.0.0.1:{port}/gbdt/_stcore/health", process)
        yield f"http://127.0.0.1:{port}/gbdt"
    finally:
        process.kill()
        process.wait()


def test_links_uploads_and_downloads_behind_nginx_under_a_sub_path(browser, tmp_path):
    with server(GBDT_LAB, base_path="/gbdt") as app_server, nginx(tmp_path, app_server.port) as public:
        app = App(browser, f"{public}/data")
        link, step = link_to_an_edited_table(app)
        assert link.startswith(f"{public}/?")
        guest = App(browser, link)
        expect(guest.stage.tree).to_have_text(step)
        expect(guest.stage.chart.locator(".scatterlayer .trace")).to_have_count(6)

        def table(rows):
            return ("x,y\n" + "".join(f"{n * 0.7919**0.5},{n % 2}\n" for n in range(rows))).encode()

        app.upload("long.csv", table(620), key="open-project")
        app.select("link-page", "Data")
        link = app.main.locator(".stCode code").inner_text()
        assert 7_000 < len(link) <= 8_000
        expect(App(browser, link).main).to_contain_text("with 620 rows")
        app.upload("heavy.csv", table(50_000) + b"\n" * 200_000, key="open-project")  # past nginx's 1 MB
        assert len(storage.from_file(app.download("project")).table) == 50_000


def test_the_wheel_runs_outside_the_checkout(browser, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    # A new environment that shares this one's libraries, but not its link to the checkout.
    venv.create(tmp_path / "env")
    [packages] = (tmp_path / "env").glob("**/site-packages")
    (packages / "libraries.pth").write_text(str(Path(playwright.__file__).parents[1]))
    [python] = (tmp_path / "env").glob("*/python")
    install = ["install", "-q", "--no-deps", "--no-index", "--ignore-installed", *tmp_path.glob("*.whl")]
    subprocess.run([python, "-m", "pip", *install], cwd=tmp_path, check=True)
    assert sorted(each.name for each in packages.glob("gbdt_*[a-z]") if "-" not in each.name) == [
        "gbdt_app",
        "gbdt_engine",
    ]

    command = python.with_name("gbdt-lab")
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,4\n")
    fitted = subprocess.run(
        [command, "fit", "t.csv", "--json"], cwd=tmp_path, capture_output=True, check=True
    )
    assert b'"rows": 2' in fitted.stdout
    for kind in ("handout", "python"):  # their templates went along
        subprocess.run([command, "export", "t.csv", "--format", kind, "-o", kind], cwd=tmp_path, check=True)
        assert "GBDT Lab" in (tmp_path / kind).read_text("utf-8")
    with server([command], folder=tmp_path) as installed:
        app = App(browser, f"{installed.url}/convergence?example=penguins")
        expect(app.main.locator(".legend")).to_contain_text("Gentoo")
        # The config file went along: it sets the colours, and also turns usage statistics off.
        config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
        primary = tuple(bytes.fromhex(config["theme"]["light"]["primaryColor"][1:]))
        app.go("Walkthrough")
        expect(app.stage.chart.locator(".scatterlayer")).to_be_attached()
        app.go("Data")
        app.main.get_by_text("Paste", exact=False).first.click()
        expect(app.page.get_by_test_id("stBaseButton-primaryFormSubmit")).to_have_css(
            "background-color", f"rgb{primary}"
        )
