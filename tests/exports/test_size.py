"""How much a default export holds, and how a slow one reports its progress."""

import gzip
import io
import json
import re
import zipfile
from base64 import b64decode
from functools import cache
from html import unescape
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from gbdt_app import progress
from gbdt_app.exports import EXPORTS, export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.workbook.plan import USUAL_ROW_STEPS, Plan
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.project.examples import example
from gbdt_app.render.scenes.bundle import FEW_FIGURES
from gbdt_app.tables import Table
from tests.site_parts import EXPORT_NAMES

EN = Translator()


@cache
def fit(rows, classes):
    """Returns a project with the default settings, and the trace of its fit."""
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=[*"abc"])
    signal = frame["a"] + frame["b"] * frame["c"] + random.normal(size=rows)
    target = pd.qcut(signal, classes, [*"pqr"[:classes]]).astype(object) if classes else signal.round(2)
    project = Project(Table.of(frame.assign(y=target)), "y")
    return project, project.train()


def request_for(rows, classes, rounds="", **options):
    project, trace = fit(rows, classes)
    return ExportRequest(project, EN, trace, rounds, **options)


def xml_of(content, prefix):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return "".join(file.read(name).decode() for name in file.namelist() if name.startswith(prefix))


@pytest.mark.parametrize(
    ("rows", "classes", "picked", "written"),
    [
        (60, 2, [1, 2, 3, 100], 100),
        (300, 2, [1, 2, 3, 100], 4),
        (1000, 0, [1, 2, 3, 100], 4),
        (1000, 3, [1, 100], 2),
    ],
)
def test_a_default_workbook_is_bounded_by_its_cells(rows, classes, picked, written):
    asked = request_for(rows, classes)
    plan = Plan(asked.project, asked.lesson, None)
    assert (plan.picked, len(plan.written)) == (picked, written)
    assert xml_of(export("workbook", asked), "xl/worksheets/").count("<f>") < 10 * USUAL_ROW_STEPS


def test_a_default_workbook_says_what_it_lacks_and_named_rounds_bring_it():
    brief = EN("workbook.note.brief", count=100)
    said = xml_of(export("workbook", request_for(300, 2)), "xl/sharedStrings")
    assert brief in said and EN("workbook.note.skipped_pasted", rounds="4–99") in said
    said = xml_of(export("workbook", request_for(300, 2, "1-3, 30")), "xl/sharedStrings")
    assert brief not in said and EN("workbook.note.skipped_live", rounds="4–29", sheet="Other rounds") in said
    whole = xml_of(export("workbook", ExportRequest(example("article"), EN)), "xl/sharedStrings")
    assert brief.split(".")[0] not in whole


@pytest.mark.parametrize(("classes", "rounds"), [(0, [1, 2, 3, 100]), (2, [1, 2, 3, 100]), (3, [1])])
def test_a_default_deck_is_bounded_by_its_steps(classes, rounds):
    assert request_for(1000 if classes != 2 else 300, classes).rounds == rounds


def test_a_default_deck_says_what_it_lacks_and_named_rounds_bring_it():
    left_out = EN("export.rounds_left_out", rounds="2–100", count=100)
    brief, longer = (export("pptx", request_for(1000, 3, rounds)) for rounds in ("", "1-2"))
    assert [len(Presentation(io.BytesIO(each)).slides) for each in (brief, longer)] == [34, 65]
    assert left_out in xml_of(brief, "ppt/slides/slide1.xml")
    assert left_out in unescape(export("solution", request_for(1000, 3)).decode())


def test_default_slides_hold_the_nearest_figures_and_named_rounds_bring_more():
    def figures(rounds):
        packed = re.search(rb'"packed": "(.*?)"', export("slides", request_for(30, 2, rounds)))[1]
        return [key for key in json.loads(gzip.decompress(b64decode(packed))) if key.startswith("figure/")]

    brief, full = figures(""), figures("1-3, 100")
    assert len(full) > 2 * FEW_FIGURES and brief == full[:FEW_FIGURES]


def test_every_shape_of_a_slide_has_its_own_id():
    for slide in Presentation(
        io.BytesIO(export("pptx", ExportRequest(example("article"), EN, extras=("new_row",))))
    ).slides:
        ids = [shape.shape_id for shape in slide.shapes]
        assert len(ids) == len(set(ids)) > 1


@pytest.mark.parametrize("name", [each for each in EXPORT_NAMES if EXPORTS[each.values[0]].is_slow])
@pytest.mark.parametrize(("rows", "classes"), [(300, 2), (1000, 3)])
def test_a_slow_export_reports_its_progress_in_small_steps(name, rows, classes):
    asked, shares = (
        ExportRequest(fit(rows, classes)[0], EN),
        [0.0],
    )  # with no model at hand, whose training must not count
    with progress.listening(shares.append):
        export(name, asked)
    steps = [after - before for before, after in pairwise(shares) if after != before]
    if name == "workbook":
        steps.pop()  # saving it is one call to XlsxWriter, which reports nothing
    assert min(steps) > -1e-12 and max(steps) < 0.11
    assert shares[-1] == pytest.approx(1)
