"""Thirty visitors, each with a table of their own, fetch its rounds at once on loopback.

python -m benchmarks.classroom_load [--visitors N] [--steps N]

Visitors speak Streamlit's websocket protocol, so that the figures are the server's and not a browser's.
"""

import argparse
import asyncio
import json
import random
import statistics
import time
from typing import Any
from urllib.parse import urlencode

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.locales import Translator
from gbdt_app.project import Project, storage
from gbdt_app.project.examples.patterns import pattern_table
from gbdt_app.render.scenes import Running, Scenes
from gbdt_engine import Settings
from tests.browser.driver import server

READING_SECONDS = 3.0  # for a whole round, which is far quicker than anyone reads
MEMORY_SAMPLES = 8


def sentences(scene: dict[str, Any]) -> str:
    return "".join(step["sentence"] for step in scene["steps"])


class Visitor:
    """Knows, from a fit of its own, what each of its rounds must say."""

    def __init__(self, seed: int, steps: int) -> None:
        project = Project(pattern_table("sine", size=100, noise=0.3, seed=seed), "y", Settings())
        scenes = Scenes(open_lesson(project.train(), Translator()), Running())
        self.query = urlencode(storage.to_query(project) or {})
        self.keys = [f"round/{done % project.settings.n_estimators + 1}/0" for done in range(steps + 1)]
        self.expected = [sentences(scenes.part(key)) for key in self.keys]
        self.errors = self.wrong_steps = self.steps_done = 0
        self._stage = self._fragment = self._model = ""

    async def arrive(self, port: int) -> None:
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        self.socket = await websockets.connect(address, proxy=None, max_size=None, open_timeout=60)
        await self.step()

    async def step(self) -> float:
        """Fetches the next round, as the player does, and returns the seconds that it took."""
        request, key, said = BackMsg(), self.keys[self.steps_done], None
        request.rerun_script.query_string = self.query
        if self._stage:
            wish = {"serial": self.steps_done, "model": self._model, "cue": 0, "bookmark": {}, "keys": [key]}
            request.rerun_script.fragment_id = self._fragment
            request.rerun_script.widget_states.widgets.add(
                id=self._stage, json_value=json.dumps({"wish": wish})
            )
        started = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            if reply.HasField("script_finished"):
                break
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if element.bidi_component.id.endswith("-stage"):
                delivery = json.loads(element.bidi_component.json)
                self._stage, self._fragment = element.bidi_component.id, reply.delta.fragment_id
                self._model, said = delivery["model"], sentences(delivery["parts"][key])
        self.wrong_steps += said != self.expected[self.steps_done]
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
    name = f"{count}, a round every {READING_SECONDS:.0f} s or so"
    times[name] = await together(visitors, reading_steps, READING_SECONDS)
    memory, flat_out = [megabytes()], times.setdefault(f"{count}, without pause", [])
    for _ in range(MEMORY_SAMPLES):
        flat_out += await together(visitors, stretch)
        memory.append(megabytes())
    print(f"Memory with {count} more, then after every {stretch * count} rounds: {', '.join(memory)} MB\n")

    floor = statistics.median(times["one visitor"])
    print("| visitors | rounds | median | 90th percentile | median ÷ one visitor's |\n" + "| --- " * 5 + "|")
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
        f"\nOf {done:,} rounds, {errors} raised an error and {wrong} did not show the visitor's own numbers."
    )
    await asyncio.gather(*(visitor.socket.close() for visitor in (alone, *visitors)))
    if errors or wrong:
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--steps", type=int, default=1200, help="in all, without pause")
    arguments = parser.parse_args()
    random.seed(0)
    with server() as process:
        asyncio.run(measure(process, arguments.visitors, arguments.steps))


if __name__ == "__main__":
    main()
