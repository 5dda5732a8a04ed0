"""A fitted model is not blamed for rounding, and nothing is said of it that is not established."""

import json
import re
from pathlib import Path

import lightgbm
import numpy as np
import pytest
import sklearn
import xgboost
from sklearn import datasets

from gbdt_app import explain
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.cover import cover_settings
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.lesson.workings.nodes import leaf_working
from gbdt_app.render import drawing
from gbdt_app.render.plain import block_lines, step_text
from gbdt_app.render.scenes import Scenes
from gbdt_app.render.scenes.bundle import bundle
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_engine import InputError
from tests.notebook.models import TASKS, case, fitted, leaves_of, table

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:X does not have valid feature names")]

FROZEN = Path(__file__).parent / "frozen"  # its README says how each file was made
UNKNOWN = "The model does not record why"


def words(lesson, leaf):
    return " ".join(block_lines(leaf_working(lesson, leaf)))


def complaints(model, x, y):
    lesson, leaves = leaves_of(model, x, y)
    return [words(lesson, leaf) for leaf in leaves if not leaf.agrees]


def stage_text(lesson):
    """Everything that the stage can show of the first two rounds."""
    parts = bundle(Scenes(lesson, Playlist((1, 2)), drawing.layout))
    assert None not in parts.values()
    return re.sub("<[^>]+>", "", json.dumps(parts, allow_nan=False, ensure_ascii=False))


def test_no_leaf_of_a_default_xgboost_model_is_blamed():
    x, y = datasets.load_diabetes(return_X_y=True)
    lesson, leaves = leaves_of(xgboost.XGBRegressor(n_jobs=1).fit(x, y), x, y)
    assert all(leaf.agrees for leaf in leaves)
    unlike = [leaf for leaf in leaves if leaf.output.shown != leaf.worked_output.shown]
    assert "floating-point rounding" in words(lesson, unlike[0])


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("kind", ["xgboost", "lightgbm", "hist"])
def test_rounding_is_allowed_for_and_weights_within_five_percent_are_not(kind, offset):
    x, y = table("regression", plain=True)
    y += offset
    model = fitted(kind, "regression", x, y, rounds=100)
    assert not complaints(model, x, y)
    model.fit(x, y, sample_weight=np.random.RandomState(0).uniform(0.95, 1.05, len(y)))
    lesson, leaves = leaves_of(model, x, y)
    last = [leaf for leaf in leaves if leaf.number > 95 and len(leaf.rows) > 1]
    assert last and all(UNKNOWN in words(lesson, leaf) for leaf in last)


@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_iris])
@pytest.mark.parametrize("kind", ["xgboost", "lightgbm", "hist"])
def test_late_rounds_of_a_classifier_that_is_nearly_certain(kind, load):
    x, y = load(return_X_y=True)
    model = fitted(kind, "binary", x, y, rounds=120, learning_rate=0.3)
    assert all("left its output at 0" in said for said in complaints(model, x, y))


@pytest.mark.parametrize(
    "settings",
    [
        {"neg_bagging_fraction": 0.5, "subsample_freq": 1},
        {"pos_bagging_fraction": 0.5, "subsample_freq": 1},
        {"data_sample_strategy": "goss", "learning_rate": 0.5},
    ],
)
def test_each_of_lightgbms_draws_is_named(settings):
    model, x, y = case("lightgbm", "binary", True, **settings)
    said = complaints(model, x, y)
    assert said and all("a random draw" in each and "not the rows" not in each for each in said)
    assert explain(model, x, y)._lesson.trace.start == pytest.approx([np.log(y.mean() / (1 - y.mean()))])


def test_so_is_goss_in_a_file_that_does_not_name_it():
    model, x, y = case("lightgbm-booster", "binary", True, data_sample_strategy="goss", learning_rate=0.5)
    as_in_4_1 = model.model_to_string().replace("[data_sample_strategy: goss]\n", "")
    said = complaints(lightgbm.Booster(model_str=as_in_4_1), x, y)
    assert "goss" not in as_in_4_1 and said and all("a random draw" in each for each in said)


def test_a_setting_that_did_not_act_is_not_blamed():
    x, y = table("regression", 900, 1, plain=True)
    goss = case("lightgbm", "regression", True, data_sample_strategy="goss")[0]  # no draw before round 11
    said = complaints(goss, x, y)
    assert said and not any("a random draw" in each for each in said)
    said = complaints(case("xgboost", "regression", True, reg_alpha=1e-6, max_delta_step=1e3)[0], x, y)
    assert said and all(UNKNOWN in each and "caps the size" not in each for each in said)
    said = complaints(
        case("boosting", "regression", loss="absolute_error")[0], case("boosting", "regression")[1], y[:300]
    )
    assert said and not any("its own rule" in each for each in said)


def test_a_start_that_the_first_tree_does_not_confirm_is_called_an_estimate():
    model, x, y = case("lightgbm", "regression", True)
    own, other = (leaves_of(model, x[:count], y[:count])[0] for count in (300, 100))
    assert "estimate" not in step_text(section_of(own, Place("start")))
    assert "is an estimate" in step_text(section_of(other, Place("start")))
    assert other.trace.start == pytest.approx([y.mean()])


@pytest.mark.parametrize("rate", [0.1, 1])
@pytest.mark.parametrize("task", ["binary", "regression"])
def test_an_init_score_gets_no_invented_start(task, rate):
    x, y = table(task, plain=True)
    model = fitted("lightgbm", task, x, y, learning_rate=rate).fit(x, y, init_score=np.tile([1.0, 2.0], 150))
    lesson, leaves = leaves_of(model, x, y)
    assert lesson.trace.start.tolist() == [0] and "init_score" in step_text(
        section_of(lesson, Place("start"))
    )
    assert UNKNOWN in words(lesson, leaves[0]) and "init_score" in words(lesson, leaves[0])


@pytest.mark.parametrize("task", TASKS)
def test_a_start_of_0_on_request_is_confirmed_by_the_leaves(task):
    model, x, y = case("lightgbm", task, True, boost_from_average=False)
    lesson, leaves = leaves_of(model, x, y)
    assert not lesson.trace.start.any() and all(leaf.agrees for leaf in leaves)
    assert "init_score" not in stage_text(lesson)


def test_a_base_margin_is_named_as_a_possible_cause():
    x, y = table("regression", plain=True)
    model = fitted("xgboost", "regression", x, y)
    assert "base_margin" not in stage_text(leaves_of(model, x, y)[0])
    lesson, leaves = leaves_of(model.fit(x, y, base_margin=np.tile([100.0, 200.0], 150)), x, y)
    assert "base_margin" in step_text(section_of(lesson, Place("start")))
    assert UNKNOWN in words(lesson, leaves[0]) and "base_margin" in words(lesson, leaves[0])


def assert_shows_no_rate(model, x, y, reason):
    lesson, _ = leaves_of(model, x, y)
    said = stage_text(lesson)
    assert reason in said and "already in the outputs" in said
    assert not re.search(r"[Ll]earning rate(,| is)? \d|\+ λ|γ′|✓", said + cover_settings(lesson))


@pytest.mark.parametrize("task", TASKS)
def test_a_schedule_is_shown_with_no_rate(task):
    x, y = table(task, plain=True)
    for rates, reason in ([0.3, 0.2, 0.1], "rate changed"), ([0.3, 0.1, 0.1], "do not confirm"):
        model = fitted("lightgbm", task, x, y, 3)
        assert_shows_no_rate(
            model.fit(x, y, callbacks=[lightgbm.reset_parameter(learning_rate=rates)]), x, y, reason
        )
    schedule = xgboost.callback.LearningRateScheduler([0.3, 0.2, 0.1])
    assert_shows_no_rate(fitted("xgboost", task, x, y, 3, callbacks=[schedule]), x, y, "schedule")


@pytest.mark.parametrize("settings", [{"learning_rate": 0.1}, {"learning_rate": 0.3, "reg_lambda": 2}])
@pytest.mark.parametrize(("ending", "task"), [("json", "regression"), ("ubj", "multiclass")])
def test_a_loaded_xgboost_model_has_only_the_settings_that_its_trees_confirm(
    ending, task, settings, tmp_path
):
    model, x, y = case("xgboost", task, True, **settings)
    model.save_model(path := tmp_path / f"model.{ending}")
    (loaded := type(model)()).load_model(path)
    assert_shows_no_rate(loaded, x, y, "forgets its learning rate")
    assert not complaints(loaded.set_params(**settings), x, y)


def test_a_loaded_model_that_had_the_defaults_is_checked():
    model, x, y = case("xgboost-booster", "binary", True, learning_rate=0.3)
    assert not complaints(xgboost.Booster(model_file=model.save_raw()), x, y)


@pytest.mark.parametrize("loss", ["absolute", "quantile"])
def test_xgboosts_leaves_are_called_quantiles_only_if_they_are(loss):
    x, y = table("regression", plain=True)
    earlier = xgboost.Booster(model_file=FROZEN / f"xgboost-3.2-{loss}.json")
    assert all("its own rule" in said for said in complaints(earlier, x, y))
    said = stage_text(leaves_of(xgboost.Booster(model_file=FROZEN / f"xgboost-3.4-{loss}.json"), x, y)[0])
    assert "not medians or quantiles" in said and not re.search("its own rule|γ′|The tree will fit", said)


def refusal_of(model):
    with pytest.raises(InputError) as caught:
        explain(model, *table("regression", plain=True), lang="en")
    return caught.value


def test_the_dart_of_xgboost_3_4_is_refused(monkeypatch):
    saved = (FROZEN / "xgboost-3.4-dart.json").read_bytes()
    monkeypatch.setattr(xgboost.Booster, "save_raw", lambda *_: saved)
    assert refusal_of(case("xgboost-booster", "regression", True)[0]).code == "dart_not_supported"


def test_the_settings_of_xgboost_1_7_are_read(monkeypatch):
    model = xgboost.Booster(model_file=FROZEN / "xgboost-1.7.json")
    config = (FROZEN / "xgboost-1.7-config.json").read_text()
    monkeypatch.setattr(xgboost.Booster, "save_config", lambda _: config)
    lesson, leaves = leaves_of(model, *table("regression", plain=True))
    assert (lesson.settings.learning_rate, lesson.settings.reg_lambda) == (0.1, 3)
    assert all(leaf.agrees for leaf in leaves)


def test_a_file_of_lightgbm_3_3_is_read():
    text = (FROZEN / "lightgbm-3.3-goss.txt").read_text()
    lesson, leaves = leaves_of(lightgbm.Booster(model_str=text), *table("regression", plain=True))
    assert all(leaf.agrees if leaf.number < 3 else "a random draw" in words(lesson, leaf) for leaf in leaves)
    assert (
        refusal_of(lightgbm.Booster(model_str=text.partition("\nparameters:")[0])).code
        == "model_lacks_settings"
    )


@pytest.mark.parametrize(
    ("kind", "module", "version"),
    [("boosting", sklearn, "1.2.2"), ("xgboost", xgboost, "1.6.2"), ("lightgbm", lightgbm, "3.2.1")],
)
def test_an_older_release_is_refused_by_its_version(kind, module, version, monkeypatch):
    model = case(kind, "regression", True)[0]
    monkeypatch.setattr(module, "__version__", version)
    assert f"or later, and this is {version}" in refusal_of(model).__notes__[0]


def test_so_are_the_categories_of_scikit_learn_1_3(monkeypatch):
    with_categories, plain = case("hist", "regression")[0], case("hist", "regression", True)
    monkeypatch.setattr(sklearn, "__version__", "1.3.2")
    assert refusal_of(with_categories).code == "library_too_old_for_categories"
    assert not complaints(*plain)


def test_a_failure_in_reading_a_model_is_not_called_the_users_mistake(monkeypatch):
    model, x, y = case("xgboost", "regression", True)
    monkeypatch.setattr(xgboost.Booster, "predict", lambda *_, **__: np.zeros(7))
    with pytest.raises(ValueError, match="reshape") as caught:
        explain(model.get_booster(), x, y)
    assert not isinstance(caught.value, InputError)
    monkeypatch.setattr(xgboost.Booster, "save_config", lambda _: "not JSON")
    with pytest.raises(json.JSONDecodeError):
        explain(model, x, y)
