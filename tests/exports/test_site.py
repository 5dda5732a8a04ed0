"""Writing a site: its parts, its folder, and what happens when a download fails."""

import io
import json
import os
import re
import zipfile

import pytest

from gbdt_app.exports.site import folder, runtime
from gbdt_app.hosts.cli import main
from gbdt_app.locales import catalogue
from gbdt_app.project import storage
from gbdt_app.render import web_files
from gbdt_engine import InputError
from tests.samples import ARTICLE
from tests.site_parts import NEEDS_PARTS

FIRST = {"parts/a.bin": b"a", "parts/b.bin": b"b", "index.html": b"one\n"}
SECOND = {"parts/a.bin": b"a", "parts/c.bin": b"c", "index.html": b"two\n"}


def unpack(files, into):
    folder.unpack(runtime.archive(files | {folder.LISTING: folder.listing(files)}), into)


def contents(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != folder.LISTING)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def export_site(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    (tmp_path / "lesson.json").write_bytes(storage.to_file(ARTICLE))
    return lambda name: main(
        ["export", str(tmp_path / "lesson.json"), "--format", "site", "-o", str(tmp_path / name)]
    )


def test_a_new_export_removes_its_old_files_and_none_of_the_users(tmp_path):
    unpack(FIRST, tmp_path)
    own = {"CNAME": b"example.org", "parts/notes.bin": b"mine"}
    for name, content in (own | {"index.html": b"one\r\n"}).items():  # as Git checks it out on Windows
        (tmp_path / name).write_bytes(content)
    unpack(SECOND, tmp_path)
    assert contents(tmp_path) == SECOND | own
    (tmp_path / "parts/c.bin").write_bytes(b"changed")
    unpack(FIRST, tmp_path)
    assert contents(tmp_path) == FIRST | own | {"parts/c.bin": b"changed"}


@pytest.mark.parametrize("was_exported", [False, True])
def test_the_users_own_page_is_never_overwritten(tmp_path, was_exported):
    if was_exported:
        unpack(FIRST, tmp_path)
    (tmp_path / "index.html").write_bytes(b"my page")
    before = contents(tmp_path)
    with pytest.raises(InputError) as refusal:
        unpack(SECOND, tmp_path)
    assert (refusal.value.code, contents(tmp_path)) == ("site_would_overwrite", before)


def test_a_listing_cannot_have_a_file_outside_the_folder_deleted(tmp_path):
    (site := tmp_path / "site").mkdir()
    (tmp_path / "thesis").write_bytes(b"mine")
    (site / folder.LISTING).write_bytes(folder.listing({"../thesis": b"mine"}))
    unpack(FIRST, site)
    assert (tmp_path / "thesis").exists() and contents(site) == FIRST


@pytest.mark.skipif(os.name == "nt", reason="needs a shell, for the stand-in for npm")
@pytest.mark.parametrize(("npm", "said"), [(None, "Install Node.js"), ("echo token >&2; exit 1", "npm pack")])
def test_a_failed_download_says_why_and_writes_nothing(tmp_path, monkeypatch, capfd, export_site, npm, said):
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}")
        (tmp_path / "npm").chmod(0o755)
    assert export_site("site") == 2
    assert said in (error := capfd.readouterr().err) and "token" not in error
    assert not (tmp_path / "site").exists() and [*tmp_path.glob("cache/*")] == []


class TestWithParts:
    pytestmark = NEEDS_PARTS

    def test_a_folder_and_a_zip_are_the_same_small_site_with_its_licences(
        self, tmp_path, monkeypatch, export_site
    ):
        assert export_site("site") == 0
        monkeypatch.setenv("PATH", "")  # the second export needs no npm
        assert export_site("site.zip") == 0
        files, zipped = (
            contents(tmp_path / "site"),
            zipfile.ZipFile(io.BytesIO((tmp_path / "site.zip").read_bytes())),
        )
        assert files == {name: zipped.read(name) for name in zipped.namelist() if name != folder.LISTING}
        assert sum(map(len, files.values())) < 16e6
        licensed = {name.split("/")[1].partition("-")[0] for name in files if name.startswith("licences/")}
        assert licensed >= {
            "pyodide",
            "python",
            "graphviz",
            "plotly.js",
            "gbdt",
            *(name.replace("-", "_") for name in runtime.WHEELS),
        }

        site = json.loads(re.search(r"const site = (.*);\n", files["index.html"].decode())[1])
        named = set(re.findall(r'say\("([\w.]+)"\)', "".join(web_files.sources("site").values())))
        assert len(named) > 15 and named <= site["words"]["zh-Hant"].keys()
        assert site["words"]["zh-Hant"]["off"] == catalogue("zh-Hant")["site.off"]
