"""All the parts that a player with no server behind it can need."""

import html
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from gbdt_app.lesson.outline import OPENING
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.table import ROWS_A_PAGE

# Those nearest to the screen come first. Where rows are dots, no number of them could hold a whole sum.
_MOST_FIGURES, _MOST_OF_DOTS = 4000, 1500
_MOST_PAGES = 2
_MOST_COLUMNS = 6  # whose cuts can be tried, where rows are tokens
_FIGURE = re.compile(r'data-figure="([^"]+)"')


def bundle(scenes: Scenes) -> dict[str, Any]:
    lesson, parts = scenes.lesson, scenes.parts(["programme", f"at/{OPENING.code}"])
    rows = range(min(lesson.rows.count, _MOST_PAGES * ROWS_A_PAGE))
    for key, _ in parts["programme"]["order"]:
        parts[key] = scene = scenes.part(key)
        needed = [each for row in (None, *rows) for each in scenes.needed_by(scene, row)]
        parts |= scenes.parts(
            [each for each in dict.fromkeys([*needed, *_clicks(scenes, scene)]) if each not in parts]
        )
    ids = [lesson.rows.id(row) for row in rows[:ROWS_A_PAGE]]
    nearest = [part for key, part in parts.items() if not key.startswith(("group/", "why/"))]
    waiting = deque([*_figures_in(nearest), *_table_figures(parts, ids), *_figures_in(parts)])
    found: dict[str, Any] = {}
    while waiting and len(found) < (_MOST_FIGURES if lesson.rows.are_tokens else _MOST_OF_DOTS):
        if (key := f"figure/{waiting.popleft()}") not in found:
            found[key] = scenes.part(key)
            waiting += _figures_in(found[key])
    return parts | found


def _clicks(scenes: Scenes, scene: dict[str, Any]) -> Iterator[str]:
    lesson, tree = scenes.lesson, scene["rows"]
    for node in scene["tree"]["nodes"] if scene["tree"] else ():
        kinds = ["group", *["question"] * bool(node["question"]), *["leaf"] * bool(node["leaf"]["letter"])]
        yield from (f"{kind}/{tree}/{node['path']}" for kind in kinds)
    for step in scene["steps"]:
        yield from (f"why/{step['place']}/{why['name']}/" for why in step["whys"])
        if lesson.rows.are_tokens and step["isAboutARow"]:
            yield from (f"row/{step['place']}/{row}" for row in range(lesson.rows.count))
        if lesson.rows.are_tokens and "cuts" in step:
            columns = range(min(len(lesson.data.features), _MOST_COLUMNS))
            yield from (f"cuts/{tree}/{step['cuts']['path']}/{column}" for column in columns)


def _figures_in(part: Any) -> list[str]:
    if isinstance(part, str):
        return [*map(html.unescape, _FIGURE.findall(part))]
    if isinstance(part, dict):  # a gain that was only dragged past is the least likely to be clicked
        part = [value for key, value in part.items() if key != "cuts" or not isinstance(value, list)]
    return [id for each in part for id in _figures_in(each)] if isinstance(part, list) else []


def _table_figures(parts: dict[str, Any], ids: list[str]) -> Iterator[str]:
    for key, part in parts.items():
        if key.startswith("rows/") and key.endswith("/0"):
            yield from (f"{column}:{id}" for column in part["columns"] for id in ids)
        elif isinstance(part, dict) and "newRow" in part:
            yield from (f"{column}:new" for column in part["newRow"]["figures"])
    yield from (f"observed:0:0:{id}" for id in ids)
