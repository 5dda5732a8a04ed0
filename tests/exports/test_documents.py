"""Trees, slides and handouts, as files."""

import gzip
import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pygraphviz
import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.blocks import Diagram
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.locales import Translator
from gbdt_app.project.examples import example
from gbdt_app.render import drawing
from gbdt_app.render.dot import to_dot
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.tables import Table
from tests.frames import frame_of
from tests.samples import ARTICLE, AWKWARD, PROJECTS, awkward, every_place, flat, lesson_of, samples

MORE_AWKWARD = [*AWKWARD, "<b>x</b>", "\\N", "a:b", "&amp;", "</script>", "]]>", "<!--x-->", ' id="x"']


class ParsedPage(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.texts, self.figures = [], [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.figures += [json.loads(value) for name, value in attributes if name == "data-chart"]

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.texts.append(data)


def size(item):
    return 1 + sum(size(child) for _, child in getattr(item, "children", ()))


def position(node):
    return tuple(map(float, node.attr["pos"].split(",")))


def page(name, project):
    return ParsedPage(export(name, ExportRequest(project, Translator())))


@pytest.mark.parametrize("name", samples())
def test_every_tree_is_valid_dot_with_yes_on_the_left(name):
    lesson = lesson_of(name, "zh-Hant", followed=0)
    drawn = [
        each for place in every_place(lesson) for each in flat(section_of(lesson, place).blocks, Diagram)
    ]
    assert len(drawn) >= 3
    for diagram in drawn:
        graph = pygraphviz.AGraph(string=to_dot(diagram))
        if diagram.sideways:  # test_sideways.py checks that yes is up
            assert drawing.svg(diagram).count("data-node") == 2 * len(diagram.sideways.root.ends) - 1
            continue
        assert len(graph) == sum(map(size, diagram.items))
        graph.layout("dot")
        for node in graph:  # numbered yes first
            below = [end for _, end in graph.out_edges(node) if position(end)[1] < position(node)[1]]
            assert sorted(below, key=position) == sorted(below, key=lambda name: int(name[1:]))


@pytest.mark.parametrize("name", MORE_AWKWARD)
def test_names_stay_text_in_a_tree(name):
    diagram = tree_diagram(lesson_of(awkward(name)), Place("outputs"))
    texts = ElementTree.fromstring(drawing.svg_file(diagram)).itertext()
    assert f"{name} = {name}?".split() == next(texts).split()
    assert drawing.png(diagram).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", MORE_AWKWARD)
@pytest.mark.parametrize("kind", ["slides", "solution", "worksheet"])
@pytest.mark.slow
def test_names_stay_text_in_documents(name, kind):
    made, harmless = page(kind, awkward(name)), page(kind, awkward("z" * len(name)))
    assert f"“{name} y”" in "".join(made.texts)
    assert made.tags == harmless.tags
    for figure in made.figures:
        shown = [trace["name"] for trace in figure["data"]]
        assert name in map(unescape, shown) and "<" not in "".join(shown)


@pytest.mark.parametrize("name", samples())
def test_a_handout_holds_the_lessons_own_steps(name):
    lesson = lesson_of(name)
    places = lesson.outline.exported(lesson.outline.brief_rounds())
    texts = "".join(page("solution", PROJECTS[name]).texts)
    assert all(sentence in texts for place in places for sentence in section_of(lesson, place).sentences)


@pytest.mark.parametrize("name", samples())
def test_slides_hold_the_stages_own_scenes(name):
    request = ExportRequest(PROJECTS[name], Translator(), written_rounds="1")
    packed = re.search(rb'"packed": "(.*?)"', export("slides", request))[1]
    parts = json.loads(gzip.decompress(b64decode(packed)))
    scenes = Scenes(
        lesson_of(name, new_row=request.project.new_values(request.lesson.data)), Playlist(), drawing.layout
    )
    for key, _ in parts["manifest"]["order"]:
        assert parts[key] == json.loads(json.dumps(scenes.part(key)))
        assert all(parts[needed] for needed in scenes.needed_by(parts[key]))


def test_the_largest_default_deck_of_the_gallery_is_under_8_mb():
    project = example("penguins").with_settings(max_leaf_nodes=32)
    assert len(export("slides", ExportRequest(project, Translator("zh-Hant")))) < 8_000_000


def test_long_names_do_not_swell_a_document():
    project = example("penguins").with_settings(max_leaf_nodes=2, n_estimators=1)
    long_names = Table.of(frame_of(project.table).assign(species=frame_of(project.table)["species"] * 2000))
    plain, long = (
        export("solution", ExportRequest(each, Translator()))
        for each in (project, replace(project, table=long_names))
    )
    assert len(long) < 1.1 * len(plain)


def test_a_seed_gives_each_student_their_own_sheet():
    sheets = [
        export("worksheet", ExportRequest(ARTICLE, Translator(), seed=seed)).decode().split("</h1>", 1)[1]
        for seed in (1, 1, *range(2, 31))
    ]
    questions = [sheet.split('class="answer-key"')[0] for sheet in sheets]
    assert questions[0] == questions[1] and len(set(questions)) == 30
    assert not any("lab-formula" in sheet for sheet in questions)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fonts", "missing"),
    [("", b"any any"), ("<dir>/usr/share/fonts/truetype/liberation</dir>", b"None chinese")],
)
def test_a_missing_font_is_noticed(tmp_path, fonts, missing):
    if fonts and not Path(re.sub("<.*?>", "", fonts)).is_dir():
        pytest.skip("needs fonts-liberation")
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir>{fonts}</fontconfig>")
    code = (
        "from gbdt_app.lesson.blocks import Diagram; from gbdt_app.render.drawing import missing_font;"
        "print(*(missing_font(Diagram([text], '')) for text in ('leaf', '葉')))"
    )
    only_these = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    done = subprocess.run([sys.executable, "-c", code], env=only_these, capture_output=True, check=True)
    assert done.stdout.strip() == missing
