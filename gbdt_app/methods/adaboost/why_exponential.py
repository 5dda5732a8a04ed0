"""AdaBoost as boosting on the exponential loss: its say is the best step, and its weights are the losses."""

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.methods.adaboost.figures import adaboost_figures


def why_exponential(lesson: Lesson, place: Place, followed: int | None) -> list[Block]:
    t, trace, figures, done = lesson.t, lesson.trace, adaboost_figures(lesson), place.round - 1
    say, ending, training = figures.say(place.round), figures.ending(place.round), figures.training
    votes = figures.tree(place.round).votes[lesson.replay(place).leaves.of_row]
    step = np.eye(len(trace.start))[votes] if lesson.target.owners else 2.0 * votes[:, None] - 1

    def loss_at(size: float) -> float:
        return float(trace.reported_losses(trace.scores[done] + size * step)[training].mean())

    sizes = np.linspace(0, 2 * say.value, 61) if say.value else np.linspace(-1, 1, 61)
    series = [
        Series("line", sizes, [*map(loss_at, sizes)], "accent"),
        Series("dots", [say.value], [loss_at(say.value)], "followed", f"α {stated(say)}"),
    ]
    chart = Chart(series, t("why_exponential.axis"), lesson.of_loss("name"), height=260)

    rows = np.intersect1d(lesson.rows.on_show(example=followed), training)
    own, total = [figures.row(row) for row in rows], figures.loss_sum(done)
    shares = [short(row.loss(done).value / total.value) for row in own] if total.value else []
    columns = [
        grids.row_column(lesson, rows),
        grids.figure_column(None, [row.loss(done) for row in own]),
        *([("L / ΣL ≈", shares)] if shares else []),
        grids.figure_column(None, [row.weight(done) for row in own], result=True),
    ]
    said = [
        lesson.of_loss("why_exponential"),
        t("why_exponential.perfect" if ending == "perfect" else "why_exponential.say"),
    ]
    about_weights = [t("why_exponential.weights", total=total.shown.about)]
    if lesson.settings.decimals is not None:
        about_weights.append(t("why_exponential.rounded"))
    caption = Text(t.sentences(about_weights), "caption")
    return [Text(t.sentences(said)), Beside([chart], [caption, grids.column_grid(columns)])]
