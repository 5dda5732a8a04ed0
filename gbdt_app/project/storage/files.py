"""Writes a project as a JSON file, and reads it back."""

import codecs
import re

from gbdt_app.project import Project
from gbdt_app.project.storage.parsing import parse
from gbdt_app.project.storage.schema import FORMAT, VERSION
from gbdt_app.project.storage.writing import as_json, choices_of, table_of
from gbdt_app.tables.size import MEGABYTE
from gbdt_engine import InputError

# Above the limit for a table's file: a compressed workbook or a one-byte encoding grows as JSON.
MAX_PROJECT_BYTES = 200 * MEGABYTE

_HEAD_BYTES = 4096
_OBJECT_START = re.compile(rb'\s*\{\s*("\w*("\s*(:|$)|$)|\}?\s*$)')
_SIGNATURE = re.compile(rb'"format"\s*:\s*"%b"' % FORMAT.encode())


def to_file(project: Project) -> bytes:
    """Raises InputError sooner than write a file that would not open."""
    choices, table = choices_of(project), table_of(project.table)
    written = table.pop("table")
    head = as_json({"format": FORMAT, "version": VERSION, **choices, **table}, indent=2)
    columns = b",\n    ".join(map(as_json, written))  # a line each
    data = b'%b,\n  "table": [\n    %b\n  ]\n}\n' % (head.removesuffix(b"\n}"), columns)
    _check_bytes(data)
    return data


def from_file(data: bytes) -> Project:
    from gbdt_app.project.storage.reading import project_from  # pydantic is slow to import

    _check_bytes(data)
    document = parse(data)
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise InputError("project_other_json")
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise InputError("project_bad_part", place="version")
    if version > VERSION:
        raise InputError("project_newer")
    return project_from(document)


def looks_like_project(data: bytes) -> bool:
    """Returns True for a damaged project too, which would otherwise be read as a nonsensical table."""
    marks = codecs.BOM_UTF8 + codecs.BOM_UTF16
    head = data[:_HEAD_BYTES].lstrip(marks).replace(b"\0", b"")  # an editor may have saved it as UTF-16
    return bool(_OBJECT_START.match(head) or _SIGNATURE.search(head))


def _check_bytes(data: bytes) -> None:
    if len(data) > MAX_PROJECT_BYTES:
        raise InputError("project_too_large", limit=MAX_PROJECT_BYTES // MEGABYTE)
