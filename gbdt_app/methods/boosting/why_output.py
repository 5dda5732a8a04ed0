"""Why divide by that? A leaf's loss, the parabola that stands in for it, and their lowest points."""

import math
from collections.abc import Callable

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Formula, Mark, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.arithmetic import stated
from gbdt_app.lesson.maths.expressions import Constant, evaluate
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.maths.printing import in_letters, letters
from gbdt_app.lesson.outline import Place
from gbdt_app.methods.boosting.why_gradient import LossCurve
from gbdt_engine._inspect import leaf_letters


def why_divide(lesson: Lesson, place: Place, node: int | None) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    leaf = lesson.node(place, node if node in replay.tree.leaves() else lesson.focus_leaf(place))
    curve, reg_lambda = LossCurve(lesson, place, leaf.rows), replay.criterion.reg_lambda
    mean, newton, best = leaf.mean_residual.value, float(evaluate(leaf.newton_step)), None
    if reg_lambda or lesson.formulas.has_best_output(lesson.data.observed[leaf.rows, place.output]):
        scale = lesson.formulas.score_scale(float(np.abs(replay.residuals[leaf.rows]).max()))
        best = _lowest_point(lambda shift: curve.fall(shift) - reg_lambda * shift, max(scale, 1e-300))

    def loss(shift: float) -> float:
        return curve.height(shift) + reg_lambda * shift * shift / 2

    places = [0.0, mean, newton, best or 0.0]
    margin = 0.6 * float(np.ptp(places)) or 1.0
    shifts = np.linspace(min(places) - margin, max(places) + margin, 81).clip(-1e150, 1e150)
    parabola = loss(0) - leaf.residual_sum.value * shifts + float(evaluate(leaf.denominator)) * shifts**2 / 2

    def named(key: str, shift: float) -> str:
        return f"{t(key)} {short(shift, noise=1e-13 * margin).about}"

    series = [
        Series("line", shifts, [loss(shift) for shift in shifts], "accent", t("why_divide.loss")),
        Series("dashes", shifts, parabola, "muted", t("why_divide.parabola")),
        Series("dots", [mean], [loss(mean)], "muted", named("why_divide.mean_residual", mean)),
        Series("dots", [newton], [loss(newton)], "accent", named("why_divide.newton_step", newton)),
    ]
    if best is not None:
        series.append(
            Series("ring", [best], [loss(best)], "followed", named("why_divide.true_minimum", best))
        )
    letter, output = leaf_letters(replay.tree)[leaf.node], leaf.output
    if lesson.formulas.shortens_step and not math.isclose(output.value, newton):
        name = f"{t('leaf_name', letter=letter)}: γ {stated(output)}"
        series.append(Series("dots", [output.value], [loss(output.value)], place.output, name))
    x_title = t("why_divide.axis", letter=letter)
    chart = Chart(series, x_title, t("why_divide.loss"), marks=[Mark("x", newton)], height=360)

    bend = letters(leaf.denominator * Constant("γ"))
    derivation: list[Block] = [
        Text(lesson.of_loss("why_divide.idea")),
        Formula(t("why_divide.parabola"), (f"L(γ) ≈ L(0) − Σr × γ + ½ × {bend}²",)),
        Formula(t("why_divide.flat"), (f"−Σr + {bend} = 0",)),
        Formula(t("why_divide.newton_step"), ("γ = ", *in_letters(leaf.newton_step))),
    ]
    remarks = {
        "why_divide.pure": best is None,
        "why_divide.penalty": reg_lambda > 0,
        "why_divide.many_classes": lesson.formulas.shortens_step,
        "why_divide.rounded": lesson.settings.decimals is not None and lesson.formulas.has_link,
    }
    return [
        Beside([chart], derivation),
        *(Text(t(key), "note") for key, applies in remarks.items() if applies),
    ]


def _lowest_point(fall: Callable[[float], float], reach: float) -> float:
    """By bisection on the slope."""
    while reach < 1e300 and (fall(reach) > 0 or fall(-reach) < 0):
        reach *= 2
    low, high = -reach, reach
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if fall(middle) > 0 else (low, middle)
    return 0.0 if abs(high) < 1e-13 * reach else high
