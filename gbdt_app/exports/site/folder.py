"""Unpacks a site into a folder that may hold an earlier export, and files of the user's own."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gbdt_engine import InputError

LISTING = "gbdt-lab-files.json"


def listing(files: Mapping[str, bytes]) -> bytes:
    """Records what an export wrote, so that the next one can tell those files from the user's."""
    return json.dumps({name: _digest(content) for name, content in files.items()}, indent=1).encode()


def unpack(site: bytes, folder: Path) -> None:
    """Replaces or deletes only files that an earlier export wrote, and that nobody has changed since."""
    with zipfile.ZipFile(io.BytesIO(site)) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}
    earlier = _written_earlier(folder)
    for name, content in files.items():
        path = folder / name
        if (
            name not in earlier
            and path.exists()
            and not (path.is_file() and _digest(path.read_bytes()) == _digest(content))
        ):
            raise InputError("site_would_overwrite", path=str(path))
    folder.mkdir(parents=True, exist_ok=True)
    # All is written aside first, and the page is moved in after its parts, so a full disk breaks no site.
    with TemporaryDirectory(dir=folder, prefix=".") as aside:
        for at, content in enumerate(files.values()):
            Path(aside, str(at)).write_bytes(content)
        for at, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(aside, str(at)).replace(folder / name)
    for name in earlier - files.keys():
        (folder / name).unlink()


def _written_earlier(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, AttributeError):  # there is no listing, or it is not ours
        return {LISTING} | {
            name
            for name, digest in json.loads((folder / LISTING).read_bytes()).items()
            if (path := folder / name).resolve().is_relative_to(folder.resolve())
            and path.is_file()
            and _digest(path.read_bytes()) == digest
        }
    return set()


def _digest(content: bytes) -> str:
    """Git may change a text file's line ends, which does not make it the user's."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
