"""Why the median? A leaf's loss for every output, with the mean residual beside the output that it takes."""

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import core
from gbdt_app.lesson.maths.expressions import evaluate
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.outline import Place
from gbdt_app.methods.boosting.why_gradient import LossCurve
from gbdt_engine._inspect import leaf_letters


def why_middle(lesson: Lesson, place: Place, node: int | None) -> list[Block]:
    t, tree = lesson.t, lesson.replay(place).tree
    leaf = lesson.node(place, node if node in tree.leaves() else lesson.focus_leaf(place))
    curve, gaps = LossCurve(lesson, place, leaf.rows), leaf.gaps
    mean, taken = float(gaps.mean()), float(evaluate(core(leaf.output)))
    margin = 0.1 * float(np.ptp(gaps)) or 1.0
    corners = np.quantile(gaps, np.linspace(0, 1, min(len(gaps), 40)), method="nearest")
    shifts = np.union1d(np.linspace(gaps.min() - margin, gaps.max() + margin, 61), [*corners, mean, taken])

    def named(key: str, shift: float) -> str:
        return f"{t(key)} {short(shift, noise=1e-13 * margin).about}"

    series = [
        Series("line", shifts, [*map(curve.height, shifts)], "accent", t("why_divide.loss")),
        Series("dots", [mean], [curve.height(mean)], "muted", named("why_divide.mean_residual", mean)),
        Series("ring", [taken], [curve.height(taken)], "followed", named("word.output", taken)),
    ]
    x_title = t("why_divide.axis", letter=leaf_letters(tree)[leaf.node])
    told: list[Block] = [
        Text(lesson.of_loss("why_divide.idea")),
        Text(lesson.of_loss("why_divide.library"), "note"),
    ]
    return [Beside([Chart(series, x_title, t("why_divide.loss"), height=360)], told)]
