"""Partial dependence: the mean prediction, if every row had the same value in one column."""

import math
from typing import Literal

import numpy as np

from gbdt_app.lesson.blocks import Block, Chart, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.numbers import date_text, short
from gbdt_engine._inspect import Floats

_MOST_ROWS, _MOST_POINTS, _MOST_CATEGORIES = 200, 60, 12
MOST_SENT = _MOST_ROWS * _MOST_POINTS


def dependence(lesson: Lesson, column: int, output: int) -> list[Block]:
    t, name, training = lesson.t, lesson.rules.column_name(column), lesson.figures.training
    cells = lesson.data.values[column, training]
    if np.isnan(cells).all():
        return [Text(t("columns.all_blank", column=name), "caption")]
    rows = training[:: math.ceil(len(training) / _MOST_ROWS)]

    def means(points: Floats) -> Floats:
        changed = np.tile(lesson.data.values[:, rows], len(points))
        changed[column] = points.repeat(len(rows))
        predictions = lesson.trace.scoring.predictions(lesson.trace.ensemble.final_scores(changed))
        return np.asarray(predictions[:, output].reshape(len(points), -1).mean(axis=1))

    said = [t("columns.sampled", shown=len(rows), count=len(training))] if len(rows) < len(training) else []
    if lesson.data.features[column].kind == "category":
        codes, counts = np.unique(cells, return_counts=True)
        points = codes[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]]
        bars = Series("bars", [lesson.rules.cell_text(column, code) for code in points], means(points))
        chart = Chart([bars], name, lesson.target.axis(output), "category")
        if len(points) < len(codes):
            said.append(t("columns.commonest", shown=len(points), count=len(codes)))
    elif 1 < len(edges := _edges(lesson, column, cells)) <= _MOST_POINTS:
        # The curve is level between thresholds, so a slope would show values that the model never gives.
        heights = means((edges[:-1] + edges[1:]) / 2)
        chart = _along(lesson, column, output, "steps", edges, np.append(heights, heights[-1]))
    else:
        points = np.unique(np.nanquantile(cells, np.linspace(0, 1, _MOST_POINTS), method="nearest"))
        chart = _along(lesson, column, output, "dots", points, means(points))
    low, high = (short(end(chart.series[0].y), noise=1e-14).about for end in (min, max))
    key = "columns.no_dependence" if low == high else "columns.dependence"
    return [Text(t.sentences([t(key, column=name, low=low, high=high), *said])), chart]


def _edges(lesson: Lesson, column: int, cells: Floats) -> Floats:
    """Returns the column's least and greatest value, and every threshold between them."""
    asked = (split.question for trees in lesson.trace.rounds for tree in trees for split in tree.splits)
    cuts = [each.value for each in asked if each.column == column and each.test == "at_most"]
    low, high = np.nanmin(cells), np.nanmax(cells)
    return np.unique(np.clip([low, high, *cuts], low, high))


def _along(
    lesson: Lesson, column: int, output: int, kind: Literal["steps", "dots"], x: Floats, y: Floats
) -> Chart:
    name, y_title = lesson.rules.column_name(column), lesson.target.axis(output)
    holds = lesson.data.features[column].kind
    if holds == "date":
        return Chart([Series(kind, [*map(date_text, x)], y)], name, y_title, "date")
    if holds == "time":
        return Chart([Series(kind, x / 3600, y)], lesson.t("columns.in_hours", column=name), y_title)
    return Chart([Series(kind, x, y)], name, y_title)
