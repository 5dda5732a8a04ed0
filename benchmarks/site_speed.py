"""Time an exported site in Chromium, beside the app, a bare Streamlit page and bare Pyodide with numpy.

python -m benchmarks.site_speed [--passes N] [--titanic titanic.csv]
"""

import argparse
import gzip
import io
import statistics
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.click_to_paint import DELAY_SECONDS, Times, clicks, cold, slides, titanic_project
from gbdt_app.exports.site import runtime
from gbdt_app.project import storage
from gbdt_app.project.examples import example
from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, delayed, server
from tests.browser.site import SiteTab, static_host, write_site

BARE_PYODIDE = """<script type="module">
const source = `import { loadPyodide } from "${new URL("pyodide.mjs", location)}";
    const wheel = fetch("${new URL("numpy.whl", location)}").then((response) => response.arrayBuffer());
    const pyodide = await loadPyodide({ indexURL: "${new URL(".", location)}" });
    pyodide.unpackArchive(await wheel, "zip");
    pyodide.runPython("import numpy");
    postMessage("");`;
const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
const worker = new Worker(address, { type: "module" });
worker.onmessage = () => (window.readyAt = performance.now());
</script>"""
# Python counts as ready when its first answer has been drawn.
READY = """new MutationObserver((_, observer) => {
    if (!document.querySelector('header[data-python=ready][data-busy=false]')) return;
    observer.disconnect();
    window.readyAt = performance.now();
}).observe(document, {subtree: true, attributeFilter: ['data-busy']})"""
TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}  # only bare Pyodide needs these
FILES = {
    "loader": "pyodide.mjs",
    "glue": "pyodide.asm.mjs",
    "wasm": "pyodide.asm.wasm",
    "stdlib": "python_stdlib.zip",
    "lock": "pyodide-lock.json",
}


def write_bare_pyodide(folder: Path) -> None:
    parts = {
        name[6:]: gzip.decompress(part)
        for name, part in runtime.fetched().items()
        if name.startswith("parts/")
    }
    folder.mkdir()
    for part, name in FILES.items():
        (folder / name).write_bytes(parts[part])
    with zipfile.ZipFile(io.BytesIO(parts["packages"])) as packages:
        numpy = {name: packages.read(name) for name in packages.namelist() if name.startswith("numpy")}
    (folder / "numpy.whl").write_bytes(runtime.archive(numpy))
    (folder / "index.html").write_text(BARE_PYODIDE)


def ready(browser: Any, url: str) -> float:
    with browser.new_context() as context:
        context.add_init_script(READY)
        (page := context.new_page()).goto(url)
        return float(
            page.wait_for_function("() => window.readyAt", timeout=120_000, polling=200).json_value()
        )


def measure(browser: Any, urls: dict[str, str], passes: int) -> Times:
    times = defaultdict(list)
    for _ in range(passes + 1):
        for name in ("app", "article", "titanic"):
            times[f"first picture: {name}"].append(cold(browser, urls[name]))
        for name in ("pyodide", "article", "titanic"):
            times[f"Python ready: {name}"].append(ready(browser, urls[name]))
    times = defaultdict(
        list, {name: each[1:] for name, each in times.items()}
    )  # the first pass warms the servers
    bare = App(browser, urls["bare"])
    tabs = {
        name: SiteTab(browser, f"{urls[name]}#step=outputs-2-0-0").settle() for name in ("article", "far")
    }
    for _ in range(passes):
        times["slider: bare"] += clicks(bare, [".st-key-next button"] * 8, ".stText")
        for name, tab in tabs.items():
            tab.page.bring_to_front()
            times[f"slider: {name}"] += slides(tab.page, "pointerdown")  # the picture follows from the press
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=5)
    parser.add_argument("--titanic", type=Path, help="the real table, instead of a generated one like it")
    arguments = parser.parse_args()
    with (
        TemporaryDirectory() as name,
        static_host(folder := Path(name), TYPES) as host,
        chromium() as browser,
    ):
        if browser is None:
            raise SystemExit(HOW_TO_GET_CHROMIUM)
        write_site(example("article"), folder / "article")
        write_site(storage.from_file(titanic_project(arguments.titanic, 8)), folder / "titanic")
        write_bare_pyodide(folder / "pyodide")
        with (
            server(script="benchmarks/bare_page.py") as bare,
            server() as app,
            delayed(host.server_port, DELAY_SECONDS) as far,
        ):
            urls = {name: f"{host.url}/{name}/" for name in ("article", "titanic", "pyodide")}
            times = measure(
                browser, urls | {"app": app.url, "bare": bare.url, "far": f"{far}/article/"}, arguments.passes
            )
        misses = [*report_times(times), *report_sizes(folder)]
    sys.exit(any(misses))


def report_times(times: Times) -> list[bool]:
    targets = {"first picture": ("app", 1), "Python ready": ("pyodide", 2), "slider": ("bare", 4)}
    print("| | count | median | ÷ its floor | target |\n" + "| --- " * 5 + "|")
    misses = []
    for name, each in times.items():
        floor, target = targets[kind := name.partition(":")[0]]
        ratio = statistics.median(each) / statistics.median(times[f"{kind}: {floor}"])
        print(f"| {name} | {len(each)} | {statistics.median(each):,.0f} ms | {ratio:.2f} | {target} |")
        misses.append(ratio > target)
    return misses


def report_sizes(folder: Path) -> list[bool]:
    """Counts the files as they are stored, so a host that compresses the page sends less."""
    misses = []
    for name in ("article", "titanic"):
        first = ("index.html", "parts/opening-en-*", "parts/plotly-*")
        before = sum(file.stat().st_size for pattern in first for file in (folder / name).glob(pattern))
        whole = sum(file.stat().st_size for file in (folder / name).rglob("*") if file.is_file())
        print(f"{name}: {before / 1e6:.2f} MB at first (target 1.5), {whole / 1e6:.1f} MB in all (16)")
        misses.append(before > 1.5e6 or whole > 16e6)
    return misses


if __name__ == "__main__":
    main()
