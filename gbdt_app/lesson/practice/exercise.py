"""Small seeded tables to practise on."""

from itertools import count
from typing import Any

import numpy as np

from gbdt_app.lesson.advice import diagnose
from gbdt_app.lesson.practice.maker import maker_of
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.tables.table import Table
from gbdt_engine import Settings
from gbdt_engine._inspect import TaskName, applies

_ROWS = 6
_PATIENCE = 200  # tables to try before a tie is let pass: gradients of ±1 tie often


def exercise(seed: int, task: TaskName, like: Settings, t: Translator) -> Project:
    """Returns six rows and settings that give a few full trees by hand, with no tie or other surprise."""
    random = np.random.RandomState(seed)
    own: dict[TaskName, dict[str, Any]] = {
        "binary": {"positive_class": t("exercise.yes")},
        "multiclass": {"max_leaf_nodes": 2},
    }
    shared: dict[str, Any] = {
        "learning_rate": 0.5,
        "max_leaf_nodes": 3,
        "n_estimators": 2,
        "decimals": 2,
        "method": like.method,
        "loss": like.loss,
        "alpha": like.alpha,
        "criterion": like.criterion,
    }
    shared |= own.get(task, {}) | dict(maker_of(like.method).exercise_settings)
    settings = Settings(**shared, reg_lambda=int(applies("reg_lambda", like)))
    for attempt in count():
        project = Project(_table(random, task, t), t(f"exercise.target.{task}"), settings)
        trace = project.train()
        is_full = all(
            len(tree.leaves()) == settings.max_leaf_nodes for trees in trace.rounds for tree in trees
        )
        surprises = [note for note in diagnose(trace) if note.code != "ties" or attempt < _PATIENCE]
        if is_full and trace.stopped_by == "n_estimators" and not surprises:
            break
    return project


def _table(random: np.random.RandomState, task: TaskName, t: Translator) -> Table:
    yes, no = t("exercise.yes"), t("exercise.no")
    targets: dict[TaskName, list[Any]] = {
        "binary": [yes, no, *([yes, yes, yes, no] if random.randint(2) else [yes, no, no, no])],
        "multiclass": list("AAABBC"),
        "regression": random.randint(40, 100, _ROWS).tolist(),
    }
    return Table.of(
        {
            t("exercise.hours"): random.permutation(12)[:_ROWS] + 1,
            t("exercise.attended"): random.permutation([yes, no] * (_ROWS // 2)).tolist(),
            t(f"exercise.target.{task}"): random.permutation(targets[task]).tolist(),
        }
    )
