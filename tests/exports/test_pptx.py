"""PowerPoint decks, read back from the file."""

import re
from functools import cache
from io import BytesIO
from itertools import combinations
from zipfile import ZipFile

import pytest
from pptx import Presentation
from pptx.util import Pt

from gbdt_app.exports import pptx
from gbdt_app.exports.pptx.prose import runs_of
from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.blocks import Exp, Fraction
from gbdt_app.lesson.maths.printing import as_text
from gbdt_app.lesson.steps.extras import every_extra
from gbdt_app.locales import Translator
from gbdt_app.render.measure import em_width
from tests.samples import ARTICLE, PROJECTS, awkward, lesson_of

WIDE = [("pruned", "zh-Hans"), ("forest", "en"), ("messy", "zh-Hant"), ("three-classes-xgboost", "en")]


def written(project, language="en", **options):
    return pptx.write(ExportRequest(project, Translator(language), **options))


@cache
def sample(name, language="en"):
    return written(PROJECTS[name], language, written_rounds="1", extras=tuple(every_extra()))


def slides_of(content):
    return list(Presentation(BytesIO(content)).slides)


def slide_named(title):
    return next(slide for slide in slides_of(sample("article")) if slide.shapes.title.text.startswith(title))


def plain(text):
    return re.sub("[■●◆▲]\xa0", "", text).replace("\xa0", " ")


def is_connector(shape):
    return shape.element.tag.endswith("cxnSp")


def assert_fits(slide):
    boxes = [shape for shape in slide.shapes if not is_connector(shape)]
    edges = [(box.left, box.top, box.left + box.width, box.top + box.height) for box in boxes]
    assert all(min(each) >= 0 and each[2] <= Pt(960) and each[3] <= Pt(540) for each in edges)
    for a, b in combinations(edges, 2):
        assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) < Pt(1)
    for box in boxes:
        if box.has_text_frame and not box.is_placeholder:
            lines = [(line, line.runs[0].font.size) for line in box.text_frame.paragraphs if line.runs]
            wraps = [-(-em_width(line.text.strip()) * size // box.width) * size for line, size in lines]
            assert 1.2 * sum(wraps) <= box.height


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("article", "en"),
        ("li-hang-adaboost", "zh-Hant"),
        *(pytest.param(*each, marks=pytest.mark.slow) for each in WIDE),
    ],
)
def test_every_slide_fits_and_takes_its_look_from_the_theme(name, language):
    for slide in slides_of(content := sample(name, language)):
        assert slide.shapes.title.text and slide.notes_slide.notes_text_frame.text
        assert_fits(slide)
    files = ZipFile(BytesIO(content))
    drawn = "".join(
        files.read(n).decode() for n in files.namelist() if re.match(r"ppt/(slides|charts)/\w+.xml", n)
    )
    assert min(map(int, re.findall(r' sz="(\d+)"', drawn))) >= 1400
    assert "schemeClr" in drawn and not re.search("srgbClr|typeface|<p:pic", drawn)
    assert b'<a:accent1><a:srgbClr val="7C5CE6"/>' in files.read("ppt/theme/theme1.xml")


def test_one_slide_a_step_with_its_narration_in_the_notes():
    lesson, (_, *slides) = lesson_of("article"), slides_of(written(ARTICLE, written_rounds="2"))
    steps = [lesson.step(place) for place in lesson.outline.exported([2])]
    assert [slide.shapes.title.text for slide in slides] == [step.title for step in steps]
    for slide, step in zip(slides[:-1], steps, strict=False):
        assert all(as_text(each) in slide.notes_slide.notes_text_frame.text for each in step.sentences)


def test_connectors_join_each_question_to_its_answers():
    shapes = slide_named("Turn each leaf").shapes
    by_id, joined = {str(shape.shape_id): shape for shape in shapes}, []
    for line in filter(is_connector, shapes):
        above, below = (by_id[id] for id in line.element.xpath(".//a:stCxn/@id | .//a:endCxn/@id"))
        assert (line.begin_y, line.end_y) == pytest.approx((above.top + above.height, below.top), abs=2)
        joined.append((above.text, below.text.split("\n")[-1]))
    assert joined == [
        ("Favorite color = Red?", "γ = −3.3"),
        ("Favorite color = Red?", "Age ≤ 38?"),
        ("Age ≤ 38?", "γ = 1.4"),
        ("Age ≤ 38?", "γ = −1.0"),
    ]


def test_the_table_the_chart_and_the_working_hold_the_articles_figures():
    shapes = slide_named("Take a small step").shapes
    (table,), (chart,) = [s.table for s in shapes if s.has_table], [s.chart for s in shapes if s.has_chart]
    assert [plain(cell.text) for cell in table.rows[2].cells][-4:] == ["Yes", "−0.1", "0.5", "0.5"]
    assert [y for y in list(chart.series)[-1].values if y is not None] == [0.9, 0.5, 0.9, 0.9]
    assert any("F = 0.7 + 0.8 × (−1.0) = −0.1" in plain(s.text) for s in shapes if s.has_text_frame)


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([Fraction(("−0.7",), ("0.7×(1−0.7)",)), " ≈ 3"], "−0.7 / (0.7×(1−0.7)) ≈ 3"),
        (["ln ", Fraction(("4",), ("2",))], "ln (4 / 2)"),
        (["p = ", Fraction(("1",), ("1 + ", Exp(("−2 × 3",))))], "p = 1 / (1 + e^(−2 × 3))"),
    ],
)
def test_a_fraction_on_one_line_keeps_its_meaning(parts, text):
    assert "".join(run.text for run in runs_of(parts)) == text


@pytest.mark.parametrize(
    "name", ["=1+1 <b>&{x}%s\x01", pytest.param("很長 name " * 90, marks=pytest.mark.slow, id="long")]
)
def test_names_stay_text(name):
    content = written(awkward(name), written_rounds="1", extras=("why_split", "why_log_odds", "why_column"))
    slides, files = slides_of(content), ZipFile(BytesIO(content))
    assert (name[:12] if len(name) < 100 else name[-12:]) in slides[0].shapes.title.text
    for slide in slides:
        assert_fits(slide)
    books = [ZipFile(BytesIO(files.read(n))) for n in files.namelist() if n.endswith(".xlsx")]
    assert any(name[:4].encode() in book.read("xl/sharedStrings.xml") for book in books)
    assert not any(b"<f>" in book.read("xl/worksheets/sheet1.xml") for book in books)


@pytest.mark.slow
def test_a_slide_says_what_it_leaves_out():
    shapes = [shape for slide in slides_of(sample("messy", "zh-Hant")) for shape in slide.shapes]
    texts = "".join(shape.text for shape in shapes if shape.has_text_frame)
    assert Translator("zh-Hant")("deck.folded") in texts and "從 80 筆資料中均勻取出" in texts
