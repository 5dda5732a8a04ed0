"""The step that measures how wrong each row is."""

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Beside, Chart, Grid, Series, Step
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.workings.rows import residual_lines
from gbdt_engine._inspect import Indices, TreeReplay

_ROWS_IN_CHART = 60


def step(lesson: Lesson, place: Place) -> Step:
    t, replay, example = lesson.t, lesson.replay(place), lesson.rows.example
    residual = lesson.node(place, 0).residual
    worst, told = widest_gap(replay)
    largest, skipped = residual(worst).shown, np.flatnonzero(~replay.drawn & ~lesson.trace.held_out)
    gap = lesson.node(place, 0).gap(worst).shown
    sentences = [
        lesson.of_loss(
            "residuals.meaning", label=lesson.target.label(place.output), target=lesson.target.name
        ),
        t(told, row=lesson.rows.id(worst), residual=largest.about, gap=gap.about)
        if gap.number
        else t(f"{told}_zero"),
        t("residuals.subsample", count=len(skipped), rows=lesson.rows.listed(skipped))
        if len(skipped)
        else t("residuals.next"),
    ]
    chart = [rows_chart(lesson, place), *residual_lines(lesson, place, example, lesson.row_name(example))]
    table = grid(lesson, place, lesson.rows.on_show())
    return Step(lesson.kicker(place), t("residuals.title"), sentences, [Beside(chart, [table], 0.54)])


def widest_gap(replay: TreeReplay) -> tuple[int, str]:
    """The row, and the message that says which rows were looked at."""
    row = int(np.argmax(np.where(replay.drawn, np.abs(replay.before.gaps[:, replay.output]), -1)))
    return row, "residuals.largest" if replay.drawn.all() else "residuals.largest_used"


def grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    done, k, own = place.round - 1, place.output, [lesson.figures.row(row) for row in rows]
    gaps = [grids.figure_column(lesson.t("grid.gap"), [row.gap(done, k) for row in own], result=True)]
    gaps *= not lesson.trace.loss.gradient_is_gap
    columns = [
        grids.target_column(lesson, rows),
        *([grids.figure_column("y", [row.observed(k) for row in own])] if lesson.target.classes else []),
        grids.figure_column(None, [row.prediction(done, k) for row in own]),
        *gaps,
        grids.figure_column(lesson.t("grid.residual"), [row.residual(done, k) for row in own], result=True),
    ]
    return grids.row_grid(lesson, rows, columns, lesson.replay(place).drawn)


def rows_chart(lesson: Lesson, place: Place, with_gaps: bool = True) -> Chart:
    t, rows, followed = lesson.t, lesson.rows.on_show(_ROWS_IN_CHART), lesson.rows.followed
    observed, numbers = lesson.data.observed[:, place.output], lesson.data.row_numbers.astype(np.float64)
    x, predicted = numbers[rows], lesson.replay(place).before.predictions[rows, place.output]
    series = [Series("ticks" if np.ptp(predicted) else "dashes", x, predicted, "muted", t("word.predicted"))]
    if with_gaps:
        series.append(Series("gaps", x, observed[rows], "muted", t("word.residual"), predicted))
    for tag, members in lesson.target.groups(rows):
        series.append(Series("dots", numbers[members], observed[members], tag.colour, tag.text))
    if followed is not None:
        series.append(Series("ring", [numbers[followed]], [observed[followed]], "followed"))
    count = lesson.rows.count
    x_title = t("word.row") if len(rows) == count else t("chart.some_rows", shown=len(rows), count=count)
    y_range = (-0.08, 1.08) if lesson.target.classes else None
    return Chart(
        series, x_title, lesson.target.axis(place.output), "whole", y_range, height=330 if with_gaps else 280
    )
