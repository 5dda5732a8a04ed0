"""The gallery. Short share links name these projects, so an entry must never change: add a new one."""

import csv
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from gbdt_app.project import Project
from gbdt_app.project.examples.patterns import pattern_table
from gbdt_app.tables.cells import excerpt
from gbdt_app.tables.table import Table
from gbdt_engine import InputError, Settings


def _article() -> Project:
    table: dict[str, list[Any]] = {
        "Likes popcorn": ["Yes", "Yes", "No", "Yes", "No", "No"],
        "Age": [12, 87, 44, 19, 32, 14],
        "Favorite color": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
        "Likes sci-fi": ["Yes", "Yes", "No", "No", "Yes", "Yes"],
    }
    settings = Settings(learning_rate=0.8, max_leaf_nodes=3, n_estimators=2, decimals=1)
    viewer = (("Likes popcorn", "Yes"), ("Age", 25.0), ("Favorite color", "Green"))
    return Project(Table.of(table), "Likes sci-fi", settings, new_row=viewer)


def _article_in(translation: str) -> Project:
    english = "Likes popcorn,Age,Favorite color,Likes sci-fi,Yes,No,Blue,Green,Red"
    words: dict[Any, Any] = dict(zip(english.split(","), translation.split(), strict=True))
    article = _article()
    table = Table.of(
        {
            words[name]: [words.get(cell, cell) for cell in cells]
            for name, cells in article.table.values.items()
        }
    )
    viewer = tuple((words[name], words.get(cell, cell)) for name, cell in article.new_row)
    return Project(table, words[article.target], article.settings, new_row=viewer)


def _weight() -> Project:
    table: dict[str, list[Any]] = {
        "Height": [1.6, 1.6, 1.5, 1.8, 1.5, 1.4],
        "Favorite color": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
        "Gender": ["Male", "Female", "Female", "Male", "Male", "Female"],
        "Weight": [88, 76, 56, 73, 77, 57],
    }
    return Project(Table.of(table), "Weight", Settings(max_leaf_nodes=4, n_estimators=2, decimals=1))


def _li_hang() -> Project:
    table = Table.of({"x": range(1, 11), "y": [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]})
    settings = Settings(learning_rate=1, max_leaf_nodes=2, n_estimators=6, base_prediction=0, decimals=2)
    return Project(table, "y", settings)


def _li_hang_adaboost() -> Project:
    table = Table.of({"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]})
    return Project(table, "y", Settings(method="adaboost", learning_rate=1, max_leaf_nodes=2, n_estimators=3))


def _dosage(dosages: list[int], target: str, outcomes: list[int]) -> Project:
    settings = Settings(
        method="xgboost",
        base_prediction=0.5,
        learning_rate=0.3,
        max_depth=2,
        max_leaf_nodes=4,
        n_estimators=2,
    )
    return Project(Table.of({"Dosage": dosages, target: outcomes}), target, settings)


def _xor() -> Project:
    table = Table.of({"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
    return Project(table, "y", Settings(learning_rate=0.5, max_leaf_nodes=4, n_estimators=5))


def _penguins() -> Project:
    def value(cell: str) -> float | str | None:
        return None if cell == "NA" else float(cell) if cell[0].isdecimal() else cell

    lines = csv.reader(Path(__file__).with_name("penguins.csv").read_text("utf-8").splitlines())
    table = Table.of({name: map(value, cells) for name, *cells in zip(*lines, strict=True)})
    return Project(table, "species", Settings(learning_rate=0.3, max_leaf_nodes=4, n_estimators=20))


def _overfit() -> Project:
    settings = Settings(learning_rate=0.3, n_estimators=60, validation_fraction=0.3)
    return Project(pattern_table("moons", size=160, noise=0.4, seed=1), "y", settings)


def _outlier() -> Project:
    table = Table.of({"Area": range(30, 140, 10), "Rent": [11, 14, 15, 170, 18, 21, 22, 23, 24, 25, 27]})
    settings = Settings(
        learning_rate=0.5, max_leaf_nodes=2, n_estimators=6, decimals=2, loss="absolute_error"
    )
    return Project(table, "Rent", settings, new_row=(("Area", 72.0),))


_BUILDERS: dict[str, Callable[[], Project]] = {
    "article": _article,
    "article-zh-Hant": lambda: _article_in("喜歡爆米花 年齡 最愛的顏色 喜歡科幻片 是 否 藍色 綠色 紅色"),
    "article-zh-Hans": lambda: _article_in("喜欢爆米花 年龄 最爱的颜色 喜欢科幻片 是 否 蓝色 绿色 红色"),
    "weight": _weight,
    "li-hang": _li_hang,
    "li-hang-adaboost": _li_hang_adaboost,
    "outlier": _outlier,
    "xgboost-regression": lambda: _dosage([10, 20, 25, 35], "Effectiveness", [-10, 7, 8, -7]),
    "xgboost-classification": lambda: _dosage([2, 8, 12, 18], "Effective", [0, 1, 1, 0]),
    "xor": _xor,
    "penguins": _penguins,
    "overfit": _overfit,
}
EXAMPLES = tuple(_BUILDERS)


def examples_for(language: str) -> list[str]:
    """Returns the gallery's names, without the translations into other languages."""
    return [name for name in EXAMPLES if "-zh-" not in name or name.endswith(f"-{language}")]


def example_with(table: Table) -> str | None:
    return next((name for name in EXAMPLES if example(name).table == table), None)


def opening_example(language: str) -> str:
    translated = f"article-{language}"
    return translated if translated in EXAMPLES else "article"


@cache
def example(name: str) -> Project:
    if name not in _BUILDERS:  # it may come from a link
        raise InputError("project_unknown_example", name=excerpt(name.encode(errors="replace").decode()))
    return _BUILDERS[name]()
