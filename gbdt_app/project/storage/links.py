"""A project as a link's query parameters."""

import base64
import re
import zlib
from collections.abc import Mapping
from typing import Any

from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.project.storage.parsing import parse
from gbdt_app.project.storage.schema import LINK_DICTIONARY, VERSION
from gbdt_app.project.storage.writing import as_json, changed_settings, choices_of, columns_of
from gbdt_engine import InputError

MAX_LINK_CHARS = 8000
MAX_UNPACKED_LINK_BYTES = 2**18

# The version comes last: chat programs cut a final - or _ off a link, but never a digit.
_PACKED = re.compile(r"(?P<body>[\w-]+)\.(?P<version>[1-9]\d{0,3})", re.ASCII)
_RAW_DEFLATE = -zlib.MAX_WBITS
_CHECKSUM_BYTES = 4
_LEAST_BYTES_A_CELL = len("0,")


def to_query(project: Project) -> dict[str, str] | None:
    """None when no link can carry the project."""
    if project.table.frame.size * _LEAST_BYTES_A_CELL > MAX_UNPACKED_LINK_BYTES:
        return None
    if name := next((name for name in EXAMPLES if example(name) == project), None):
        return {"example": name}
    try:
        document = as_json(_shortest_document(project))
    except InputError:
        return None
    if len(document) > MAX_UNPACKED_LINK_BYTES:
        return None
    packed = _pack(document)
    return {"p": packed} if len(packed) <= MAX_LINK_CHARS else None


def from_query(params: Mapping[str, str]) -> Project | None:
    """None when the link carries no project."""
    if "p" in params:
        from gbdt_app.project.storage.reading import project_from  # pydantic is slow to import

        return project_from(parse(_unpack(params["p"])))
    return example(params["example"]) if "example" in params else None


def _shortest_document(project: Project) -> dict[str, Any]:
    choices = choices_of(project)
    choices["settings"] = changed_settings(project.settings)
    gallery_name = next((name for name in EXAMPLES if example(name).table == project.table), None)
    filled = {key: part for key, part in choices.items() if part not in ([], {})}
    return filled | {"table": gallery_name or columns_of(project.table)}


def _pack(document: bytes) -> str:
    compressor = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=_RAW_DEFLATE, zdict=LINK_DICTIONARY)
    return f"{_sealed(compressor.compress(document) + compressor.flush())}.{VERSION}"


def _sealed(deflated: bytes) -> str:
    checksum = zlib.crc32(deflated).to_bytes(_CHECKSUM_BYTES, "big")
    return base64.urlsafe_b64encode(checksum + deflated).decode().rstrip("=")


def _unpack(packed: str) -> bytes:
    if len(packed) > MAX_LINK_CHARS:
        raise InputError("link_too_large")
    if not (parts := _PACKED.fullmatch(packed)):
        raise InputError("link_damaged")
    if int(parts["version"]) > VERSION:
        raise InputError("project_newer")
    decompressor = zlib.decompressobj(_RAW_DEFLATE, zdict=LINK_DICTIONARY)
    try:
        deflated = base64.urlsafe_b64decode(parts["body"] + "==")[_CHECKSUM_BYTES:]
        document = decompressor.decompress(deflated, MAX_UNPACKED_LINK_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError("link_damaged") from None
    if _sealed(deflated) != parts["body"]:
        raise InputError("link_damaged")
    if len(document) > MAX_UNPACKED_LINK_BYTES:
        raise InputError("link_too_large")
    return document
