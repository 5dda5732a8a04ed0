"""Projects that between them take every branch of the lesson."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

from gbdt_app.lesson.blocks import Beside
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_app.tables import Table
from gbdt_engine import Settings
from gbdt_engine._forced import ForcedSplit
from tests.engine.strategies import any_loss, problems

AWKWARD = ['size 6"', "A & B", "a<b", "C:\\", "$x$", "特徵四", "![](x)", "<img src=x>", "=1+1"]
ARTICLE = example("article")


def awkward(name):
    """The name is a column, a category, part of the target's name, and a class."""
    table = {name: [name, name, "plain", "plain", name], f"{name} y": [name, name, "no", "no", "no"]}
    return Project(Table.of(table), f"{name} y", Settings(n_estimators=2, learning_rate=0.8))


def _messy():
    random = np.random.RandomState(0)
    age = np.where(random.rand(80) < 0.2, np.nan, random.randint(1, 80, 80))
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.randint(0, 300, 80), "D")
    port = random.choice(np.array(["S", "C", "Q", None]), 80)
    lived = (np.nan_to_num(age, nan=5) < 30) ^ (day.month > 7) ^ (random.rand(80) < 0.1)
    table = Table.of({"age": age, "day": day, "port": port.tolist(), "lived": lived.astype(int)})
    settings = Settings(n_estimators=5, max_leaf_nodes=12, subsample=0.8, validation_fraction=0.2)
    return Project(table, "lived", settings)


def _two_columns(x, y, **settings):
    return Project(Table.of({"x": x, "y": y}), "y", Settings(**settings))


PROJECTS = {name: example(name) for name in EXAMPLES} | {
    "penguins": example("penguins").with_settings(n_estimators=2),
    "overfit": example("overfit").with_settings(n_estimators=12, n_iter_no_change=2),
    "exact": ARTICLE.with_settings(decimals=None),
    "stalled": ARTICLE.with_settings(n_estimators=8, residual_tol=0.0),
    "forced": replace(ARTICLE, forced=(ForcedSplit(1, None, "", "Age", "at_most", 20.0),)),
    "pruned": example("xgboost-regression").with_settings(gamma=150, reg_lambda=1),
    "messy": _messy(),
    "three-classes": _two_columns(range(6), list("aabcbc"), n_estimators=2, decimals=2, learning_rate=0.5),
    "three-classes-xgboost": _two_columns(
        range(6), list("aabcbc"), n_estimators=2, method="xgboost", reg_lambda=1, base_prediction=0.5
    ),
    "quantile": example("outlier").with_settings(loss="quantile", alpha=0.75, n_estimators=2, decimals=None),
    "huber": example("outlier").with_settings(loss="huber", n_estimators=2, max_leaf_nodes=3),
    "huber-held-out": example("li-hang").with_settings(
        loss="huber", alpha=0.6, n_estimators=3, decimals=None, subsample=0.8, validation_fraction=0.2
    ),
    "exponential": ARTICLE.with_settings(loss="exponential", decimals=2),
    "exponential-exact": ARTICLE.with_settings(loss="exponential", decimals=None, base_prediction=0.4),
    "adaboost-by-hand": ARTICLE.with_settings(
        method="adaboost", decimals=2, max_leaf_nodes=2, n_estimators=3
    ),
    "adaboost-three-classes": _two_columns(
        range(9),
        list("aabcbcaab"),
        method="adaboost",
        n_estimators=3,
        max_leaf_nodes=3,
        validation_fraction=0.2,
    ),
    "adaboost-penguins": example("penguins").with_settings(
        method="adaboost", n_estimators=2, learning_rate=1
    ),
    "adaboost-perfect": ARTICLE.with_settings(
        method="adaboost", decimals=None, n_estimators=9, learning_rate=1
    ),
    "adaboost-least-error": example("li-hang-adaboost").with_settings(criterion="error"),
    "adaboost-least-error-three-classes": _two_columns(
        range(9), list("aabcbcaab"), method="adaboost", criterion="error", n_estimators=3, max_leaf_nodes=4
    ),
    "adaboost-chance": example("xor").with_settings(method="adaboost", max_leaf_nodes=2),
    "forest": ARTICLE.with_settings(method="forest", n_estimators=3, decimals=2),
    "forest-numbers": example("weight").with_settings(
        method="forest", n_estimators=8, decimals=None, max_leaf_nodes=2
    ),
    "forest-three-classes": _two_columns(
        range(9), list("aabcbcaab"), method="forest", n_estimators=2, max_leaf_nodes=3
    ),
    "forest-messy": _messy().with_settings(method="forest", n_estimators=2, subsample=1, max_features=2),
    "timed": _two_columns(
        pd.to_timedelta([450, 465, 485, None, 550, 1615.5], "min"), list("nnnyyy"), n_estimators=2
    ),
    "overshoot": _two_columns([1] * 28 + [2, 2], [0] * 29 + [1], n_estimators=4, learning_rate=0.8),
    "overshoot-three-classes": _two_columns(
        [1] * 21 + [2, 2], list("a" * 20 + "cab"), n_estimators=2, learning_rate=1
    ),
    "capped": _two_columns([1] * 28 + [2, 2], [0] * 29 + [1], n_estimators=2, max_delta_step=2),
    "no-split": _two_columns([1, 1, 1], [0, 1, 1], n_estimators=1),
    "thirds": _two_columns([1, 1, 1], [0, 1, 1], n_estimators=1, task="regression"),
    "constant": _two_columns([1, 2, 3], [5, 5, 5], n_estimators=1, task="regression"),
    "tiny": _two_columns([0.001, 0.002, 0.003], [1e-9, 3e-9, 7e-9], n_estimators=2),
    "millions": _two_columns(
        range(6),
        [1.2e6, 8.5e6, 9.9e6, 7.3e6, 12.4e6, 11e6],
        n_estimators=2,
        method="xgboost",
        base_prediction=0.5,
    ),
    "huge": _two_columns([20240101, 20240102, 20240103], [1e20, 3e20, -7e20], n_estimators=2),
}


def samples(*, but=()):
    """Names to parametrize with. `make quick` takes one of each task and method."""
    quick = ("article", "three-classes-xgboost", "pruned", "li-hang-adaboost", "forest")
    return [pytest.param(n, marks=() if n in quick else pytest.mark.slow) for n in PROJECTS if n not in but]


def projects(methods=()):
    """Small random tables, with random settings."""
    starts = st.sampled_from([None] if methods else [None, None, 0.3])
    return st.builds(
        lambda problem, start, pick: Project(
            Table.of(problem[0].to_dict("list")),
            "y",
            Settings(**problem[1], base_prediction=start, loss=any_loss(problem[1], pick), alpha=0.7),
        ),
        problems(methods=methods),
        starts,
        st.integers(0, 3),
    )


def lesson_of(project, language="en", **picked):
    project = PROJECTS[project] if isinstance(project, str) else project
    return open_lesson(project.train(), Translator(language), **picked)


def every_place(lesson):
    """Of the steps that paper shows too."""
    count = lesson.outline.round_count
    rounds = [place for number in range(1, count + 1) for place in lesson.outline.round_places(number)]
    return [Place(), *rounds, Place("model", count)]


def flat(blocks, kind=object):
    for block in blocks:
        if isinstance(block, Beside):
            yield from flat([*block.left, *block.right], kind)
        elif isinstance(block, kind):
            yield block
