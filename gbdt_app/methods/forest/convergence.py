"""How the out-of-bag error falls as trees are added."""

import numpy as np

from gbdt_app.lesson.blocks import Block, Chart, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.views.convergence import accuracies
from gbdt_engine._inspect import Floats, Mask, out_of_bag


def out_of_bag_view(lesson: Lesson, _: int) -> list[Block]:
    t, trace = lesson.t, lesson.trace
    errors = np.array([each.error for each in out_of_bag(trace)])
    if np.isnan(errors[-1]):
        return [Text(t("forest.oob.none"))]

    def error_on(rows: Mask) -> Floats:
        if lesson.target.classes:
            return 1 - accuracies(lesson, rows)[1:]
        return np.array([trace.reported_losses(scores)[rows].mean() for scores in trace.scores[1:]])

    rounds, known, training = np.arange(1.0, len(errors) + 1), ~np.isnan(errors), error_on(~trace.held_out)
    series = [
        Series("line", rounds, training, "accent", t("word.training")),
        Series("line", rounds[known], errors[known], 2, t("convergence.view.out_of_bag")),
    ]
    said = []
    if trace.held_out.any():
        held_out = error_on(trace.held_out)
        series.append(Series("line", rounds, held_out, "followed", t("word.held_out")))
        said.append(t("convergence.held_out_error", error=short(held_out[-1], noise=1e-24).about))
    facts = {"error": short(errors[-1]).about, "training": short(training[-1], noise=1e-24).about}
    chart = Chart(series, t("axis.trees"), lesson.of_loss("error"), "whole", height=380)
    return [Text(t.sentences([*said, t("convergence.out_of_bag", **facts)])), chart]
