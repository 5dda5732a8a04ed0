import json
import socket
import zipfile
from dataclasses import fields

import numpy as np
import pytest

from gbdt_app.exports.table_csv import values_csv
from gbdt_app.hosts.cli import main
from gbdt_app.project import storage
from gbdt_engine import Settings
from tests.samples import ARTICLE, PROJECTS, samples

BY_HAND = ["--learning-rate", "0.8", "--max-leaf-nodes", "3", "--n-estimators", "2", "--decimals", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C")
    (tmp_path / "viewers.csv").write_bytes(values_csv(ARTICLE.table))
    (tmp_path / "new.csv").write_text("Age,Favorite color,Likes popcorn\n25,Green,Yes\n")
    (tmp_path / "one-class.csv").write_text("x,y\n1,a\n2,a\n")
    return tmp_path


@pytest.fixture
def run(capfd):
    def output_of(*arguments):
        assert main(arguments) == 0
        return capfd.readouterr().out

    return output_of


def test_the_json_of_the_articles_example(run):
    fitted = json.loads(run("fit", "viewers.csv", "--json", "--predict", "new.csv", *BY_HAND))
    scores = np.array([[0.7] * 6, [1.8, -0.1, -0.1, -1.9, 1.8, 1.8], [2.3, 1.5, -1.7, -1.4, 2.3, 2.3]])
    losses = np.log1p(np.exp(-scores * [1, 1, -1, -1, 1, 1])).mean(axis=1)
    assert fitted.pop("loss") == pytest.approx(losses, abs=1e-12)
    assert [note["code"] for note in fitted.pop("notes")] == ["target_guessed"]
    first, second = fitted.pop("trees")
    assert first == {
        "round": 1,
        "class": None,
        "leaves": [
            {"rule": ["Favorite color = Red"], "rows": [4], "output": -3.3},
            {"rule": ["Favorite color ≠ Red", "Age ≤ 38"], "rows": [1, 5, 6], "output": 1.4},
            {"rule": ["Favorite color ≠ Red", "Age > 38"], "rows": [2, 3], "output": -1.0},
        ],
    }
    assert [leaf["output"] for leaf in second["leaves"]] == [0.6, -2.0, 2.0]
    assert fitted == {
        "task": "binary",
        "target": "Likes sci-fi",
        "classes": ["No", "Yes"],
        "rows": 6,
        "columns": [
            {"name": "Likes popcorn", "kind": "category", "used": True, "missing": 0},
            {"name": "Age", "kind": "number", "used": True, "missing": 0},
            {"name": "Favorite color", "kind": "category", "used": True, "missing": 0},
        ],
        "baseline": [0.7],
        "scores": [[2.3], [1.5], [-1.7], [-1.4], [2.3], [2.3]],
        "predictions": [{"score": [2.3], "probability": [0.1, 0.9], "prediction": "Yes"}],
    }


def test_the_worked_steps_in_the_systems_language(run, monkeypatch):
    printed = run("fit", "viewers.csv", "--predict", "new.csv", *BY_HAND)
    assert "γ = −3.3" in printed and "F = 0.7 + 0.8 × 1.4 + 0.8 × 0.6 = 2.3" in printed
    monkeypatch.setenv("LC_ALL", "zh_TW.UTF-8")
    assert "把每片葉子的殘差變成輸出值" in run("fit", "viewers.csv", *BY_HAND)


@pytest.mark.parametrize("name", samples())
@pytest.mark.slow
def test_a_saved_project_fits_to_the_same_scores(run, folder, name):
    project = PROJECTS[name]
    (folder / "saved.json").write_bytes(storage.to_file(project))
    (folder / "rows.csv").write_bytes(values_csv(project.table))
    fitted = json.loads(run("fit", "saved.json", "--json", "--predict", "rows.csv"))
    scores = project.train().scores[-1].tolist()
    assert fitted["scores"] == [each["score"] for each in fitted["predictions"]] == scores
    assert "== Predict ==" in run("fit", "saved.json", "--predict", "rows.csv")


def test_the_json_of_adaboost_and_of_a_forest(run, folder):
    (folder / "book.json").write_bytes(storage.to_file(PROJECTS["li-hang-adaboost"]))
    first = json.loads(run("fit", "book.json", "--json"))["trees"][0]
    assert (first["error"], first["say"]) == pytest.approx((0.3, np.log(7 / 3) / 2))
    assert [(leaf["vote"], leaf["output"]) for leaf in first["leaves"]] == [
        (1, first["say"]),
        (-1, -first["say"]),
    ]
    assert first["weights"] == [0.1] * 10
    forest = json.loads(run("fit", "book.json", "--json", "--method", "forest", "--task", "multiclass"))
    assert len(forest["out_of_bag_error"]) == len(forest["trees"]) == 3
    for tree in forest["trees"]:
        assert (tree["class"], sum(tree["weights"])) == (None, 10)
        assert [sum(leaf["output"]) for leaf in tree["leaves"]] == pytest.approx([1, 1])


def test_every_setting_is_a_flag(run, folder):
    settings = Settings(
        **{
            "learning_rate": 0.5,
            "max_leaf_nodes": 4,
            "n_estimators": 3,
            "max_depth": 2,
            "min_samples_leaf": 2,
        },
        **{
            "task": "binary",
            "positive_class": "No",
            "decimals": 3,
            "base_prediction": 0.4,
            "residual_tol": 0.01,
        },
        **{"validation_fraction": 0.2, "n_iter_no_change": 2, "subsample": 0.9, "random_state": 7},
        **{"max_delta_step": 2, "method": "xgboost", "reg_lambda": 1, "gamma": 0.1, "min_child_weight": 0.2},
    )
    flags = [
        f"--{field.name.replace('_', '-')}={getattr(settings, field.name)}" for field in fields(settings)
    ]
    run("export", "viewers.csv", "--format", "project", "-o", "saved.json", *flags)
    assert storage.from_file((folder / "saved.json").read_bytes()).settings == settings
    assert json.loads(run("fit", "saved.json", "--json", "--decimals", "none"))["baseline"] != [-0.405]


def test_new_rows_follow_the_tables_spelling_and_have_their_own_flags(run, folder):
    (folder / "days.csv").write_text("day,y\n25/01/2024,a\n26/02/2024,a\n27/04/2024,b\n")
    (folder / "new.csv").write_text("04/03/2024\n")
    fitted = json.loads(run("fit", "days.csv", "--json", "--predict", "new.csv", "--no-predict-header"))
    assert fitted["predictions"][0]["prediction"] == "a"  # 4 March; 3 April would be b
    assert "ambiguous_date" not in [note["code"] for note in fitted["notes"]]


def test_columns_can_be_brought_back_and_left_out(run, folder):
    (folder / "ids.csv").write_text(
        "id,a,b,y\n" + "".join(f"{n + 1},{n % 3},{n % 4},{n % 2}\n" for n in range(30))
    )

    def used(*flags):
        return [
            each["name"]
            for each in json.loads(run("fit", "ids.csv", "--json", *flags))["columns"]
            if each["used"]
        ]

    assert used() == ["a", "b"]
    assert used("--use", "id", "--leave-out", "a") == ["id", "b"]


@pytest.mark.parametrize(
    ("kind", "start"),
    [
        ("slides", b"<!doctype"),
        ("handout", b"<!doctype"),
        ("pptx", b"PK"),
        ("xlsx", b"PK"),
        ("python", b""),
        ("project", b"{"),
    ],
)
def test_each_export(run, folder, kind, start):
    run("export", "viewers.csv", "--format", kind, "-o", "out", "--lang", "zh-TW", *BY_HAND)
    written = (folder / "out").read_bytes()
    assert written.startswith(start) and len(written) > 500


def test_a_class_set_takes_names_as_a_spreadsheet_saves_them(run, folder):
    (folder / "names.csv").write_bytes('"Lee, Ann",\r\n王小明,\r\n,\r\n'.encode("utf-8-sig"))
    run("export", "viewers.csv", "--format", "class-set", "--names", "names.csv", "-o", "out")
    marks = zipfile.ZipFile(folder / "out").read("marks.csv").decode().splitlines()
    assert len(marks) == 3 and marks[1].startswith('1,"Lee, Ann",') and marks[2].startswith("2,王小明,")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit missing.csv", "“missing.csv” cannot be read"),
        ("fit .", "cannot be read"),
        ("fit one-class.csv", "“y” has only one value, “a”"),
        ("fit viewers.csv --target Height", "no column “Height”"),
        ("fit viewers.csv --learning-rate fast", "learning_rate must be a number"),
        ("fit viewers.csv --learning-rate none", "learning_rate must be a number"),
        ("fit viewers.csv --n-estimators 5000", "The limit is 1,000"),
        ("fit viewers.csv --method best", "The choices are: classic, xgboost"),
        ("fit viewers.csv --encoding klingon", "klingon"),
        ("fit viewers.csv --kind Age", "NAME=KIND"),
        ("fit viewers.csv --predict one-class.csv", "Likes popcorn"),
        ("fit viewers.csv --colour", "--colour"),
        ("export viewers.csv --format slides -o no/folder.html", "cannot be written"),
        ("export viewers.csv --format slides -o out --rounds 3-1", "not a list of rounds"),
        ("export viewers.csv --format slides -o out --rounds 1-100", "Pick fewer rounds"),
        ("export viewers.csv --format project -o viewers.csv", "would overwrite the input"),
        ("--port 99999", "Cannot listen"),
    ],
)
def test_a_refusal_is_one_line_and_exit_code_2(capfd, command, cause):
    assert main(command.split()) == 2
    printed = capfd.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1 and cause in printed.err


def test_a_port_in_use_is_named(capfd):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["--port", port]) == 2
    assert f"port {port}" in capfd.readouterr().err
