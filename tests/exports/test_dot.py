"""Trees as Graphviz draws them."""

import struct
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from gbdt_app.lesson.blocks import Box, Diagram
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.diagrams import tree_diagram
from gbdt_app.project.examples import example
from gbdt_app.render import drawing
from gbdt_app.render.palette import colour_of
from tests.samples import lesson_of

COUNTS = [[139, 1], [5, 67, 121], [8], [1, 49_998, 1], [1, 2, 93], list(range(1, 21))]
WIDE_LINE = "a line that is much wider than the bar"


def drawn_leaf(counts, line):
    leaf = Box("leaf", shares=list(enumerate(counts)), lines=[line])
    return ElementTree.fromstring(drawing.svg(Diagram([leaf], "")))


def drawn_width(drawing, colour):
    patch = drawing.find(f".//{{*}}polygon[@fill='{colour_of(colour)}']")
    xs = [0] if patch is None else [float(point.split(",")[0]) for point in patch.get("points").split()]
    return max(xs) - min(xs)


@pytest.mark.parametrize("line", ["r", WIDE_LINE])
@pytest.mark.parametrize("counts", COUNTS)
def test_a_leafs_bar_shows_true_shares(counts, line):
    drawing = drawn_leaf(counts, line)
    widths = [drawn_width(drawing, colour) for colour in range(len(counts))]
    assert sum(widths) > 80
    assert widths == pytest.approx([sum(widths) * count / sum(counts) for count in counts], abs=1)


@pytest.mark.parametrize("counts", COUNTS)
def test_each_count_is_printed_beside_its_colour(counts):
    texts = drawn_leaf(counts, WIDE_LINE).findall(".//{*}text")
    pairs = [(swatch, count) for swatch, count in pairwise(texts) if swatch.text == "■"]
    assert [(swatch.get("fill"), count.text) for swatch, count in pairs] == [
        (colour_of(colour), f"{count:,}") for colour, count in enumerate(counts)
    ]
    assert all(0 < float(count.get("x")) - float(swatch.get("x")) < 20 for swatch, count in pairs)


@pytest.mark.parametrize(("leaves", "is_full_size"), [(2, True), (64, False)])
def test_a_png_has_a_bounded_number_of_pixels(monkeypatch, leaves, is_full_size):
    monkeypatch.setattr(drawing, "MOST_PIXELS", limit := 2_000_000)
    lesson = lesson_of(example("overfit").with_settings(n_estimators=1, max_leaf_nodes=leaves))
    width, height = struct.unpack(
        ">II", drawing.png(tree_diagram(lesson, Place("outputs"), whole=True))[16:24]
    )
    assert width * height < 0.9 * limit if is_full_size else width * height == pytest.approx(limit, rel=0.02)
