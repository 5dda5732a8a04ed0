"""A static host on loopback and a reader of an exported site, for the site's tests and its benchmark."""

import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.site.folder import unpack
from gbdt_app.locales import Translator
from tests.browser.driver import StageDriver

IS_IDLE = """() => {
    const { python, busy } = document.querySelector('.lab-site > header')?.dataset ?? {};
    const isIdle = python === 'ready' && busy === 'false' && !window.gbdtLabStorage?.isWaiting
        && !document.querySelector('[data-state=loading], :is([data-pane], .lab-sheet)[aria-busy=true]')
        && !document.querySelector('main > .widget-slot:empty');
    window.idlePolls = isIdle ? (window.idlePolls ?? 0) + 1 : 0;
    return window.idlePolls > 3 && !(window.idlePolls = 0);
}"""
_TYPES = {".html": "text/html", ".js": "text/javascript"}


def write_site(project, folder, language=None):
    request = ExportRequest(project, Translator(language or "en"), follows_browser=not language)
    unpack(export("site", request), Path(folder))


class _Handler(SimpleHTTPRequestHandler):
    """It compresses nothing, and knows only the types of a page and a script, as the poorest host would."""

    def guess_type(self, path):
        return (_TYPES | self.server.types).get(Path(path).suffix, "application/octet-stream")

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.is_down:
            self.close_connection = True
        elif self.server.allows(self.path):
            super().do_GET()
        else:
            self.send_error(404)

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")  # so that only the site's own cache can work offline
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def static_host(folder, types=None):
    """Yields the server, with its `url` and the paths `asked` for. `allows` may hold a path up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as host:
        host.url, host.asked = f"http://127.0.0.1:{host.server_port}", []
        host.is_down, host.allows, host.types = False, lambda _: True, types or {}
        host.handle_error = lambda *_: None  # a closed tab breaks its downloads off
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class SiteTab:
    def __init__(self, browser, url, size=(1280, 720), context=None, **device):
        self.context = context or browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **device
        )
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("console", lambda said: said.type == "error" and print(said.text))  # Python's tracebacks
        self.page.goto(url)
        self.stage, self.main = StageDriver(self.page), self.page.locator("main")
        self.waiting, self.change = self.page.locator(".lab-waiting"), self.page.locator("[data-change]")

    def settle(self):
        """Waits until Python has started and has answered everything."""
        self.page.wait_for_function(IS_IDLE, polling=60, timeout=180_000)
        assert self.errors == []
        assert self.page.locator("[data-key=off]").count() == 0
        return self

    def widget(self, key):
        return self.page.locator(f".lab-site [data-key='{key}'], .lab-sidebar [data-key='{key}']")

    def setting(self, name):
        return self.page.locator(f"[data-setting={name}]:visible").locator("[type=text], select")

    def set(self, name, value):
        if (field := self.setting(name)).evaluate("field => field.matches('select')"):
            field.select_option(value)
        else:
            field.fill(str(value))
            field.blur()

    def edit_cell(self, key, text):
        self.stage.table.locator(f"td[data-key='{key}']").dblclick()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def go(self, page):
        self.page.locator(f"nav [data-page={page}]").click()
        return self.settle()

    def upload(self, name, content):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / name).write_bytes(content)
            self.main.locator("[type=file]").set_input_files(path)
            self.settle()

    def download(self, key):
        with self.page.expect_download() as started:
            self.main.locator(f"[data-key={key}] button").click()
        return Path(started.value.path()).read_bytes()
