"""The model's prediction over one or two columns, round by round."""

from collections.abc import Sequence

import numpy as np

from gbdt_app.lesson.blocks import Axis, Surface
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import value_text
from gbdt_engine._inspect import Floats

MOST_FRAMES = 101
MOST_ROWS = 400
_MOST_CATEGORIES = 30


def _axis(lesson: Lesson, column: int, points: int) -> Axis:
    feature, name = lesson.data.features[column], lesson.rules.column_name(column)
    if feature.kind == "category":
        codes = np.arange(min(len(feature.categories), _MOST_CATEGORIES), dtype=np.float64)
        return Axis(name, codes, [(code, lesson.rules.cell_text(column, code)) for code in codes])
    cells = lesson.data.values[column]
    cells = np.zeros(1) if np.isnan(cells).all() else cells.clip(-1e300, 1e300)
    low, high = np.nanmin(cells), np.nanmax(cells)
    margin = 0.04 * (high - low) or 0.5
    unit = {"date": 86_400, "time": 60}.get(feature.kind)
    ticks = np.unique(np.linspace(low, high, 4) // unit * unit) if unit else ()
    return Axis(
        name,
        np.linspace(low - margin, high + margin, points),
        [(at, value_text(at, feature.kind)) for at in ticks],
    )


def surface(lesson: Lesson, columns: Sequence[int], held: Floats, output: int) -> Surface:
    """`held` is a row (columns × 1) with the values of the other columns. The first axis runs fastest."""
    t, trace = lesson.t, lesson.trace
    axes = [_axis(lesson, column, 56 if len(columns) == 2 else 400) for column in columns]
    mesh = [grid.ravel() for grid in np.meshgrid(*(axis.points for axis in axes))]
    values = np.repeat(held, len(mesh[0]), axis=1)
    values[list(columns)] = mesh

    # Of many rounds, the early ones are all kept: they change the picture most.
    count = len(trace.rounds)
    rounds = sorted(
        {
            *range(min(count, 40) + 1),
            *np.linspace(min(count, 40), count, MOST_FRAMES - 40).round().astype(int).tolist(),
        }
    )
    predictions, additions = [], []
    for number, scores in enumerate(trace.ensemble.staged_scores(values)):
        if number in rounds:
            predictions.append(trace.probabilities(scores))
            added = (
                trace.ensemble.round_outputs(number, values)[:, output] if number else np.zeros(len(scores))
            )
            additions.append(lesson.settings.learning_rate * added)

    rows = lesson.rows.on_show(MOST_ROWS)
    places = lesson.data.values[list(columns)][:, rows]
    on_grid = np.all([cells <= axis.points[-1] for cells, axis in zip(places, axes, strict=True)], axis=0)
    rows, places = rows[on_grid], places[:, on_grid]
    words = {
        "model": t("playground.model"),
        "tree": t(
            "playground.tree_for" if lesson.target.owners else "playground.tree",
            label=lesson.target.label(output),
        ),
        "value": lesson.target.axis(output),
        "round": t("word.round"),
        "play": t("nav.play"),
        "pause": t("nav.pause"),
    }
    return Surface(
        axes,
        rounds,
        np.array(predictions)[:, :, output - len(trace.start)],  # a class with no output comes first
        lesson.target.shading(np.array(predictions), output),
        np.array(additions),
        places,
        lesson.data.observed[rows, output],
        [lesson.target.colour(row) for row in rows],
        np.array([trace.gaps(number)[rows, output] for number in rounds]),
        lesson.target.classes,
        words,
    )
