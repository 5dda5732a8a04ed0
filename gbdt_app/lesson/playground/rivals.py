"""Why not one big tree? Four methods, each fitted to the same few samples of the rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gbdt_app import progress
from gbdt_app.lesson.blocks import Colour
from gbdt_app.lesson.maths.numbers import percent, short
from gbdt_app.lesson.playground.plane import Axis, Dots, Plane
from gbdt_app.lesson.playground.shades import Key, Shades, shade
from gbdt_app.lesson.rules import Rules
from gbdt_app.lesson.target import TARGETS
from gbdt_app.locales import Translator
from gbdt_app.project import costs, limits
from gbdt_app.tables import Table
from gbdt_engine import Settings
from gbdt_engine._inspect import Dataset, Floats, Indices, Mask, Trace, train

SAMPLES = 5
_HELD_OUT = 0.5
_MOST_ROWS, _MOST_TREES = 1500, 60
_FLAT = 0.7  # the strength of a class's shade: one tree is always sure, so sureness would not compare


class Rival(NamedTuple):
    name: str
    about: str
    cells: list[Indices]  # by sample
    curves: list[Floats]  # by sample, for a number over one column
    variance_cells: Indices
    variance_dots: Floats  # from 0 to 1
    variance: str
    error: str


@dataclass(frozen=True)
class Rivals:
    colours: Sequence[Colour]
    across: Axis
    up: Axis
    edges: tuple[Floats, Floats]
    dots: Dots
    dot_shades: Indices
    variance_shade: int
    drawn: list[Mask]  # by sample
    keys: list[Key]
    rivals: list[Rival]
    verdict: str
    caption: str


def contenders(data: Dataset, chosen: Settings) -> dict[str, Settings]:
    """Returns each method's settings. Boosters take the reader's rate and leaf cap; other trees are big."""
    small = Settings(
        learning_rate=chosen.learning_rate,
        max_leaf_nodes=chosen.max_leaf_nodes,
        n_estimators=min(chosen.n_estimators, _MOST_TREES),
        validation_fraction=_HELD_OUT,
    )
    big = replace(small, max_leaf_nodes=limits.MAX_LEAVES, learning_rate=1)
    # AdaBoost's first tree is a plain Gini tree, as gradient boosting's at rate 1 is a plain regression tree.
    lone = replace(big, n_estimators=1, method="adaboost" if data.classes else "classic")
    forest = replace(big, method="forest", max_features=1)
    adaboost = {"adaboost": replace(small, method="adaboost")} if data.classes else {}
    return {"tree": lone, "forest": forest, **adaboost, "boosting": small}


def _narrowed(data: Dataset, columns: Sequence[int]) -> Dataset:
    """Keeps only the pictured columns, so that the picture is the whole model, and rows of every class."""
    spread = np.linspace(0, len(data.observed) - 1, _MOST_ROWS).astype(np.intp)
    rows = np.union1d(spread, np.unique(data.class_of_row, return_index=True)[1])
    return replace(
        data,
        features=tuple(data.features[column] for column in columns),
        values=data.values[list(columns)].take(rows, axis=1),
        observed=data.observed[rows],
        row_numbers=data.row_numbers[rows],
    )


def _answers(trace: Trace, scores: Floats) -> Floats:
    return trace.classify(scores).astype(float) if trace.data.classes else scores[:, 0]


def _apart(data: Dataset, first: Floats, second: Floats) -> Floats:
    """Returns the distance between predictions, which is 1 for two classes that differ."""
    return np.asarray(first != second, float) if data.classes else np.abs(first - second)


def _error(trace: Trace) -> float:
    data = trace.data
    truth = data.class_of_row.astype(float) if data.classes else data.observed[:, 0]
    return float(_apart(data, _answers(trace, trace.scores[-1]), truth)[trace.held_out].mean())


def _changes(data: Dataset, by_sample: Sequence[Floats]) -> Floats:
    """Returns how far apart two samples' predictions are, averaged over all pairs of samples."""
    return np.asarray(np.mean([_apart(data, *pair) for pair in combinations(by_sample, 2)], axis=0))


def _variance(data: Dataset, by_sample: Sequence[Floats]) -> float:
    """Returns the variance of a row's prediction across the samples, averaged over the rows.

    It is half the mean squared difference between two samples. Two different classes count as 1 apart.
    """
    return float(np.mean([_apart(data, *pair) ** 2 for pair in combinations(by_sample, 2)])) / 2


def seconds_for(whole: Dataset, columns: Sequence[int], chosen: Settings) -> float:
    data = _narrowed(whole, columns)
    return SAMPLES * sum(costs.of_fit(data, each) for each in contenders(data, chosen).values())


def rivals_view(
    whole: Dataset, columns: Sequence[int], chosen: Settings, extent: Table | None, t: Translator
) -> Rivals:
    data = _narrowed(whole, columns)
    fits = {}
    for name, settings in progress.counted(contenders(data, chosen).items()):
        limits.check_work(data, settings)
        seeds = progress.counted(range(SAMPLES))
        fits[name] = [train(data, replace(settings, random_state=seed)) for seed in seeds]
    target = TARGETS[data.task.name](fits["tree"][0], t)
    shades = Shades(fits["tree"][0], target)
    plane = Plane(Rules(data, t), range(len(columns)), extent=extent)
    mesh = plane.mesh(
        tree for each in fits.values() for fit in each for trees in fit.rounds for tree in trees
    )
    dots, up, is_line = plane.dots(), plane.up(target.axis(0)), not plane.is_map and not data.classes

    pictured = {
        name: [_answers(fit, fit.ensemble.final_scores(mesh.values)) for fit in each]
        for name, each in fits.items()
    }
    # Variance is taken at the rows: the picture's empty corners matter to no prediction.
    answers = {name: [_answers(fit, fit.scores[-1]) for fit in each] for name, each in fits.items()}
    at_rows = {name: _changes(data, each) for name, each in answers.items()}
    variances = {name: _variance(data, each) for name, each in answers.items()}
    errors = {name: float(np.mean([*map(_error, each)])) for name, each in fits.items()}
    reach = max(each.max() for each in at_rows.values()) or 1

    def figure(value: float) -> str:
        return percent(value) if data.classes else short(value).about

    def rival(name: str) -> Rival:
        cells = [shade(each, _FLAT) if data.classes else shades.of_numbers(each) for each in pictured[name]]
        counts = {len(fit.rounds) for fit in fits[name]}  # AdaBoost may stop early
        size = "one_tree" if name == "tree" else "trees" if len(counts) == 1 else "trees_at_most"
        return Rival(
            t(f"rivals.name.{name}"),
            t(f"rivals.{size}", count=max(counts), leaves=fits[name][0].settings.max_leaf_nodes),
            [] if is_line else cells,
            [up.place(each) for each in pictured[name] if is_line],
            shade(shades.accent, _FLAT * _changes(data, pictured[name]) / reach)[: 0 if is_line else None],
            (at_rows[name][dots.rows] / reach * (not is_line)).round(2),
            t("rivals.variance", amount=short(variances[name]).about),
            t(f"rivals.error.{target.kind}", amount=figure(errors[name])),
        )

    def leader(key: str, amounts: dict[str, float], extreme: float, write: Callable[[float], str]) -> str:
        """Names the methods at an extreme. Those whose figures print alike share the place."""
        names = [name for name, amount in amounts.items() if write(amount) == write(extreme)]
        if len(names) == len(amounts):
            return t(f"{key}_level")
        return t(key, names=[t(f"rivals.name.{name}") for name in names], amount=write(extreme))

    verdict = [
        leader("rivals.varies_most", variances, max(variances.values()), lambda value: short(value).about),
        leader("rivals.predicts_best", errors, min(errors.values()), figure),
    ]
    drawn = [~fit.held_out for fit in fits["tree"]]
    caption = [
        t("rivals.samples", count=SAMPLES, drawn=int(drawn[0].sum()), rows=len(drawn[0])),
        t(f"rivals.meaning.{target.kind}"),
    ]
    if len(columns) < len(whole.features):
        caption.append(t("rivals.only", columns=[axis.title for axis in plane.axes]))
    return Rivals(
        shades.colours,
        plane.axes[0],
        up,
        (mesh.across, mesh.up),
        dots,
        shades.of_rows(dots.rows, plane.is_map),
        int(shade(shades.accent)),
        [each[dots.rows] for each in drawn],
        shades.keys(plane.is_map),
        [rival(name) for name in fits],
        t.sentences(verdict),
        t.sentences(caption),
    )
