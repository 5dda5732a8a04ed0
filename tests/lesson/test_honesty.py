"""Memorising is not shown as learning, and each sentence agrees with the picture beside it."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from gbdt_app.lesson.advice import diagnose, remedies
from gbdt_app.lesson.blocks import Chart
from gbdt_app.lesson.maths.printing import as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.lesson.views import convergence
from gbdt_app.lesson.views.importance import permutation_importances
from gbdt_app.project import Project, storage
from gbdt_app.project.examples import example
from gbdt_app.project.opening import project_in
from gbdt_app.render import drawing
from gbdt_app.render.measure import wrapped
from gbdt_app.render.plain import block_lines
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.session.open_table import OpenTable
from gbdt_app.session.table_list import name_of
from gbdt_app.tables import ReadOptions, Table
from gbdt_engine import Settings
from tests.lesson.calculator import every_formula, links_checked
from tests.samples import ARTICLE, PROJECTS, flat, lesson_of
from tests.samples import _two_columns as two_columns
from tests.sessions import act, session_with

RANDOM = np.random.RandomState(0)
COINS = pd.DataFrame({name: RANDOM.rand(200).round(3) for name in ("height", "age", "income")})
COINS["coin"] = RANDOM.choice(["heads", "tails"], 200)
UNTESTED = "measures fit to the training rows only"


def uploaded(frame):
    return project_in(frame.to_csv(index=False).encode(), "table.csv", ReadOptions(), Settings())[0]


def ending(lesson):
    return [*map(as_text, lesson.step(Place("model", lesson.outline.round_count)).sentences)]


def test_a_new_table_of_a_hundred_rows_holds_a_quarter_out_and_nothing_else_changes():
    assert [uploaded(COINS[:rows]).settings.validation_fraction for rows in (99, 100)] == [0, 0.25]
    saved = storage.to_file(uploaded(COINS).with_settings(validation_fraction=0.0))
    assert project_in(saved, "saved.json", ReadOptions(), Settings())[0].settings.validation_fraction == 0
    assert Settings().validation_fraction == 0


def test_coin_flips_end_with_the_held_out_rows_and_are_called_memorised():
    lesson = lesson_of(uploaded(COINS))
    assert ending(lesson)[0].startswith("Of the 50 held-out rows")
    assert diagnose(lesson.trace)[0].code == "memorised"
    assert "These are the held-out rows" in " ".join(block_lines(convergence.predictions_view(lesson, 0)))
    assert "may be chance" in " ".join(block_lines(convergence.importance_view(lesson, 0)))


def test_with_no_rows_held_out_every_summary_says_so_and_the_ending_offers_some():
    lesson = lesson_of(uploaded(COINS).with_settings(validation_fraction=0.0, n_estimators=40))
    assert UNTESTED in ending(lesson)[1]
    assert remedies(lesson, Place("model", 40))["hold_out"] == {"validation_fraction": 0.25}
    for view in ("residuals", "loss", "importance", "confusion"):
        assert UNTESTED in " ".join(block_lines(lesson.chapter.convergence[view].build(lesson, 0))), view


@pytest.mark.parametrize("method", ["classic", "xgboost", "forest"])
def test_a_regression_leads_with_the_held_out_loss(method):
    project = two_columns(range(40), RANDOM.rand(40), method=method, n_estimators=3, validation_fraction=0.25)
    lesson = lesson_of(project)
    misses = (lesson.data.observed - lesson.trace.scores[-1])[lesson.trace.held_out]
    first = ending(lesson)[0]
    assert "held-out" in first
    assert float(re.findall(r"\d\.\d+", first)[-1]) == pytest.approx((misses**2).mean(), rel=1e-3)


def test_a_column_that_was_only_memorised_is_not_important_on_held_out_rows():
    random = np.random.RandomState(1)
    sex = random.randint(2, size=400)
    frame = {"ticket": random.rand(400), "sex": sex, "y": (sex + (random.rand(400) < 0.25)) % 2}
    settings = Settings(learning_rate=0.5, validation_fraction=0.25)
    lesson = lesson_of(Project(Table.of(frame), "y", settings))
    assert (lesson.trace.importances().argmax(), permutation_importances(lesson.trace).argmax()) == (0, 1)
    assert next(flat(convergence.importance_view(lesson, 0), Chart)).series[0].x[0] == "sex"


def test_huber_compares_rounds_at_one_delta():
    trace = PROJECTS["huber"].train()
    misses = np.abs(trace.data.observed - np.array(trace.scores))
    delta = 11
    expected = np.where(misses <= delta, misses**2 / 2, delta * (misses - delta / 2)).mean(axis=(1, 2))
    assert list(trace.training_losses) == pytest.approx(expected)


@pytest.mark.parametrize(
    "project",
    [
        two_columns(
            range(4), [1e14, 2e14, 3e14, 5e14], loss="absolute_error", n_estimators=1, max_leaf_nodes=2
        ),
        two_columns(
            [3] * 3, [-1.5799999e16, 600001e9, 1.7600001e16], method="xgboost", decimals=1, n_estimators=2
        ),
    ],
)
def test_equations_hold_beside_huge_targets(project):
    assert sum(map(links_checked, every_formula(lesson_of(project)))) >= 5


def test_the_ending_calls_the_new_row_what_predict_calls_it():
    usual, strict = (ending(lesson_of(ARTICLE, threshold=each))[-1] for each in (0.5, 0.95))
    assert "called “Yes”" in usual and "At Predict's 0.95, the new row is called “No”" in strict


def test_the_endings_sum_is_labelled_as_the_new_rows_while_another_is_followed():
    lesson = lesson_of(ARTICLE, followed=3)
    scenes = Scenes(lesson, Playlist(), drawing.layout)
    assert "The new row" in " ".join(block_lines(lesson.step(Place("model", 2)).working))
    assert "New row · " in json.dumps(scenes.part(scenes.part("at/model")["scene"]), ensure_ascii=False)


def test_a_row_that_a_leaf_does_not_show_is_told_why():
    trace = PROJECTS["huber-held-out"].train()
    drawn = lesson_of("huber-held-out").replay(Place("update")).drawn
    for rows, why in ((trace.held_out, "It is held out"), (~drawn & ~trace.held_out, "It was not drawn")):
        lesson = lesson_of("huber-held-out", followed=int(rows.argmax()))
        said = " ".join(block_lines(lesson.step(Place("update")).working))
        assert why in said and ", in leaf" not in said


def test_pushes_of_one_size_are_named_in_both_directions():
    lesson = lesson_of(two_columns(range(4), [0, 0, 1, 1], n_estimators=1, decimals=1))
    assert (
        section_of(lesson, Place("outputs")).sentences[-1]
        == "The strongest pushes are −2.0 (leaf A) and 2.0 (leaf B)."
    )


def test_a_class_that_is_a_number_goes_by_its_columns_name():
    lesson = lesson_of(Project(Table.of({"x": range(4), "Survived": [0, 0, 1, 1]}), "Survived"))
    said = " ".join(
        [*section_of(lesson, Place("residuals")).sentences, lesson.target.axis(0), *ending(lesson)]
    )
    assert "“Survived = 1”" in said and "“1”" not in said


def test_an_example_is_not_named_after_a_loss_that_it_no_longer_has():
    session = session_with(OpenTable(example("outlier"), origin="outlier"))
    assert "absolute error" in name_of(session.table, session.t)
    act(session, "set_unchecked", loss="huber")
    assert name_of(session.table, session.t) == "An outlier"


def test_a_long_number_keeps_its_exponent_in_a_cell_on_any_page():
    scenes = Scenes(
        lesson_of(two_columns([*range(40), 2.752288906307949e-16], range(41), n_estimators=1)),
        Playlist(),
        drawing.layout,
    )
    assert scenes.part("cells/1")[-1]["cells"] == ["≈2.752e−16"]
    assert "≈2.752e−16" in scenes.part("manifest")["longestNumbers"][0]


@pytest.mark.parametrize("widest", np.arange(3, 12, 0.5))
def test_a_line_never_ends_with_a_minus_sign(widest):
    assert not any(line.rstrip().endswith("−") for line in wrapped("temperature ≤ −12.75e−3?", widest))
