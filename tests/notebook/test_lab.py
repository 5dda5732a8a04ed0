"""The exported lab runs, and its checks name a student's mistakes."""

import json

import nbformat
import numpy as np
import pytest

from gbdt_app.exports import export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.project.examples import example
from gbdt_app.tables import Table
from gbdt_engine import InputError
from tests.samples import PROJECTS, awkward

pytestmark = pytest.mark.slow
EN = Translator()


def run(project, language="en", solutions=True):
    """Its names once every cell has run."""
    notebook = json.loads(export("lab", ExportRequest(project, Translator(language), solutions=solutions)))
    nbformat.validate(notebook)
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
        else:
            assert project.target not in cell["source"] or len(project.target) < 9
    return names


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("article", "en"),
        ("penguins", "zh-Hant"),
        ("weight", "zh-Hans"),
        ("messy", "en"),
        ("li-hang-adaboost", "en"),
    ],
)
def test_the_solved_lab_passes_its_five_checks(name, language, capsys):
    names = run(PROJECTS[name], language)
    assert capsys.readouterr().out.splitlines() == [Translator(language)("verdict.right")] * 5
    assert names["fitted"].n_estimators_ == 10


def test_the_unsolved_lab_runs_and_holds_no_solution(capsys):
    names = run(PROJECTS["article"], solutions=False)
    assert capsys.readouterr().out.splitlines() == [EN("lab.unwritten")] * 5
    assert names["best_split"](names["X"], names["y"]) is None


@pytest.mark.parametrize("name", ["a\n# %% code\nraise SystemExit", "'''{{ 1 }}\\", "![](x) $x$"])
def test_users_text_stays_text(name, capsys):
    assert run(awkward(name))["TARGET"] == f"{name} y"
    assert capsys.readouterr().out.count("✓") == 5


def sigmoid(score):
    return 1 / (1 + np.exp(-score))


def test_each_usual_mistake_is_named(capsys):
    names = run(example("overfit"))
    best = names["best_split"]

    def on_a_cell(X, r):
        column, threshold = best(X, r)
        return column, X[column][X[column] <= threshold].max()

    mistakes = [
        ("start", lambda y: y.mean(), "lab.slip.share"),
        ("start", lambda y: np.log(y.mean()), "lab.slip.log_share"),
        ("start", lambda y: y, "lab.shape"),
        ("residuals", lambda y, F: sigmoid(F) - y, "lab.slip.reversed"),
        ("residuals", lambda y, F: y - sigmoid(-F), "lab.slip.no_minus"),
        ("output", lambda r, p: (r / p / (1 - p)).sum(), "lab.slip.row_by_row"),
        ("residuals", lambda y, F: y - F, "lab.slip.no_link"),
        ("split", on_a_cell, "lab.slip.not_halfway"),
        ("split", lambda X, r: ("x1", 99), "lab.slip.one_sided"),
        ("split", lambda X, r: ("x1", 0.001), "lab.slip.smaller_gain"),
        ("split", lambda X, r: 0.5, "lab.slip.not_a_split"),
        ("output", lambda r, p: r.mean(), "verdict.mean_residual"),
        ("output", lambda r, p: 7, "verdict.wrong"),
        ("update", lambda F, outputs, rate: sigmoid(F + outputs), "verdict.no_rate"),
        ("update", lambda F, outputs, rate: F + rate * outputs, "verdict.score_not_probability"),
        ("update", lambda F, outputs, rate: sigmoid(F) + rate * outputs, "verdict.added_to_probability"),
    ]
    for step, attempt, message in mistakes:
        capsys.readouterr()
        names[f"check_{step}"](attempt)
        assert capsys.readouterr().out.startswith(f"✗ {EN(message)}"), message


def test_a_search_that_is_right_only_by_luck_is_caught(capsys):
    names = run(example("overfit"))
    once = names["best_split"](names["X"], names["model"].round_table(2)["residual"].to_numpy())
    names["check_split"](lambda X, r: once)
    assert EN("lab.other_residuals") in capsys.readouterr().out


def test_a_split_on_the_target_is_named(capsys):
    names = run(example("li-hang").with_settings(learning_rate=0.9))
    names["check_split"](lambda X, r: names["best_split"](X, names["y"]))
    assert EN("lab.slip.on_target") in capsys.readouterr().out


def test_a_long_table_is_sampled_and_a_wide_or_flat_one_refused():
    table = Table.of(
        {"x": range(3000), "id": [f"n{n}" for n in range(3000)], "y": ["a", "b"] * 1499 + ["c", "a"]}
    )
    names = run(Project(table, "y", left_out=("id",)).with_settings(n_estimators=1))
    assert len(names["table"]) <= 400 and set(names["table"]["y"]) == set("abc")
    for project, cause in ((Project(table, "y"), "too wide"), (PROJECTS["no-split"], "nothing to split")):
        with pytest.raises(InputError, match=cause):
            export("lab", ExportRequest(project.with_settings(n_estimators=1), EN))
