"""A view of the Playground as JSON, compressed: its pictures are mostly runs of one shade."""

import json
import re
import zlib
from base64 import b64encode
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from gbdt_app.lesson.playground.plane import Axis
from gbdt_app.lesson.playground.rivals import Rivals, rivals_view
from gbdt_app.lesson.playground.rounds import Rounds, rounds_view
from gbdt_app.lesson.playground.shades import LEVELS
from gbdt_app.render.palette import colour_of, shape_of


def packed_rounds(*arguments: Any) -> str:
    return packed(rounds_view(*arguments))


def packed_rivals(*arguments: Any) -> str:
    return packed(rivals_view(*arguments))


def packed(view: Rounds | Rivals) -> str:
    palette = [{"colour": colour_of(each), "shape": shape_of(each)} for each in view.colours]
    scene = _plain(view) | {"colours": palette, "levels": LEVELS}
    text = json.dumps(scene, separators=(",", ":"), allow_nan=False)
    return b64encode(zlib.compress(text.encode(), 4)).decode()


def _plain(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return part.tolist()
    if isinstance(part, Axis):
        return vars(part) | {"ticks": [(float(part.place(np.array(at))), text) for at, text in part.ticks]}
    if is_dataclass(part) or hasattr(part, "_asdict"):
        fields = vars(part) if is_dataclass(part) else part._asdict()
        return {re.sub("_(.)", lambda at: at[1].upper(), name): _plain(each) for name, each in fields.items()}
    return [*map(_plain, part)] if isinstance(part, list | tuple) else part
