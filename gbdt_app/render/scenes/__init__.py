"""A lesson as the parts that the player asks for by key. `player/types.d.ts` gives each part's shape.

    programme                      words, classes, columns and the order of the scenes
    at/outputs-2-0-0               the scene and the step that an address opens
    round/2/0, new/2/0, end        a scene: one tree's steps, the new row's way down one, or the ending
    cells/3, rows/2/0/3            page 3 of the table's cells, and of its figures in a scene
    chart/0, line/0/17             an output's history, and one row's
    figure/…, leaf/…, why/… …      what the working pane shows

Fields that hold HTML are escaped here. All others are plain text, which the player escapes.
"""

from collections.abc import Sequence
from typing import Any

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import OPENING, Place
from gbdt_app.render.scenes import chart, cut, steps, table, working
from gbdt_app.render.scenes.programme import Running, programme

__all__ = ["Running", "Scenes"]

Part = Any  # JSON

_MAKERS: dict[str, Any] = {
    "round": steps.round_scene,
    "new": steps.new_row_scene,
    "end": steps.end_scene,
    "cells": table.cells_page,
    "rows": table.figures_page,
    "chart": chart.history,
    "line": chart.row_line,
    "cuts": cut.column_cuts,
    "cut": cut.typed_cut,
    **working.MAKERS,
}


class Scenes:
    def __init__(self, lesson: Lesson, running: Running) -> None:
        self.lesson, self.running = lesson, running

    def part(self, key: str) -> Part:
        """None if this model has no such part: the key may be left from before a slider moved."""
        if key == "programme":
            return programme(self.lesson, self.running)
        kind, *arguments = key.split("/")
        if kind == "at":
            return self.running.find(self.lesson, Place.from_code(arguments[0]) or OPENING)
        try:
            return _MAKERS[kind](self.lesson, *arguments)
        except (LookupError, ValueError):
            return None

    def parts(self, keys: Sequence[str]) -> dict[str, Part]:
        return {key: self.part(key) for key in keys}

    def answer(self, keys: Sequence[str]) -> dict[str, Part]:
        """A scene comes with its first rows, which saves a trip."""
        parts = self.parts(keys)
        scenes = [part for part in parts.values() if isinstance(part, dict) and "steps" in part]
        return parts | self.parts([f"rows/{scene['rows']}/0" for scene in scenes])

    def first_parts(self, place: Place, followed: int | None) -> dict[str, Part]:
        """All that the first picture needs, so that it waits for one trip only."""
        parts = self.parts(["programme", at := f"at/{place.code}"])
        key = parts[at]["scene"]
        parts[key] = self.part(key)
        return parts | self.parts(self.needed_by(parts[key], followed))

    def needed_by(self, scene: Part, followed: int | None = None) -> list[str]:
        pictures = [step["picture"] for step in scene["steps"]]
        rows = {0, *(picture["row"] or 0 if followed is None else followed for picture in pictures)}
        pages = sorted({row // table.ROWS_A_PAGE for row in rows})
        charts = dict.fromkeys(picture["chart"] for picture in pictures)
        return [
            *(f"{name}/{page}" for name in ("cells", f"rows/{scene['rows']}") for page in pages),
            *(f"chart/{name}" for name in charts),
            *(f"line/{name}/{followed}" for name in charts if followed is not None),
        ]
