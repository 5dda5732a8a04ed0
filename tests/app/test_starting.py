import re
import shutil
import subprocess
from pathlib import Path

import pytest
import streamlit

ROOT = Path(__file__).parents[2]
OLD_PYTHON = '#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.18 || exit 1\n'


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_names_an_old_python_and_replaces_what_one_left_behind(tmp_path):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name, script in (
        (".venv/bin/python", OLD_PYTHON),
        (".venv/bin/pip", ""),
        ("new", '#!/bin/sh\necho ran "$@"'),
    ):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    def make(python):
        command = ["make", "-f", ROOT / "Makefile", ".venv/bin/pip", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    refused = make(".venv/bin/python")
    assert (
        refused.returncode and "needs Python 3.11 or later" in refused.stderr and "3.9.18" in refused.stderr
    )
    assert "ran -m venv --clear .venv" in make("./new").stdout


def test_streamlit_still_has_every_name_that_the_styles_and_scripts_hook_on():
    ours = [
        file.read_text("utf-8") for ending in ("css", "js") for file in ROOT.glob(f"gbdt_app/**/*.{ending}")
    ]
    hooks = r"""(?:[\s"'(,>]\.|data-testid="?)(st[A-Z]\w+|InputInstructions)|(data-test-[\w-]+)"""
    names = {name for text in ours for found in re.findall(hooks, text) for name in found if name}
    theirs = "".join(
        file.read_text("utf-8") for file in Path(streamlit.__file__).parent.glob("static/**/*.js")
    )
    assert len(names) > 20 and [name for name in names if name not in theirs] == []
