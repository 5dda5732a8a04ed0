"""Time the stage in Chromium, beside a bare Streamlit page under the same configuration.

python -m benchmarks.click_to_paint [--passes N] [--titanic titanic.csv] [--against CHECKOUT]
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.workloads import TARGET, titanic_like_table
from gbdt_app.project import storage
from gbdt_app.project.opening import project_from
from gbdt_app.tables import read_table
from gbdt_engine import Settings
from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, delayed, server

# This script times from an event to the first frame after the page has changed.
WATCH = """([event, watched]) => {
    window.timed = new Promise((done, fail) => addEventListener(event, () => {
        const started = performance.now();
        setTimeout(fail, 10_000, new Error(`${watched} did not change`));
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
        });
        const changes = {subtree: true, childList: true, characterData: true};
        observer.observe(document.querySelector(watched), changes);
    }, {capture: true, once: true}));
}"""
FRAMES = """(button) => new Promise((done) => {
    const times = [];
    const tick = (time) => {
        if (times.push(time) && time - times[0] < 700) return requestAnimationFrame(tick);
        done(times.slice(1).map((each, at) => each - times[at]));
    };
    if (button) document.querySelector(button).click();
    requestAnimationFrame(tick);
})"""
FIRST_STEP = """new MutationObserver((_, observer) => {
    if (!document.querySelector(':is(.stMain, main) .lab-heading h2')?.textContent) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (window.firstStep = performance.now())));
}).observe(document, {subtree: true, childList: true})"""
NEXT, BACK = (f".controls [data-do={name}]" for name in ("next", "back"))
DELAY_SECONDS = 0.2
Times = dict[str, list[float]]


def titanic_project(path: Path | None, leaves: int) -> bytes:
    content = path.read_bytes() if path else titanic_like_table().to_csv(index=False).encode()
    table = read_table(content, "titanic.csv").table
    return storage.to_file(project_from(table, Settings(max_leaf_nodes=leaves), TARGET))


def clicks(app: Any, buttons: list[str], watched: str) -> list[float]:
    app.page.bring_to_front()
    times = []
    for button in buttons:
        app.page.evaluate(WATCH, ["click", watched])
        app.page.evaluate("button => document.querySelector(button).click()", button)
        times.append(app.page.evaluate("window.timed"))
        app.page.wait_for_timeout(750)
    return times


def slides(page: Any, event: str = "pointerup") -> list[float]:
    """Times moves of the learning rate's slider. The line about the change is drawn with the picture."""
    box, times = page.locator("[data-setting=learning_rate] [type=range]:visible").bounding_box(), []
    for across in (100, 160) * 2:
        page.evaluate(WATCH, [event, "[data-change]"])
        page.mouse.click(box["x"] + across, box["y"] + box["height"] / 2)
        times.append(page.evaluate("window.timed"))
        page.wait_for_timeout(1200)
    return times


def cell_edits(app: Any) -> list[float]:
    times = []
    for age in ("60", "44") * 2:
        app.stage.table.locator("[data-key='3:1']").dblclick()
        app.keys(age)
        app.page.wait_for_timeout(750)
        app.page.evaluate(WATCH, ["keydown", "[data-change]"])
        app.page.keyboard.press("Enter")
        times.append(app.page.evaluate("window.timed"))
        app.page.wait_for_timeout(1200)
    return times


def titanic_stage(browser: Any, url: str, project: bytes) -> Any:
    app = App(browser, f"{url}/data?step=residuals")
    app.upload("titanic.json", project)
    app.go("Walkthrough")
    app.press("ArrowRight", 2)
    return app


def cold(browser: Any, url: str) -> float:
    """Times the first step in a new browser profile, with nothing cached."""
    with browser.new_context() as context:
        context.add_init_script(FIRST_STEP)
        (page := context.new_page()).goto(url)
        return float(page.wait_for_function("() => window.firstStep").json_value())


def measure(browser: Any, urls: dict[str, str], table: Path | None, passes: int) -> tuple[Times, Times]:
    bare = App(browser, urls["bare"])
    titanic, large = (
        titanic_stage(browser, urls["lab"], titanic_project(table, leaves)) for leaves in (8, 32)
    )
    large.press("ArrowRight", 24)  # its last splits, its outputs and its update have the most to draw
    article, far = (App(browser, f"{urls[name]}/?step=residuals") for name in ("lab", "far"))
    sliding = App(browser, f"{urls['lab']}/?step=outputs-2")
    for app in (article, far, titanic, large, sliding):
        app.stage.rest()
    stages = {"the article": (article, 4), "the article, 200 ms away": (far, 4), "Titanic": (titanic, 9)}
    stages["Titanic, 32 leaves"] = large, 9
    times, frames = defaultdict(list), defaultdict(list)
    for number in range(passes + 1):
        times["bare page"] += clicks(bare, [".st-key-next button"] * 8, ".stText")
        frames["idle"] += bare.page.evaluate(FRAMES, None)
        for name, (app, steps) in stages.items():
            sent, there_and_back = len(app.sent), [NEXT] * steps + [BACK] * steps
            times[f"Next and Back: {name}"] += clicks(app, there_and_back, ".words")
            for button in there_and_back if app is not far else ():
                frames[name] += app.page.evaluate(FRAMES, button)
            assert len(app.sent) == sent or number == 0, "a step inside a round reached the server"
        sliding.page.bring_to_front()
        times["releasing a slider: the article"] += slides(sliding.page)
        times["entering a cell: the article"] += cell_edits(sliding)
        if number == 0:  # the first pass loads Plotly, so it does not count
            times.clear()
            frames.clear()
    return times, frames


def report(times: Times, header: str, quantile: int, floor_name: str) -> None:
    """The last column is a percentile over the floor's median."""
    floor = statistics.median(times[floor_name])
    name = "median" if quantile == 50 else f"{quantile}th percentile"
    print(f"\n| {header} | count | median | 95th percentile | {name} ÷ {floor_name} |\n" + "| --- " * 5 + "|")
    for label, each in times.items():
        levels = statistics.quantiles(each, n=100, method="inclusive")
        figures = f"{levels[49]:.1f} ms | {levels[94]:.1f} ms | {levels[quantile - 1] / floor:.2f}"
        print(f"| {label} | {len(each)} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=4)
    parser.add_argument("--titanic", type=Path, help="the real table, instead of a generated one like it")
    parser.add_argument("--against", type=Path, help="another checkout, whose cold page is timed too")
    arguments = parser.parse_args()
    with server(script="benchmarks/bare_page.py") as bare, server() as lab, chromium() as browser:
        if browser is None:
            raise SystemExit(HOW_TO_GET_CHROMIUM)
        with delayed(lab.port, DELAY_SECONDS) as far:
            urls = {"bare": bare.url, "lab": lab.url, "far": far}
            times, frames = measure(browser, urls, arguments.titanic, arguments.passes)
            for context in browser.contexts:
                context.close()
        report(times, "to the first changed frame", 50, "bare page")
        report(frames, "frames", 95, "idle")
        if folder := arguments.against:
            with server(folder=folder, environment={"PYTHONPATH": str(folder)}) as other:
                count = 2 * arguments.passes + 1
                pairs = [(cold(browser, other.url), cold(browser, lab.url)) for _ in range(count)]
            others, ours = map(list, zip(*pairs[1:], strict=True))
            report({"the other": others, "this one": ours}, "a cold page", 50, "the other")


if __name__ == "__main__":
    main()
