"""What goes into a deck or a handout: the extras, and as many rounds as fit."""

from html import unescape

import numpy as np
import pytest

from gbdt_app.exports import pptx, slides, solution
from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.steps.extras import every_extra, offered, pages
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.tables import Table
from gbdt_engine import InputError, Settings
from tests.samples import ARTICLE, lesson_of


@pytest.mark.parametrize(
    "name", ["article", "three-classes-xgboost", "li-hang-adaboost", "forest", "no-split"]
)
def test_each_extra_on_offer_comes_once_and_no_other(name):
    lesson = lesson_of(name)
    listed = pages(lesson, lesson.outline.default_rounds(), tuple(every_extra()))
    assert sorted(page.extra for page in listed if page.extra) == sorted(offered(lesson))


def test_a_why_follows_the_first_step_that_raises_it():
    listed = pages(lesson_of("article"), [2], ["new_row", "why_exponential", "why_split"])
    assert [page.extra or page.place.kind for page in listed] == (
        ["start", "residuals", "split", "why_split", "split", "outputs", "update", "model", "new_row"]
    )


def test_a_handout_has_the_ticked_extras_and_the_projects_new_row():
    request = ExportRequest(
        ARTICLE, Translator(), written_rounds="1", extras=("why_divide", "convergence", "why_column")
    )
    page = unescape(solution.write(request).decode())
    assert page.count("<h2>Why divide by") == page.count("<h2>Watch the model converge") == 1
    assert "“Age = 25”" in page and "Why this split?" not in page and "under More" not in page


@pytest.fixture(scope="module")
def twenty_classes():
    table = Table.of(
        {"x": np.random.RandomState(0).permutation(100), "y": [f"c{n % 20}" for n in range(100)]}
    )
    project = Project(table, "y", Settings(n_estimators=4, max_leaf_nodes=8))
    return project, project.train()


@pytest.mark.parametrize("kind", [slides, solution, pptx])
def test_the_default_rounds_fit_and_too_many_are_refused_beforehand(kind, twenty_classes):
    project, trace = twenty_classes
    kind.check(request := ExportRequest(project, Translator(), trace))
    assert request.rounds == [1]
    with pytest.raises(InputError, match="too many steps"):
        kind.check(ExportRequest(project, Translator(), trace, "1-4"))
