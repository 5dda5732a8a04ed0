"""The loss, worked out row by row."""

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.arithmetic import over
from gbdt_app.lesson.blocks import Block, Formula, Result, Text
from gbdt_app.lesson.figures import figure, relation
from gbdt_app.lesson.lesson import Lesson
from gbdt_engine._inspect import Indices


def loss_worked_out(lesson: Lesson, rounds_done: int, rows: Indices) -> list[Block]:
    t, trace, figures = lesson.t, lesson.trace, lesson.figures
    scores = trace.scores[rounds_done]
    losses = trace.reported_losses(scores)
    columns = [grids.target_column(lesson, rows)]
    if lesson.task != "multiclass":
        columns.append(grids.figure_column("F", [figures.kept(score) for score in scores[rows, 0]]))
    if lesson.classes:
        columns.append(grids.figure_column(t("why_loss.own"), [figure(p) for p in np.exp(-losses[rows])]))
    header = "−ln p" if lesson.classes else "(y − F)²"
    columns.append(grids.figure_column(header, [figure(loss) for loss in losses[rows]], result=True))

    counted = losses[~trace.held_out]
    total, mean = figure(counted.sum()), figure(trace.training_losses[rounds_done])
    parts = (over(total, str(len(counted))), relation(total, mean), Result(mean))
    sentences = [t("why_loss.classes" if lesson.classes else "why_loss.regression", round=rounds_done)]
    if lesson.classes and lesson.settings.decimals is not None:
        sentences.append(t("why_loss.unrounded"))
    return [
        Text(t.sentences(sentences)),
        grids.row_grid(lesson, rows, columns),
        Formula(t(f"loss.{lesson.task}"), parts),
    ]
