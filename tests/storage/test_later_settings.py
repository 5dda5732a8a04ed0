"""A setting added after version 1 needs no change to storage, and changes no file that does not use it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gbdt_app.project.storage import to_file, to_query
from tests.samples import PROJECTS

ROOT = Path(__file__).parents[2]
PROJECT = PROJECTS["exact"]
IN_A_LATER_RELEASE = """
import json, sys
from gbdt_app.project.storage import from_file, from_query, to_file, to_query
opened = from_file(sys.stdin.buffer.read())
changed = opened.with_settings(shrink=0.5)
print(json.dumps({
    "shrink": [opened.settings.shrink, from_query(to_query(opened)).settings.shrink],
    "unused": [to_file(opened).decode(), to_query(opened)],
    "used": json.loads(to_file(changed))["settings"],
    "comes_back": from_file(to_file(changed)) == changed == from_query(to_query(changed)),
}))
"""


@pytest.mark.slow
def test_one_more_field_in_settings(tmp_path):
    for package in ("gbdt_engine", "gbdt_app"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source, before = tmp_path / "gbdt_engine/_settings.py", "\n    def __post_init__"
    source.write_text(
        source.read_text("utf-8").replace(before, f"    shrink: float = 0.9\n{before}"), "utf-8"
    )
    command = [sys.executable, "-c", IN_A_LATER_RELEASE]
    done = subprocess.run(command, input=to_file(PROJECT), cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout) == {
        "shrink": [0.9, 0.9],
        "unused": [to_file(PROJECT).decode(), to_query(PROJECT)],
        "used": json.loads(to_file(PROJECT))["settings"] | {"shrink": 0.5},
        "comes_back": True,
    }
