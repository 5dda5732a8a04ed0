"""A lecture hall on one server, a neighbour who does the costliest things, and waves who come and go.

python -m benchmarks.classroom_load [hall] [neighbour] [waves]

Prints Markdown tables, and exits with 1 if a target is missed.
"""

import asyncio
import random
import statistics
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any
from urllib.parse import urlencode

from benchmarks.fit_speed import print_header, print_row
from benchmarks.workloads import number_table
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.locales import Translator
from gbdt_app.project import Project, limits, storage
from gbdt_app.project.examples import example
from gbdt_app.project.examples.patterns import pattern_table
from gbdt_app.render import drawing
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.tables.limits import MAX_CELLS, MAX_ROWS
from gbdt_engine import Settings
from tests.browser.driver import server
from tests.browser.wire import Wire, megabytes

VISITORS, ARRIVAL_SECONDS, STEP_SECONDS, ROUNDS = 200, 60, 3, 5
WAVES, WAVE_SIZE, PATIENCE_SECONDS = 10, 3, 8
MOST_IN_HALL, MOST_BESIDE_NEIGHBOUR, MOST_MEGABYTES, MOST_GROWTH = 5, 3, 1000, 1.1


def link(project: Project, **view: str) -> str:
    return urlencode((storage.to_query(project) or {}) | view)


def ninetieth(times: list[float]) -> float:
    return statistics.quantiles(times, n=10, method="inclusive")[-1]


def print_times(name: str, times: list[float], floor: float) -> None:
    figures = (statistics.median(times), ninetieth(times), max(times))
    print_row(
        name, str(len(times)), *(f"{1e3 * each:,.0f} ms" for each in figures), f"{figures[1] / floor:.1f}"
    )


class Reader:
    """A simulated reader with their own table, who knows from a separate fit what each round must say."""

    def __init__(self, port: int, seed: int, rounds: int) -> None:
        project = Project(pattern_table("sine", size=100, noise=0.3, seed=seed), "y", Settings())
        scenes = Scenes(open_lesson(project.train(), Translator()), Playlist(), drawing.layout)
        self.wire, self.wrong, self.fetched = Wire(port, link(project)), 0, 0
        self.keys = [f"round/{number}/0" for number in range(2, rounds + 2)]
        self.expected = [self._sentences(scenes.part(key)) for key in self.keys]

    @staticmethod
    def _sentences(scene: dict[str, Any]) -> list[str]:
        return [step["sentence"] for step in scene["steps"]]

    async def fetch(self) -> float:
        index, self.fetched = self.fetched % len(self.keys), self.fetched + 1
        seconds = await self.wire.fetch(self.keys[index])
        self.wrong += self._sentences(self.wire.delivery["parts"][self.keys[index]]) != self.expected[index]
        return seconds

    async def fetch_until(self, is_over: Callable[[list[float]], bool]) -> list[float]:
        times: list[float] = []
        while not is_over(times):
            await asyncio.sleep(0.3 * random.random())
            times.append(await self.fetch())
        return times

    async def attend(self) -> tuple[float, list[float]]:
        """Returns the seconds until the reader's first step, and those of each later round's fetch."""
        await asyncio.sleep(ARRIVAL_SECONDS * random.random())
        started = time.perf_counter()
        await (await self.wire.arrive()).wait()
        arrival, times = time.perf_counter() - started, []
        for steps in self.expected:
            await asyncio.sleep(STEP_SECONDS * len(steps))
            times.append(await self.fetch())
        return arrival, times


async def alone(port: int) -> tuple[Reader, float]:
    """Returns a reader with a small table, and their median fetch time on a quiet server."""
    reader = Reader(port, 0, 60)
    await (await reader.wire.arrive()).wait()
    times = (await reader.fetch_until(lambda times: len(times) == 70))[10:]
    print_header(
        "a round's fetch", "count", "median", "90th percentile", "slowest", "90th ÷ one visitor's median"
    )
    print_times("one visitor", times, floor := statistics.median(times))
    return reader, floor


@asynccontextmanager
async def watched(process: Any) -> AsyncIterator[list[float]]:
    """Yields a list that gets the server's megabytes every two seconds."""

    async def sample() -> None:
        while True:
            samples.append(await asyncio.to_thread(megabytes, process))
            await asyncio.sleep(2)

    samples: list[float] = []
    sampling = asyncio.create_task(sample())
    yield samples
    sampling.cancel()


async def hall(process: Any) -> list[str]:
    readers = [Reader(process.port, seed, ROUNDS) for seed in range(1, VISITORS + 1)]
    assert len({tuple(reader.expected[0]) for reader in readers}) == VISITORS
    _, floor = await alone(process.port)
    async with watched(process) as memory:
        arrivals, walks = zip(*await asyncio.gather(*(reader.attend() for reader in readers)), strict=True)
    times = [seconds for walk in walks for seconds in walk]
    print_times(f"{VISITORS} visitors", times, floor)
    errors, wrong = sum(each.wire.errors for each in readers), sum(each.wrong for each in readers)
    print(f"\n{errors} errors, {wrong} wrong rounds. Memory: {memory[0]:.0f} to {max(memory):.0f} MB.")
    print(f"First step: {statistics.median(arrivals):.2f} s, and {ninetieth([*arrivals]):.2f} s at the 90th.")
    checks = {"errors": errors or wrong, "the hall's memory": max(memory) > MOST_MEGABYTES}
    checks["the hall's fetch"] = ninetieth(times) > MOST_IN_HALL * floor
    return [name for name, is_missed in checks.items() if is_missed]


@cache
def table_file(rows: int, columns: int) -> bytes:
    return number_table(rows, columns - 1).round(4).to_csv(index=False).encode()


def largest_model() -> Project:
    project = example("penguins").with_settings(max_leaf_nodes=limits.MAX_LEAVES)
    trees = limits.MAX_WORK // limits.work_a_round(project.checked_dataset(), project.settings)
    return project.with_settings(n_estimators=min(trees, limits.MAX_TREES))


async def visit_pages(wire: Wire, *pages: str) -> None:
    for page in pages:
        await wire.go(page)
        await wire.wait()


async def longest_fit(port: int) -> Wire:
    wire = await Wire(port, link(largest_model())).arrive()
    await wire.click("start-fit")
    await wire.wait()
    await visit_pages(wire, "convergence", "predict", "playground", "practice")
    return wire


async def large_table(
    port: int, rows: int = MAX_ROWS, columns: int = MAX_CELLS // MAX_ROWS, most_trees: int = limits.MAX_TREES
) -> Wire:
    leaves = 8  # an upload keeps the sliders of the link that it arrives by
    trees = min(limits.MAX_WORK // limits.work_of_round(rows, columns - 1, 1, leaves), most_trees)
    sliders = example("article").with_settings(max_leaf_nodes=leaves, n_estimators=trees)
    wire = await Wire(port, link(sliders), "data").arrive()
    await wire.upload("upload", "large.csv", await asyncio.to_thread(table_file, rows, columns))
    await wire.wait()
    await visit_pages(wire, "walkthrough")
    assert wire.delivery["parts"]["manifest"]["rowCount"] == rows
    await visit_pages(wire, "convergence", "predict", "playground", "practice")
    return wire


async def files(port: int) -> Wire:
    project = example("overfit").with_settings(max_leaf_nodes=limits.MAX_LEAVES, n_estimators=100)
    for view, names in (("materials", ("slides", "pptx")), ("code", ("workbook",)), ("pictures", ("png",))):
        wire = await Wire(port, link(project, view=view), "share").arrive()
        await wire.wait()
        for name in names:
            await wire.click(f"make-{name}")
            await wire.wait()
            assert wire.find(f"download-{name}")
    return wire


COSTLY: dict[str, Callable[[int], Awaitable[Wire]]] = {
    "the largest model, on every page": longest_fit,
    "the largest table, on every page": large_table,
    "slides, PowerPoint, a workbook and a PNG": files,
}


async def neighbour(process: Any) -> list[str]:
    table_file(MAX_ROWS, MAX_CELLS // MAX_ROWS)
    (reader, floor), missed = await alone(process.port), []
    async with watched(process) as memory:
        for name, act in COSTLY.items():
            acting = asyncio.ensure_future(act(process.port))
            times = await reader.fetch_until(lambda _, acting=acting: acting.done())
            print_times(f"beside {name}", times, floor)
            is_right = not (acting.result().errors or reader.wire.errors or reader.wrong)
            if ninetieth(times) > MOST_BESIDE_NEIGHBOUR * floor or not is_right:
                missed.append(name)
            await acting.result().leave()
    print(f"\nMemory peaked at {max(memory):.0f} MB.")
    return missed


async def waves(process: Any) -> list[str]:
    peaks, left = [], []
    for _ in range(WAVES):
        wires = await asyncio.gather(*(large_table(process.port, 20_000, 12, 50) for _ in range(WAVE_SIZE)))
        peaks.append(megabytes(process))
        await asyncio.gather(*(wire.leave() for wire in wires))
        await asyncio.sleep(PATIENCE_SECONDS + 2)
        left.append(megabytes(process))
    print_header("wave", *map(str, range(1, WAVES + 1)))
    print_row("MB while they are there", *(f"{each:.0f}" for each in peaks))
    print_row("MB when they have left", *(f"{each:.0f}" for each in left))
    return ["the waves' memory"] if left[-1] > MOST_GROWTH * left[1] else []


def main() -> None:
    random.seed(0)
    parts, missed = {each.__name__: each for each in (hall, neighbour, waves)}, []
    for name in sys.argv[1:] or parts:
        patience = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(PATIENCE_SECONDS)}
        with server(environment=patience if name == "waves" else None) as process:
            missed += asyncio.run(parts[name](process))
        print()
    if missed:
        sys.exit("Missed: " + ", ".join(missed))


if __name__ == "__main__":
    main()
