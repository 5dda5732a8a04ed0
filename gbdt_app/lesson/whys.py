"""Answers to the questions that learners ask most, each for the step where it arises."""

import numpy as np

from gbdt_app.lesson import arithmetic
from gbdt_app.lesson.arithmetic import over
from gbdt_app.lesson.blocks import Beside, Block, Chart, Formula, Grid, GridRow, Mark, Series, Text
from gbdt_app.lesson.figures import date_text, figure, relation
from gbdt_app.lesson.lesson import Lesson, leaf_letters
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import LOSSES, Floats, Indices, TreeReplay, safe_ratio

CANDIDATES_LISTED = 8
_MOST_POINTS = 400
_MOST_BARS = 20


def why_this_split(lesson: Lesson, place: Place, column: int) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    node = replay.tree.splits[place.split].node
    ranked = replay.search(node).ranked(CANDIDATES_LISTED)
    if not ranked:
        return [Text(t("why_split.no_candidates"))]
    rows, floor = replay.rows(node), ranked[0].gain - replay.criterion.tolerance
    listed = []
    for rank, (question, gain) in enumerate(ranked):
        yes, no = arithmetic.sides(lesson, rows, question)
        verdict = t("why_split.best") if rank == 0 else t("why_split.tied") if gain >= floor else ""
        cells = [
            lesson.question_text(question),
            f"{len(yes)} / {len(no)}",
            arithmetic.gain_figure(replay, gain).about,
            verdict,
        ]
        listed.append(GridRow(cells, "chosen" if rank == 0 else "plain"))
    headers = [t("word.question"), t("why_split.sides"), t("word.gain"), ""]
    weight = arithmetic.curvature_name(lesson) if lesson.is_xgboost else "n"
    return [
        Text(t("why_split.residuals_not_classes")),
        Beside([Grid(headers, listed, text_columns=(0,))], [_gain_chart(lesson, replay, node, column)]),
        Text(t("why_split.arithmetic", question=lesson.question_text(ranked[0].question))),
        Formula(
            t("why_split.group_score"),
            (over("(Σr)²", arithmetic.plus_lambda(lesson, weight, in_letters=True)),),
        ),
        arithmetic.gain_formula(lesson, replay, node, ranked[0].question),
    ]


def _gain_chart(lesson: Lesson, replay: TreeReplay, node: int, column: int) -> Block:
    t, kind, name = lesson.t, lesson.data.features[column].kind, lesson.column_name(column)
    candidates = list(replay.search(node).candidates(column))
    if not candidates:
        return Text(t("why_split.column_has_none", column=name), "note")
    cuts = [each for each in candidates if each.question.test == "at_most"]
    if not cuts:
        best = sorted(candidates, key=lambda each: -each.gain)[:_MOST_BARS]
        bars = Series(
            "bars", [lesson.condition(each.question) for each in best], [each.gain for each in best]
        )
        return Chart([bars], "", t("word.gain"), "category", height=300, sideways=True)

    has_blanks = bool(np.isnan(lesson.data.values[column, replay.rows(node)]).any())
    series = []
    for blank_is_yes in (False, True) if has_blanks else (None,):
        own = [each for each in cuts if blank_is_yes in (None, each.question.blank_is_yes)]
        # Thinning keeps the best of each run, so the peak is never lost.
        stride = -(-len(own) // _MOST_POINTS) or 1
        own = [max(own[at : at + stride], key=lambda each: each.gain) for at in range(0, len(own), stride)]
        x = [date_text(each.question.value) if kind == "date" else each.question.value for each in own]
        label = t("why_split.blanks_yes" if blank_is_yes else "why_split.blanks_no") if has_blanks else ""
        series.append(
            Series("line", x, [each.gain for each in own], "muted" if blank_is_yes else "accent", label)
        )
    marks = [
        Mark("y", each.gain, lesson.condition(each.question))
        for each in candidates
        if each.question.test == "is_blank"
    ]
    x_title = t("why_split.threshold_on", column=name)
    return Chart(
        series, x_title, t("word.gain"), "date" if kind == "date" else "number", marks=marks, height=300
    )


def _shifted(replay: TreeReplay, rows: Indices, shift: float) -> Floats:
    scores: Floats = replay.trace.scores[replay.round_number - 1][rows].copy()
    scores[:, replay.output] += shift
    return scores


def loss_after(replay: TreeReplay, rows: Indices, shift: float) -> float:
    """The summed loss of some rows if their score moved by `shift`. Squared error carries its ½."""
    trace = replay.trace
    return float(trace.loss.row_losses(trace.data.observed[rows], _shifted(replay, rows, shift)).sum())


def _pull(replay: TreeReplay, rows: Indices, shift: float) -> float:
    """Σr after the shift, with nothing rounded: minus the slope of `loss_after`."""
    trace = replay.trace
    return float(
        (trace.data.observed[rows] - trace.loss.link(_shifted(replay, rows, shift)))[:, replay.output].sum()
    )


def true_minimum(replay: TreeReplay, rows: Indices) -> float | None:
    """The output with the least loss, by bisection on the slope. A pure leaf has none, unless λ > 0."""
    trace, reg_lambda = replay.trace, replay.criterion.reg_lambda
    observed = trace.data.observed[rows, replay.output]
    if trace.data.task.name != "regression" and np.ptp(observed) == 0 and reg_lambda == 0:
        return None

    def falls_at(shift: float) -> bool:
        return _pull(replay, rows, shift) > reg_lambda * shift

    reach = (
        max(float(np.abs(replay.residuals[rows]).max()), 1e-300)
        if trace.data.task.name == "regression"
        else 1.0
    )
    while reach < 1e300 and (falls_at(reach) or _pull(replay, rows, -reach) < -reg_lambda * reach):
        reach *= 2
    low, high = -reach, reach
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if falls_at(middle) else (low, middle)
    return 0.0 if abs(high) < 1e-13 * reach else high


def why_divide(lesson: Lesson, place: Place) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    leaf = lesson.focus_leaf(replay)
    rows, sums, reg_lambda = replay.rows(leaf), replay.sums(leaf), replay.criterion.reg_lambda
    newton = float(safe_ratio(np.array(sums.residuals), np.array(sums.curvatures + reg_lambda)))
    mean, best = sums.residuals / len(rows), true_minimum(replay, rows)

    def loss(shift: float) -> float:
        return loss_after(replay, rows, shift) + reg_lambda * shift * shift / 2

    places = [0.0, mean, newton, best or 0.0]
    margin = 0.6 * float(np.ptp(places)) or 1.0
    shifts = np.linspace(min(places) - margin, max(places) + margin, 81).clip(-1e150, 1e150)
    parabola = loss(0) - sums.residuals * shifts + (sums.curvatures + reg_lambda) * shifts**2 / 2

    def named(key: str, shift: float) -> str:
        return f"{t(key)} {figure(shift, noise=1e-13 * margin).about}"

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
    x_title = t("why_divide.axis", letter=leaf_letters(replay.tree)[leaf])
    chart = Chart(series, x_title, t("why_divide.loss"), marks=[Mark("x", newton)], height=360)

    curvature = arithmetic.curvature_name(lesson)
    penalised = (
        f"({arithmetic.plus_lambda(lesson, curvature, in_letters=True)})" if lesson.is_xgboost else curvature
    )
    derivation: list[Block] = [
        Text(t(f"why_divide.idea.{'regression' if lesson.task == 'regression' else 'classes'}")),
        Formula(t("why_divide.parabola"), (f"L(γ) ≈ L(0) − Σr × γ + ½ × {penalised} × γ²",)),
        Formula(t("why_divide.flat"), (f"−Σr + {penalised} × γ = 0",)),
        Formula(
            t("why_divide.newton_step"), ("γ =", over("Σr", arithmetic.plus_lambda(lesson, curvature, True)))
        ),
    ]
    remarks = {
        "why_divide.pure": best is None,
        "why_divide.penalty": reg_lambda > 0,
        f"why_divide.many_classes.{lesson.settings.method}": lesson.task == "multiclass",
        "why_divide.rounded": lesson.settings.decimals is not None and lesson.task != "regression",
    }
    return [
        Beside([chart], derivation),
        *(Text(t(key), "note") for key, applies in remarks.items() if applies),
    ]


def why_gradient(lesson: Lesson, place: Place) -> list[Block]:
    t, replay, row = lesson.t, lesson.replay(place), lesson.example_row
    rows = np.array([row])
    score, residual = lesson.trace.scores[place.round - 1][row, place.output], _pull(replay, rows, 0)
    reach = (2 * abs(residual) or 1.0) if lesson.task == "regression" else 4.0
    shifts, here = np.linspace(-reach, reach, 81), loss_after(replay, rows, 0)
    near = np.array([-0.5, 0.5]) * reach
    slope = figure(-residual, noise=1e-14 * abs(score))
    series = [
        Series(
            "line",
            score + shifts,
            [loss_after(replay, rows, s) for s in shifts],
            "accent",
            t("why_divide.loss"),
        ),
        Series(
            "dashes",
            score + near,
            here - residual * near,
            "muted",
            t("why_gradient.tangent", slope=slope.about),
        ),
        Series("dots", [score], [here], lesson.row_colour(row), t("row_number", row=lesson.row_name(row))),
    ]
    losses = {
        "binary": "L = −y ln p − (1 − y) ln(1 − p)",
        "multiclass": "L = −Σₖ yₖ ln pₖ",
        "regression": "L = ½ (y − F)²",
    }
    difference = "F − y" if lesson.task == "regression" else "p − y"
    told: list[Block] = [
        Text(t("why_gradient.idea", row=lesson.row_name(row))),
        Formula(t("why_divide.loss"), (losses[lesson.task],)),
        Formula(
            t("why_gradient.slope"), (over("dL", "dF"), f"= {difference} = −r {relation(slope)} {slope}")
        ),
        Text(t("why_gradient.conclusion")),
    ]
    in_table = lesson.residual(replay.residuals[row])
    if lesson.settings.decimals is not None and in_table.number != -slope.number:
        told.append(Text(t("why_gradient.rounded", residual=in_table), "note"))
    return [Beside([Chart(series, t("axis.score"), t("why_divide.loss"), height=320)], told)]


def _log_odds(lesson: Lesson, scores: Floats, output: int) -> Floats:
    """The scale on which the link is a sigmoid: in multiclass, one class against the rest."""
    if lesson.task != "multiclass":
        return scores[:, 0]
    return np.asarray(scores[:, output] - np.logaddexp.reduce(np.delete(scores, output, axis=1), axis=1))


def why_log_odds(lesson: Lesson, place: Place) -> list[Block]:
    t, rows = lesson.t, lesson.rows_on_show(120)
    before, after = (
        _log_odds(lesson, lesson.trace.scores[place.round - back], place.output) for back in (1, 0)
    )
    ends = np.concatenate([before[rows], after[rows], [-3, 3] if lesson.classes else []])
    margin = 0.1 * np.ptp(ends) or 1.0
    curve = np.linspace(ends.min() - margin, ends.max() + margin, 161)

    def link(scores: Floats) -> Floats:
        return LOSSES["binary"]().link(scores) if lesson.classes else scores

    series = [Series("line", curve, link(curve), "muted", faint=True)]
    for tag, members in lesson.groups(rows):
        moved, start = after[members], before[members]
        labels = [f"#{lesson.row_name(row)}" for row in members]
        series.append(Series("moves", moved, link(moved), tag.colour, tag.text, link(start), start, labels))
    if lesson.followed is not None:
        own = after[[lesson.followed]]
        series.append(Series("ring", own, link(own), "followed"))
    label = lesson.output_class(place.output)
    x_title = t("axis.log_odds", label=label) if lesson.classes else t("axis.score")
    chart = Chart(series, x_title, f"p({label})" if lesson.classes else t("word.predicted"), height=340)
    return [Text(t(f"why_log_odds.{lesson.task}", label=label)), chart]
