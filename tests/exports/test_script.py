"""The exported script runs, agrees with the engine, and says where it may not."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
import xgboost
from sklearn import ensemble

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.locales import LANGUAGES, Translator
from gbdt_app.project import Project
from gbdt_app.project.examples import example
from gbdt_app.tables.table import Table
from gbdt_engine import InputError, Settings
from gbdt_engine._forced import ForcedSplit
from tests.frames import frame_of

EN = Translator()
AWKWARD = [
    '6"',
    "it's",
    '"""',
    "'''",
    "C:\\",
    "a\nraise SystemExit",
    "特徵四",
    "=1+1",
    "$table {x}",
    "# @table",
    "\0",
]
TOLERANCES = {
    "classic": 1e-9,
    "xgboost": 1e-5,
    "adaboost": 1e-9,
    "forest": 1e-9,
}  # xgboost calculates in float32
ARTICLE = example("article").with_settings(decimals=None)


def mixed(task, rows=150, **settings):
    """Blanks, dates and categories, in numbers that float32 holds exactly."""
    random = np.random.RandomState(1)
    number, day, color = random.permutation(rows) / 64, random.permutation(rows), random.randint(4, size=rows)
    signal = (number * 64 + day) / rows + (color == 1) / 2 + random.normal(size=rows) / 3
    targets = {
        "binary": np.where(signal > 1.2, "no", "yes"),
        "multiclass": np.array(["c", "a", "b"])[np.digitize(signal, [0.8, 1.4])],
        "regression": signal,
    }
    columns = {
        "number": [None if at % 7 == 0 else cell for at, cell in enumerate(number.tolist())],
        "day": [datetime(2024, 1, 1) + timedelta(days=int(n)) if n % 9 else None for n in day],
        "color": [["red", "Red", "blue", None][code] for code in color],
        "y": [None if at == 5 else cell for at, cell in enumerate(targets[task].tolist())],
    }
    settings = {"learning_rate": 0.3, "max_leaf_nodes": 3, "n_estimators": 4} | settings
    return Project(Table.of(columns), "y", Settings(**settings))


def numbered(cells, **settings):
    table = Table.of({"x": cells, "y": [float(at * at) for at in range(len(cells))]})
    return Project(table, "y", Settings(n_estimators=2, **settings))


def python_script(project, trace, t):
    return export("script", ExportRequest(project, t, trace)).decode()


def awkward(repeats=1):
    columns = {name: (AWKWARD[at:] + AWKWARD[:at]) * repeats for at, name in enumerate(AWKWARD)}
    return Project(Table.of(columns), "特徵四", Settings(n_estimators=1))


def run(project, t=EN):
    trace, names = project.train(), {"__name__": "__main__"}
    with xgboost.config_context(nthread=1):  # on tables this small, threads only wait for each other
        exec(python_script(project, trace, t), names)
    return trace, names


def assert_agrees_in_training(project):
    trace, names = run(project)
    ours, training = trace.predictions(len(trace.rounds)), ~trace.held_out
    np.testing.assert_allclose([row[3] for row in names["TABLE"][:-1]], ours, rtol=1e-11)
    tolerance = TOLERANCES[project.settings.method]
    np.testing.assert_allclose(names["predictions"][:-1][training], ours[training], rtol=0, atol=tolerance)


@pytest.mark.parametrize("method", ["classic", "xgboost"])
@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_depth": 2, "max_leaf_nodes": 4, "reg_lambda": 1, "gamma": 0.5, "min_child_weight": 2},
        {"base_prediction": 0.25},
        {"validation_fraction": 0.2, "residual_tol": 0.15},
    ],
    ids=["plain", "regularised", "start", "held-out"],
)
def test_the_script_agrees(task, method, settings):
    assert_agrees_in_training(mixed(task, method=method, **settings))


@pytest.mark.parametrize(
    ("method", "task"),
    [
        ("adaboost", "binary"),
        ("adaboost", "multiclass"),
        *(("forest", task) for task in ("binary", "multiclass", "regression")),
    ],
)
def test_so_does_that_of_adaboost_and_of_a_forest(method, task):
    assert_agrees_in_training(mixed(task, method=method, validation_fraction=0.2))


def test_adaboost_asks_for_samme_where_the_default_is_samme_r(monkeypatch):
    fitted_with, current = [], ensemble.AdaBoostClassifier

    class Before16:
        """The installed estimator, with the setting that it had before scikit-learn 1.6."""

        def __init__(self, *arguments, **settings):
            self.inner, self.settings = current(*arguments, **settings), {"algorithm": "SAMME.R"}

        def get_params(self):
            return self.settings

        def set_params(self, **settings):
            self.settings |= settings

        def fit(self, x, y):
            fitted_with.append(self.settings["algorithm"])
            vars(self).update(vars(self.inner.fit(x, y)))

    monkeypatch.setattr(ensemble, "AdaBoostClassifier", Before16)
    run(mixed("binary", method="adaboost"))
    assert fitted_with == ["SAMME"]


def test_a_first_tree_that_scikit_learn_would_refuse_is_refused_here():
    with pytest.raises(InputError, match="no better than chance"):
        run(example("xor").with_settings(method="adaboost", max_leaf_nodes=2))


@pytest.mark.parametrize(
    "project",
    [
        example("xgboost-regression"),
        example("xgboost-classification"),
        example("li-hang").with_settings(decimals=None),
        mixed("binary", positive_class="no"),
        mixed("binary").with_settings(task="multiclass"),
        mixed("regression", min_samples_leaf=40),
        mixed("regression", min_samples_leaf=40, method="xgboost"),
        numbered([1, 2, 1e300]),
        numbered([1], task="regression", subsample=0.5),
    ],
)
def test_special_cases_agree(project):
    assert_agrees_in_training(project)


def test_the_articles_new_viewer_is_printed_beside_ours(capsys):
    run(ARTICLE)
    lines = [[part.strip() for part in line.split("|")] for line in capsys.readouterr().out.splitlines()]
    assert ["GBDT Lab", "scikit-learn", "row"] in lines
    assert ["0.908796", "0.908796", "new row"] in lines


@pytest.mark.parametrize("as_json", [False, True])
def test_awkward_text_stays_text(as_json):
    project = awkward(200 if as_json else 1)
    _, names = run(project)
    assert ("json" in names) == as_json
    assert tuple(name for name, _ in names["COLUMNS"]) == project.features
    assert names["CLASSES"] == sorted(AWKWARD)
    rows = frame_of(project.table)[list(project.features)].to_numpy().tolist()
    assert [row[1] for row in names["TABLE"][:-1]] == rows


@pytest.mark.slow
def test_it_runs_alone_and_prints_chinese_on_a_western_windows_code_page(tmp_path):
    project, file = awkward(), tmp_path / "lesson.py"
    file.write_text(python_script(project, project.train(), Translator("zh-Hant")), encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, file], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    assert "特徵四".encode("cp1252", "backslashreplace") in done.stdout
    assert done.stderr == b""


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("caveat", "project"),
    [
        ("by_hand", example("article")),
        ("ties", example("xor")),
        ("forced", replace(ARTICLE, forced=(ForcedSplit(1, None, "", "Age", "at_most", 13.0),))),
        ("subsample", ARTICLE.with_settings(subsample=0.8)),
        ("cap", ARTICLE.with_settings(max_delta_step=1)),
        ("held_out", ARTICLE.with_settings(validation_fraction=0.3)),
        ("stopped_early", ARTICLE.with_settings(residual_tol=1)),
        ("tiny_gains", example("xor")),
        ("blanks", numbered([1, None, 3])),
        ("float32_columns", numbered([20240101, 20240102, 20240103, 20240104])),
        ("xgboost_float32", example("xgboost-regression")),
        ("xgboost_cap", ARTICLE.with_settings(method="xgboost", max_delta_step=1)),
        ("xgboost_leaf_rows", ARTICLE.with_settings(method="xgboost", min_samples_leaf=2)),
        ("xgboost_lone_leaf", ARTICLE.with_settings(method="xgboost", min_child_weight=5)),
        ("xgboost_histograms", ARTICLE.with_settings(method="xgboost")),
        ("xgboost_pruning", ARTICLE.with_settings(method="xgboost", gamma=0.1)),
    ],
)
@pytest.mark.slow
def test_a_caveat_is_printed_only_where_it_applies(caveat, project, language, capsys):
    t, plain = Translator(language), numbered([1, 2, 3], max_leaf_nodes=2)
    words = t(f"script.caveat.{caveat}", columns="x")
    run(project, t)
    assert words in capsys.readouterr().out
    assert words not in python_script(plain, plain.train(), t)


@pytest.mark.parametrize(
    ("project", "code"),
    [
        (numbered([f"id {at}" for at in range(8000)]), "script_too_many_categories"),
        (numbered([1, 2, 3], method="xgboost", base_prediction=1e50), "script_target_too_large"),
    ],
)
def test_what_the_library_could_not_take_is_refused(project, code):
    with pytest.raises(InputError) as refusal:
        python_script(project, project.train(), EN)
    assert refusal.value.code == code
    assert all(Translator(language).explain(refusal.value) for language in LANGUAGES)


def test_a_class_that_is_a_number_is_not_named_by_its_column_twice():
    script = export("script", ExportRequest(example("xor"), Translator())).decode()
    assert "Probability that “y” is “1”" in script
