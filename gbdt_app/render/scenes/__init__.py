"""A lesson as the parts that the player asks for by key. `web/player/types.d.ts` gives their shapes.

    manifest                      words, classes, columns and the order of the scenes
    at/outputs-2-0-0              the scene and the step that an address opens
    round/2/0, new/2/0, end        a scene: one tree's steps, the new row's way down one, or the ending
    cells/3, rows/2/0/3            page 3 of the table's cells, and of its figures in a scene
    chart/0, line/0/17             an output's history, and one row's
    figure/…, leaf/…, why/… …      what the working pane shows

Fields that hold HTML are escaped here. All others are plain text, which the player escapes.
"""

from collections.abc import Sequence
from typing import Any

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.missing import NotInModel, require
from gbdt_app.lesson.outline import OPENING, Place
from gbdt_app.render.scenes import chart, cut, steps, table, working
from gbdt_app.render.scenes.layout import Graphviz
from gbdt_app.render.scenes.manifest import Playlist, manifest

ScenePart = Any  # JSON

# For each kind of part: the function that makes it, and what its key's first arguments index, for `_has`.
_MAKERS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "round": (steps.round_scene, ("round", "tree")),
    "new": (steps.new_row_scene, ("round", "output")),
    "end": (steps.end_scene, ()),
    "cells": (table.cells_page, ("page",)),
    "rows": (table.figures_page, ("round", "output", "page")),
    "chart": (chart.history, ("chart",)),
    "line": (chart.row_line, ("chart", "row")),
    "cuts": (cut.column_cuts, ("round", "output", "", "column")),
    "cut": (cut.typed_cut, ("round", "output", "", "column")),
    **{kind: (maker, ("", "row") if kind == "row" else ()) for kind, maker in working.MAKERS.items()},
}


class Scenes:
    def __init__(self, lesson: Lesson, playlist: Playlist, graphviz: Graphviz) -> None:
        self.lesson, self.playlist, self._graphviz = lesson, playlist, graphviz

    def part(self, key: str) -> ScenePart:
        """Returns None if this model has no such part: the key may be left from before a slider moved."""
        if key == "manifest":
            return manifest(self.lesson, self.playlist)
        kind, *arguments = key.split("/")
        if kind == "at":
            return self.playlist.find(self.lesson, Place.from_code(arguments[0]) or OPENING)
        try:
            require(kind in _MAKERS)
            make, counted = _MAKERS[kind]
            require(all(self._has(*pair) for pair in zip(counted, arguments, strict=False) if pair[0]))
            if kind in ("round", "new"):  # only these draw a tree
                return make(self.lesson, *arguments, graphviz=self._graphviz)
            return make(self.lesson, *arguments)
        except NotInModel:
            return None

    def _has(self, what: str, written: str) -> bool:
        lesson = self.lesson
        if (what, written) == ("chart", "own"):
            return bool(lesson.target.owners)
        counts = {
            "round": lesson.outline.round_count,
            "tree": len(lesson.trace.owners),
            "output": len(lesson.trace.start),
            "chart": len(lesson.trace.start),
            "page": -(-lesson.rows.count // table.ROWS_A_PAGE),
            "row": lesson.rows.count,
            "column": len(lesson.data.features),
        }
        return 0 <= int(written) - (what == "round") < counts[what]

    def parts(self, keys: Sequence[str]) -> dict[str, ScenePart]:
        return {key: self.part(key) for key in keys}

    def answer(self, keys: Sequence[str]) -> dict[str, ScenePart]:
        """Returns the parts asked for, plus each scene's first page of figures, to save a round trip."""
        parts = self.parts(keys)
        scenes = [part for part in parts.values() if isinstance(part, dict) and "steps" in part]
        return parts | self.parts([f"rows/{scene['rows']}/0" for scene in scenes])

    def first_parts(self, place: Place, followed: int | None) -> dict[str, ScenePart]:
        """Returns all that the first picture needs, so that it waits for one round trip only."""
        parts = self.parts(["manifest", at := f"at/{place.code}"])
        key = parts[at]["scene"]
        parts[key] = self.part(key)
        return parts | self.parts(self.needed_by(parts[key], followed))

    def needed_by(self, scene: ScenePart, followed: int | None = None) -> list[str]:
        pictures = [step["picture"] for step in scene["steps"]]
        rows = {0, *(picture["row"] or 0 if followed is None else followed for picture in pictures)}
        pages = sorted({row // table.ROWS_A_PAGE for row in rows})
        charts = dict.fromkeys(picture["chart"] for picture in pictures)
        return [
            *(f"{name}/{page}" for name in ("cells", f"rows/{scene['rows']}") for page in pages),
            *(f"chart/{name}" for name in charts),
            *(f"line/{name}/{followed}" for name in charts if followed is not None),
        ]
