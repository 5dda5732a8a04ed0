"""Trees, slides and handouts, as files."""

import json
from html import unescape
from html.parser import HTMLParser
from xml.etree import ElementTree

import pygraphviz
import pytest

from gbdt_app.exports import ExportOptions, documents, export
from gbdt_app.lesson.blocks import Diagram
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps import build_step
from gbdt_app.lesson.tree_steps import tree_diagram
from gbdt_app.locales import Translator
from gbdt_app.project.examples import example
from gbdt_app.render import pictures
from gbdt_app.render.dot import to_dot
from tests.samples import ARTICLE, AWKWARD, PROJECTS, awkward, every_place, flat, lesson_of

MORE_AWKWARD = [*AWKWARD, "<b>x</b>", "\\N", "a:b", "&amp;", "</script>", "]]>", "<!--x-->", ' id="x"']


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.texts, self.figures = [], [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.figures += [json.loads(value) for name, value in attributes if name == "data-figure"]

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.texts.append(data)


def size(item):
    return 1 + sum(size(child) for _, child in getattr(item, "children", ()))


def position(node):
    return tuple(map(float, node.attr["pos"].split(",")))


def page(name, project, **options):
    return Page(export(name, project, None, Translator(), ExportOptions(**options)))


@pytest.mark.parametrize("name", PROJECTS)
def test_every_tree_is_valid_dot_with_yes_on_the_left(name):
    lesson = lesson_of(name, "zh-Hant", followed=0)
    drawn = [
        each for place in every_place(lesson) for each in flat(build_step(lesson, place).blocks, Diagram)
    ]
    assert len(drawn) >= 3
    for diagram in drawn:
        graph = pygraphviz.AGraph(string=to_dot(diagram))
        assert len(graph) == sum(map(size, diagram.items))
        graph.layout("dot")
        for node in graph:  # numbered yes first
            below = [end for _, end in graph.out_edges(node) if position(end)[1] < position(node)[1]]
            assert sorted(below, key=position) == sorted(below, key=lambda name: int(name[1:]))


@pytest.mark.parametrize("name", MORE_AWKWARD)
def test_names_stay_text_in_a_tree(name):
    diagram = tree_diagram(lesson_of(awkward(name)), Place("outputs"))
    texts = ElementTree.fromstring(pictures.svg_file(diagram)).itertext()
    assert f"{name} = {name}?".split() == next(texts).split()
    assert pictures.png(diagram).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", MORE_AWKWARD)
@pytest.mark.parametrize(
    ("kind", "options"), [("slides", {}), ("handout", {}), ("handout", {"worksheet": True})]
)
def test_names_stay_text_in_documents(name, kind, options):
    made, harmless = page(kind, awkward(name), **options), page(kind, awkward("z" * len(name)), **options)
    assert f"“{name} y”" in "".join(made.texts)
    assert made.tags == harmless.tags
    for figure in made.figures:
        shown = [trace["name"] for trace in figure["data"]]
        assert name in map(unescape, shown) and "<" not in "".join(shown)


@pytest.mark.parametrize("name", PROJECTS)
def test_slides_and_handouts_hold_the_walkthroughs_own_steps(name):
    lesson = lesson_of(name)
    places = lesson.outline.exported(lesson.outline.default_rounds())
    for kind in ("slides", "handout"):
        texts = "".join(page(kind, PROJECTS[name]).texts)
        assert all(sentence in texts for place in places for sentence in build_step(lesson, place).sentences)


def test_the_largest_default_deck_of_the_gallery_is_under_8_mb():
    project = example("penguins").with_settings(max_leaf_nodes=32)
    assert len(export("slides", project, None, Translator("zh-Hant"), ExportOptions())) < 8_000_000


def test_a_seed_gives_each_student_their_own_sheet():
    lesson = lesson_of("article")
    sheets = [
        documents.worksheet(lesson, [1, 2], seed).split("</h1>", 1)[1] for seed in (1, 1, *range(2, 31))
    ]
    questions = [sheet.split('class="answer-key"')[0] for sheet in sheets]
    assert questions[0] == questions[1] and len(set(questions)) == 30
    assert not any("lab-formula" in sheet for sheet in questions)


def test_a_missing_chinese_font_is_noticed_only_for_chinese(monkeypatch):
    monkeypatch.setattr(pictures, "_has_chinese_font", lambda: False)
    english, chinese = (
        tree_diagram(lesson_of(ARTICLE, each), Place("outputs")) for each in ("en", "zh-Hans")
    )
    assert pictures.lacks_chinese_font(chinese) and not pictures.lacks_chinese_font(english)
