"""Packs a project for browser storage. The table goes apart, so that a change of settings sends no table."""

import base64
import hashlib
import zlib
from typing import Any, NamedTuple

from gbdt_app.project import Project
from gbdt_app.project.storage.parsing import parse
from gbdt_app.project.storage.writing import as_json, table_of
from gbdt_app.tables import Table
from gbdt_engine import InputError

MAX_KEPT_CELLS = 500_000
MAX_KEPT_CHARS = 16 * 2**20  # of all tables together, since a page that opens sends them to the server
_MOST_UNPACKED_BYTES = 32 * 2**20


class Blob(NamedTuple):
    """A long text for browser storage. Its hash lets the server send it only to a tab that lacks it."""

    text: str
    hash: str

    @classmethod
    def of(cls, text: str) -> "Blob":
        return cls(text, hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16])


def pack_table(table: Table) -> str | None:
    """Returns the table as compressed text, or None if it is too large for browser storage."""
    if table.cell_count > MAX_KEPT_CELLS or len(document := as_json(table_of(table))) > _MOST_UNPACKED_BYTES:
        return None
    packed = base64.b64encode(zlib.compress(document, 3)).decode()
    return packed if len(packed) <= MAX_KEPT_CHARS else None


def unpack(choices: dict[str, Any], packed: str | None) -> Project:
    """Rebuilds a stored project. With no packed table, the choices name a gallery example's table."""
    from gbdt_app.project.storage.reading import project_from  # pydantic is slow to import

    if packed is None:
        return project_from(choices)
    try:
        table = parse(zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_UNPACKED_BYTES))
        return project_from(choices | table)
    except (ValueError, TypeError, zlib.error):
        raise InputError("project_damaged") from None
