"""How the rows' weights change from round to round."""

import numpy as np

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.views.convergence import band_caption, rows_chart


def weights_view(lesson: Lesson, _: int) -> list[Block]:
    t, history = lesson.t, [np.asarray(weights) for weights in lesson.trace.weights]
    done = int(np.argmax([weights.max() for weights in history]))
    row = int(history[done].argmax())
    facts = {"row": lesson.rows.id(row), "round": done, "weight": short(history[done][row]).about}
    chart = rows_chart(lesson, history.__getitem__, t("word.weight"), [], lesson.figures.training)
    return [Text(t("convergence.weights", **facts)), chart, *band_caption(lesson, lesson.figures.training)]
