"""Why does a library give something else? Each cause, with what it does to this table's first tree."""

from dataclasses import replace
from typing import Any

import numpy as np

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.numbers import given, short
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.grids import GridColumn, column_grid
from gbdt_engine._inspect import DEFAULTS, Tree, leaf_letters, train

# The default of every setting but those that choose the task, the positive class and the held-out rows.
_UNSET = {
    name: DEFAULTS[name]
    for name in DEFAULTS.keys() - {"task", "positive_class", "validation_fraction", "random_state"}
}
XGBOOST_DEFAULTS: dict[str, Any] = _UNSET | {
    **{"method": "xgboost", "learning_rate": 0.3, "max_depth": 6, "max_leaf_nodes": 64, "n_estimators": 100},
    **{"reg_lambda": 1.0, "min_child_weight": 1.0},
}
_SCIKIT_LEARN_DEFAULTS: dict[str, Any] = _UNSET | {"learning_rate": 0.1, "max_depth": 3, "max_leaf_nodes": 8}
_LIGHTGBM_BINS, _LIGHTGBM_LEAF_ROWS = 255, 20


def why_library(lesson: Lesson, place: Place, _: int | None) -> list[Block]:
    t, own = lesson.t, lesson.trace.rounds[0][place.output]
    runs = {t("why_library.yours"): (lesson.settings, own)}
    for library, defaults in (("scikit-learn", _SCIKIT_LEARN_DEFAULTS), ("xgboost", XGBOOST_DEFAULTS)):
        settings = replace(lesson.settings, **defaults)
        trace = train(lesson.data, replace(settings, n_estimators=1))
        runs[library] = (settings, trace.rounds[0][place.output])
    strongest = [short(max(tree.outputs, key=abs), noise=1e-14).about for _, tree in runs.values()]
    columns: list[GridColumn] = [
        ("", list(runs)),
        (t("setting.learning_rate"), [given(settings.learning_rate) for settings, _ in runs.values()]),
        (t("axis.trees"), [str(settings.n_estimators) for settings, _ in runs.values()]),
        (t("why_library.leaves"), [str(len(tree.leaves())) for _, tree in runs.values()]),
        (t("why_library.strongest"), strongest),
    ]
    said = [t("why_library.defaults")]
    if len(runs["xgboost"][1].leaves()) == 1:
        said.append(t("why_library.no_split"))
    causes = [_ties(lesson), _halved_gain(lesson, place, own), _bins(lesson), _symmetry(lesson, own)]
    return [Text(t.sentences(said)), column_grid(columns, (0,)), *(Text(cause) for cause in causes if cause)]


def _ties(lesson: Lesson) -> str:
    splits = [split for trees in lesson.trace.rounds for tree in trees for split in tree.splits]
    tied = sum(bool(split.tie) for split in splits)
    return lesson.t("why_library.ties" if tied else "why_library.no_ties", count=tied, splits=len(splits))


def _halved_gain(lesson: Lesson, place: Place, tree: Tree) -> str:
    if not tree.splits:
        return ""
    gain = lesson.figures.node(1, place.output, 0).gain(tree.splits[0].question).shown
    half = short(tree.splits[0].gain / 2, truly=gain.fraction / 2 if gain.exact else None)
    return lesson.t("why_library.half", gain=gain.about, half=half.about)


def _bins(lesson: Lesson) -> str:
    t, data, rows = lesson.t, lesson.data, lesson.figures.training
    counts = {
        column: len(np.unique(cells[~np.isnan(cells)]))
        for column, cells in enumerate(data.values[:, rows])
        if data.features[column].kind != "category"
    }
    said = [t("why_library.bins", bins=_LIGHTGBM_BINS, rows=_LIGHTGBM_LEAF_ROWS)]
    if counts and max(counts.values()) > _LIGHTGBM_BINS:
        finest = max(counts, key=counts.__getitem__)
        said.append(t("why_library.binned", column=lesson.rules.column_name(finest), count=counts[finest]))
    if len(rows) < 2 * _LIGHTGBM_LEAF_ROWS:
        said.append(t("why_library.too_few", count=len(rows)))
    return t.sentences(said)


def _symmetry(lesson: Lesson, tree: Tree) -> str:
    depths = [len(tree.nodes[leaf].path) for leaf in leaf_letters(tree)]
    asked = {(len(tree.nodes[split.node].path), split.question) for split in tree.splits if not split.pruned}
    is_symmetric = len(set(depths)) == 1 and len(asked) == depths[0]
    own = lesson.t("why_library.is_symmetric" if is_symmetric else "why_library.not_symmetric")
    return lesson.t.sentences([lesson.t("why_library.symmetric"), own])
