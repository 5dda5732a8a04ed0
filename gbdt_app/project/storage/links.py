"""Writes a project as a link's query parameters, and reads it back."""

import base64
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gbdt_app.project import Project
from gbdt_app.project.examples import example, example_with
from gbdt_app.project.storage.parsing import parse
from gbdt_app.project.storage.schema import LINK_DICTIONARY, SITE_TABLE, VERSION
from gbdt_app.project.storage.writing import as_json, changed_settings, choices_of, columns_of, table_of
from gbdt_app.tables.table import Table
from gbdt_engine import InputError

MAX_LINK_CHARS = 8000
MAX_UNPACKED_LINK_BYTES = 2**18

# The version comes last: chat programs cut a final - or _ off a link, but never a digit.
_PACKED = re.compile(r"(?P<body>[\w-]+)\.(?P<version>[1-9]\d{0,3})", re.ASCII)
_RAW_DEFLATE = -zlib.MAX_WBITS
_CHECKSUM_BYTES = 4
_LEAST_BYTES_A_CELL = len("0,")


def to_query(project: Project, room: int = MAX_LINK_CHARS) -> dict[str, str] | None:
    """Packs only the target and the columns in use. Returns None if that takes over `room` characters."""
    if not example_with(project.table):  # a gallery's table is public, and goes by its name alone
        project = in_use(project)
    if project.table.cell_count * _LEAST_BYTES_A_CELL > MAX_UNPACKED_LINK_BYTES:
        return None
    # The cells as typed go along if they fit; the model is the same without them.
    for with_typing in (True, False):
        table = table_of(project.table, with_typing)
        # A gallery's table goes by its name, unless the name would lose how its cells were typed.
        gallery_name = example_with(project.table) if table["table"] == columns_of(project.table) else None
        if gallery_name and example(gallery_name) == project:
            return {"example": gallery_name}
        try:
            document = as_json(
                _shortest_choices(project) | ({"table": gallery_name} if gallery_name else table)
            )
        except InputError:
            return None
        if len(document) <= MAX_UNPACKED_LINK_BYTES and len(packed := _pack(document)) <= room:
            return {"p": packed}
    return None


def to_site_query(project: Project) -> dict[str, str]:
    """Packs a project whose table is a static site's own. The site has that table, so the link names it."""
    return {"p": _pack(as_json(_shortest_choices(project) | {"table": SITE_TABLE}))}


def from_query(params: Mapping[str, str], site_table: Table | None = None) -> Project | None:
    """Returns None when the link carries no project."""
    if "p" in params:
        from gbdt_app.project.storage.reading import project_from  # pydantic is slow to import

        return project_from(parse(_unpack(params["p"])), site_table)
    return example(params["example"]) if "example" in params else None


def in_use(project: Project) -> Project:
    """Drops every trace of the left-out columns, even from forced splits and the new row."""
    table = project.table
    names = [name for name in table.names if name == project.target or name not in project.left_out]
    known = [column for name, column in table.known.items() if name in names]
    return replace(
        project,
        table=Table({name: table.values[name] for name in names}, known, table.given_spelling),
        left_out=(),
        forced=tuple(split for split in project.forced if split.column in names),
        new_row=tuple((name, cell) for name, cell in project.new_row if name in names),
    )


def _shortest_choices(project: Project) -> dict[str, Any]:
    choices = choices_of(project) | {"settings": changed_settings(project.settings)}
    return {key: part for key, part in choices.items() if part not in ([], {})}


def _pack(document: bytes) -> str:
    compressor = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=_RAW_DEFLATE, zdict=LINK_DICTIONARY)
    return f"{_encode_with_checksum(compressor.compress(document) + compressor.flush())}.{VERSION}"


def _encode_with_checksum(deflated: bytes) -> str:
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
    if _encode_with_checksum(deflated) != parts["body"]:
        raise InputError("link_damaged")
    if len(document) > MAX_UNPACKED_LINK_BYTES:
        raise InputError("link_too_large")
    return document
