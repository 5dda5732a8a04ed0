"""Time Next in Chromium, beside a bare Streamlit page under the same configuration.

python -m benchmarks.click_to_paint [--passes N] [--titanic titanic.csv]
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.workloads import TARGET, titanic_like_table
from gbdt_app.project import storage
from gbdt_app.project.opening import project_from
from gbdt_app.tables import read_table, to_csv
from gbdt_engine import Settings
from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, server

# The clock stops at the first frame after the page's last change, so late trees and charts count.
CLICK_TO_PAINT = """() => new Promise((done) => {
    const app = document.querySelector('.stApp');
    let painted, quiet;
    const finish = () => {
        if (app.dataset.testScriptState !== 'notRunning') return (quiet = setTimeout(finish, 100));
        observer.disconnect();
        done(painted - clicked);
    };
    const observer = new MutationObserver(() => {
        requestAnimationFrame(() => setTimeout(() => (painted = performance.now())));
        clearTimeout(quiet);
        // Two waits, in case a long task uses up the first.
        quiet = setTimeout(() => (quiet = setTimeout(finish, 200)), 200);
    });
    const changes = { subtree: true, childList: true, characterData: true };
    observer.observe(document.querySelector('.stMain'), changes);
    const clicked = performance.now();
    document.querySelector('.st-key-next button').click();
})"""
STEPS_OF_ARTICLE = 11
STEPS_OF_ROUND = 9  # from the residuals to the update, with 8 leaves


def titanic_project(path: Path | None) -> bytes:
    content = path.read_bytes() if path else to_csv(titanic_like_table())
    return storage.to_file(project_from(read_table(content, "titanic.csv").table, Settings(), TARGET))


def clicks(app: Any, count: int) -> list[float]:
    app.page.bring_to_front()
    return [app.page.evaluate(CLICK_TO_PAINT) for _ in range(count)]


def measure(browser: Any, bare_url: str, url: str, project: bytes, passes: int) -> dict[str, list[float]]:
    bare, article, titanic = App(browser, bare_url), App(browser, url), App(browser, f"{url}/data")
    titanic.upload("titanic.json", project)
    titanic.go("Walkthrough")
    times = defaultdict(list)
    for number in range(passes + 1):
        times["bare page"] += clicks(bare, 10)
        times["article"] += clicks(article, STEPS_OF_ARTICLE)
        article.segment("stage", "Start")
        for round_number in (1, 100):
            titanic.segment("stage", "Model")
            titanic.select("round", "Round 50")
            titanic.select("round", f"Round {round_number}")
            times[f"Titanic, round {round_number}"] += clicks(titanic, STEPS_OF_ROUND)
        if number == 0:  # the browser loads Graphviz and Plotly on first use
            times.clear()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=8)
    parser.add_argument("--titanic", type=Path, help="the real table, instead of a generated one like it")
    arguments = parser.parse_args()
    with server(script="benchmarks/bare_page.py") as bare, server() as lab, chromium() as browser:
        if browser is None:
            raise SystemExit(HOW_TO_GET_CHROMIUM)
        times = measure(browser, bare.url, lab.url, titanic_project(arguments.titanic), arguments.passes)
    floor = statistics.median(times["bare page"])
    print("| page | clicks | median | 90th percentile | median ÷ floor |\n| --- | --- | --- | --- | --- |")
    for name, each in times.items():
        median, slow = statistics.median(each), statistics.quantiles(each, n=10)[-1]
        print(f"| {name} | {len(each)} | {median:.0f} ms | {slow:.0f} ms | {median / floor:.1f} |")


if __name__ == "__main__":
    main()
