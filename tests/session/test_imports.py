"""The core must run in a browser, where these libraries do not exist."""

import subprocess
import sys

import pytest

ABSENT = ("pandas", "pygraphviz", "graphviz", "plotly", "multiprocessing", "streamlit", "jinja2")
TABLE_TO_SCENES = r"""
import re
from gbdt_app.session import Host, Session, apply
from gbdt_app.session.stage import Stage, current_lesson
from gbdt_engine._inspect import METHODS

def graphviz(dot):
    nodes = re.findall(r"\b\w*_\w*", dot)
    return "graph 1 1 1" + "".join(f"\nnode {name} 0 0 1 1" for name in nodes)

session = Session(host=Host(graphviz=graphviz))
apply(session, {"do": "open_file", "name": "t.csv", "content": b"day,x,y\n2024-01-01,1,a\n2024-02-01,2,b\n"})
for method in METHODS:
    apply(session, {"do": "set", "name": "method", "value": method})
    stage = Stage(session, current_lesson(session))
    parts = stage.answer({"model": stage.answer({})["model"], "keys": ["end", "new/1/0"]})["parts"]
    assert parts["end"]["steps"] and parts["new/1/0"]["tree"]["nodes"]
print(session.project.target, session.project.settings.method == method, session.messages)
"""


def run_without(libraries, code, *arguments, folder=None):
    """None in `sys.modules` makes an import fail."""
    command = [sys.executable, "-c", f"import sys; sys.modules.update(dict.fromkeys({libraries}))\n{code}"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_table_becomes_scenes_without_them():
    assert run_without(ABSENT, TABLE_TO_SCENES) == "y True []\n"


@pytest.mark.parametrize("command", ["fit t.csv", "export t.csv --format slides -o out.html"])
def test_the_command_line_needs_no_pandas(command, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2,b\n3,b\n")
    code = "from gbdt_app.hosts.cli import main; sys.exit(main())"
    said = run_without(["pandas"], code, *command.split(), "--n-estimators", "2", folder=tmp_path)
    assert "x ≤ 1.5?" in said or "<html" in (tmp_path / "out.html").read_text("utf-8")
