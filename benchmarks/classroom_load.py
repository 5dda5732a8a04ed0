"""Thirty visitors, each with a table of their own, step through a lesson at once on loopback.

python -m benchmarks.classroom_load [--visitors N] [--steps N]

Visitors speak Streamlit's websocket protocol, so that the figures are the server's and not a browser's.
"""

import argparse
import asyncio
import random
import statistics
import time
from itertools import islice
from typing import Any
from urllib.parse import urlencode

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.locales import Translator
from gbdt_app.project import Project, storage
from gbdt_app.project.examples.patterns import pattern_table
from gbdt_app.render.markup import step_heading_html
from gbdt_engine import Settings
from tests.browser.driver import server

READING_SECONDS = 3.0
MEMORY_SAMPLES = 8


class Visitor:
    """Knows, from a fit of its own, what each of its steps must say."""

    def __init__(self, seed: int, steps: int) -> None:
        project = Project(pattern_table("sine", size=100, noise=0.3, seed=seed), "y", Settings())
        lesson, place = open_lesson(project.train(), Translator()), Place()
        self.query = urlencode(storage.to_query(project) or {})
        self.expected = []
        for _ in range(steps + 1):
            self.expected.append(step_heading_html(lesson.step(place), " "))
            place = lesson.outline.neighbour(place, 1) or place
        self.errors = self.wrong_steps = self.steps_done = 0
        self._next_button = self._fragment = ""

    async def arrive(self, port: int) -> None:
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        self.socket = await websockets.connect(address, proxy=None, max_size=None, open_timeout=60)
        self._headings = iter(self.expected)
        await self.step()

    async def step(self) -> float:
        """Clicks Next, and returns the seconds until the script has finished."""
        request, headings = BackMsg(), []
        request.rerun_script.query_string = self.query
        if self._next_button:
            request.rerun_script.fragment_id = self._fragment
            request.rerun_script.widget_states.widgets.add(id=self._next_button, trigger_value=True)
        started = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            if reply.HasField("script_finished"):
                break
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if element.button.id.endswith("-next"):
                self._next_button, self._fragment = element.button.id, reply.delta.fragment_id
            if element.html.body.startswith('<header class="lab-heading">'):
                headings.append(element.html.body)
        self.wrong_steps += headings != list(islice(self._headings, 1))
        self.steps_done += 1
        return time.perf_counter() - started

    async def walk(self, steps: int, pause: float = 0.0) -> list[float]:
        times = []
        for _ in range(steps):
            await asyncio.sleep(pause * 2 * random.random())
            times.append(await self.step())
        return times


async def together(visitors: list[Visitor], steps: int, pause: float = 0.0) -> list[float]:
    walks = await asyncio.gather(*(visitor.walk(steps, pause) for visitor in visitors))
    return [seconds for walk in walks for seconds in walk]


async def measure(process: Any, count: int, steps: int) -> None:
    def megabytes() -> str:
        return f"{psutil.Process(process.pid).memory_info().rss / 2**20:.0f}"

    stretch, reading_steps = -(-steps // (count * MEMORY_SAMPLES)), 10
    alone = Visitor(0, 100)
    visitors = [Visitor(seed, reading_steps + stretch * MEMORY_SAMPLES) for seed in range(1, count + 1)]
    assert len({visitor.expected[0] for visitor in visitors}) == count

    await alone.arrive(process.port)
    times = {"one visitor": (await alone.walk(100, pause=0.3))[10:]}
    print(f"Memory with one visitor: {megabytes()} MB")
    await asyncio.gather(*(visitor.arrive(process.port) for visitor in visitors))
    name = f"{count}, reading about {READING_SECONDS:.0f} s a step"
    times[name] = await together(visitors, reading_steps, READING_SECONDS)
    memory, flat_out = [megabytes()], times.setdefault(f"{count}, clicking without pause", [])
    for _ in range(MEMORY_SAMPLES):
        flat_out += await together(visitors, stretch)
        memory.append(megabytes())
    print(f"Memory with {count} more, then after every {stretch * count} steps: {', '.join(memory)} MB\n")

    floor = statistics.median(times["one visitor"])
    print("| visitors | steps | median | 90th percentile | median ÷ one visitor's |\n" + "| --- " * 5 + "|")
    for name, each in times.items():
        median, slow = statistics.median(each), statistics.quantiles(each, n=10)[-1]
        print(
            f"| {name} | {len(each):,} | {1e3 * median:.0f} ms | {1e3 * slow:.0f} ms | {median / floor:.1f} |"
        )
    errors, wrong, done = (
        sum(getattr(visitor, tally) for visitor in (alone, *visitors))
        for tally in ("errors", "wrong_steps", "steps_done")
    )
    print(
        f"\nOf {done:,} steps, {errors} raised an error and {wrong} did not show the visitor's own numbers."
    )
    await asyncio.gather(*(visitor.socket.close() for visitor in (alone, *visitors)))
    if errors or wrong:
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--steps", type=int, default=4800, help="in all, without pause")
    arguments = parser.parse_args()
    random.seed(0)
    with server() as process:
        asyncio.run(measure(process, arguments.visitors, arguments.steps))


if __name__ == "__main__":
    main()
