"""Parses untrusted bytes as JSON, in bounded memory."""

import json
from typing import Any, NoReturn

import numpy as np

from gbdt_app.tables import limits
from gbdt_engine import InputError

# A column is three lists or objects and a forced split is one, so this leaves room for any real project.
_MOST_CONTAINERS = 20_000
_MOST_COMMAS = 2 * limits.MAX_CELLS + 10 * _MOST_CONTAINERS
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'",[{'))


def parse(data: bytes) -> Any:
    _check_structure(data)
    try:
        return json.loads(data.decode("utf-8-sig"), parse_constant=_refuse, object_pairs_hook=_object)
    except (ValueError, RecursionError):
        raise InputError("project_damaged") from None


def _check_structure(data: bytes) -> None:
    """Counts the values before parsing, since three bytes such as `[],` take over sixty once parsed."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _ALL_BUT_STRUCTURE), dtype=np.uint8)
    del unescaped
    outside_text = marks[np.logical_xor.accumulate(marks == ord('"')) == 0].tobytes()
    if outside_text.count(b"[") + outside_text.count(b"{") > _MOST_CONTAINERS:
        raise InputError("project_damaged")
    if outside_text.count(b",") > _MOST_COMMAS:
        raise InputError("too_many_cells", limit=limits.MAX_CELLS)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("repeated key")
    return members
