"""A new loss is one engine class, one class of formulas and its words. Poisson's is the trial."""

import io
from typing import ClassVar

import numpy as np
import openpyxl
import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.lesson.maths import losses
from gbdt_app.lesson.maths.expressions import apply
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.locales import Translator, catalogue
from gbdt_app.project import Project
from gbdt_app.render.plain import block_lines, step_text
from gbdt_app.tables import Table
from gbdt_engine import Settings
from gbdt_engine._losses import LOSSES, Loss
from gbdt_engine._losses.squared_error import SquaredError
from tests.lesson.calculator import every_formula, links_checked
from tests.lesson.tracing import assert_expressions_give_the_engines_values
from tests.samples import lesson_of

VISITS = Project(
    Table.of({"x": range(5), "y": [1, 2, 2, 6, 9]}), "y", Settings(n_estimators=2, max_leaf_nodes=2)
)


class Poisson(Loss):
    name: ClassVar = "poisson"

    def row_losses(self, observed, scores):
        return (np.exp(scores) - observed * scores)[..., 0]

    def best_constant(self, observed):
        return np.log(observed.mean(axis=0))

    def link(self, scores):
        return np.exp(scores)

    def score_of(self, prediction):
        return np.log(prediction)

    def negative_gradient(self, observed, scores, predictions):
        return observed - predictions

    def hessians(self, predictions, residuals):
        return predictions


class PoissonFormulas(losses.Formulas):
    message_sections = ("poisson",)
    has_link = True
    loss_in_letters = "L = p − y ln p"
    slope_in_letters = "p − y"

    def best_start(self, figures, k):
        return apply("ln", apply("mean", figures.observed_sum(k), figures.training_count()))

    def link(self, scores, k):
        return apply("exp", scores[k])

    def residual(self, row, done, k):
        return row.observed(k) - row.prediction(done, k)

    def hessian(self, row, done, k):
        return row.prediction(done, k)

    def row_loss(self, row, done):
        return apply("exp", row.score(done, 0)) - row.observed(0) * row.score(done, 0)


class Renamed(SquaredError):
    """It inherits the name of a loss that has formulas."""


@pytest.fixture
def poisson(monkeypatch):
    monkeypatch.setitem(LOSSES["regression"], "squared_error", Poisson)
    monkeypatch.setitem(losses.FORMULAS, "poisson", PoissonFormulas())
    for key in [key for key in catalogue("en") if key.startswith("loss.")]:
        name = key.split(".", 2)[2]
        monkeypatch.setitem(catalogue("en"), f"loss.poisson.{name}", f"<{name}>")


@pytest.mark.parametrize("loss", [Poisson, Renamed])
def test_a_loss_without_its_formulas_trains_but_is_never_taught(loss, monkeypatch):
    monkeypatch.setitem(LOSSES["regression"], "squared_error", loss)
    assert (np.diff(VISITS.train().training_losses) < 0).all()
    with pytest.raises(NotImplementedError, match=loss.__name__):
        lesson_of(VISITS)


def test_a_loss_without_its_words_is_never_taught(poisson, monkeypatch):
    monkeypatch.delitem(catalogue("en"), "loss.poisson.stage.outputs")
    with pytest.raises(KeyError, match="poisson"):
        section_of(lesson_of(VISITS), Place("outputs"))


@pytest.mark.parametrize("settings", [{}, {"decimals": 2}, {"method": "xgboost", "reg_lambda": 1}])
def test_with_them_its_arithmetic_is_its_own_and_true(poisson, settings):
    lesson = lesson_of(VISITS.with_settings(**settings))
    assert "hessian_sum" in assert_expressions_give_the_engines_values(lesson)
    assert sum(map(links_checked, every_formula(lesson))) > 30


def test_every_step_view_and_sheet_follows(poisson):
    lesson = lesson_of(VISITS)
    start, outputs, update = (
        step_text(section_of(lesson, Place(stage))) for stage in ("start", "outputs", "update")
    )
    assert "F₀ = ln [(1 + 2 + 2 + 6 + 9) / 5] ≈ 1.3863" in start and "p ≈ e^(1.3863) ≈ 4" in start
    assert "Σr = −7 | Σp = 12 | γ ≈ −0.5833" in outputs
    view = "".join(block_lines(lesson.chapter.whys["why_loss"].build(lesson, Place(), None)))
    assert "e^(F) − y × F" in view
    assert not any(word in (start + outputs + update + view).lower() for word in ("probab", "squared"))
    sheet = openpyxl.load_workbook(io.BytesIO(export("workbook", ExportRequest(VISITS, Translator()))))[
        "Round 1"
    ]
    cells = [cell for row in sheet.values for cell in row]
    assert {"h = p", "=EXP(MIN(C10,709))", "=B10-D10"} <= set(cells)
