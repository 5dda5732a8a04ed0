"""Each formula of the algorithm, with this table's numbers put in."""

import math

import numpy as np

from gbdt_app.lesson.blocks import Exp, Formula, Fraction, Part, Result
from gbdt_app.lesson.figures import Figure, added, figure, given, relation
from gbdt_app.lesson.lesson import Lesson, leaf_letters
from gbdt_engine._inspect import SMALLEST_DENOMINATOR, Floats, Indices, Question, TreeReplay

MOST_TERMS = 6


def over(top: str, bottom: str) -> Fraction:
    return Fraction((top,), (bottom,))


def start_formula(lesson: Lesson, output: int = 0) -> Formula:
    t, figures = lesson.t, lesson.figures
    observed = lesson.data.observed[~lesson.trace.held_out]
    start, chosen = figures.kept(lesson.trace.start[output]), lesson.settings.base_prediction
    label = lesson.output_class(output) if lesson.task == "multiclass" else t("word.start_score")
    loss = lesson.trace.loss
    unrounded = float(loss.best_constant(observed)[output] if chosen is None else loss.score_of(chosen))
    count, total = len(observed), float(observed[:, output].sum())
    parts: tuple[Part, ...]
    if chosen is not None and lesson.task != "binary":
        return Formula(label, ("F₀", *figures.outcome(unrounded, start)))
    if chosen is not None:
        parts = ("ln", over(given(chosen), f"1 − {given(chosen)}"))
    elif lesson.task == "regression":
        terms = observed[:, 0]
        if count > MOST_TERMS:
            top = figures.total(total, terms)
            ending = figures.outcome(unrounded, start, top)
            return Formula(label, (f"F₀ {relation(top)}", over(top, str(count)), *ending))
        parts = (over(added(map(given, terms)), str(count)),)
    else:
        parts = ("ln", over(given(total), given(count - total if lesson.task == "binary" else count)))
    return Formula(label, ("F₀ =", *parts, *figures.outcome(unrounded, start)))


def probability_formula(lesson: Lesson, scores: Floats, output: int = 0, label: str = "") -> Formula:
    """The sigmoid or the softmax of one row's scores."""
    scoring, figures = lesson.trace.scoring, lesson.figures
    shown = [figures.kept(score) for score in scores]
    if lesson.task == "binary":
        fraction = Fraction(("1",), ("1 +", Exp(figures.kept(0.0 - scores[0]))))
    else:
        powers: list[Part] = [part for score in shown for part in ("+", Exp(score))]
        fraction = Fraction((Exp(shown[output]),), tuple(powers[1:]))
    kept = figures.probability(scoring.predictions(scores)[output])
    ending = figures.outcome(lesson.trace.loss.link(scores)[output], kept, *shown)
    return Formula(label or lesson.t("word.probability"), ("p =", fraction, *ending))


def residual_formula(lesson: Lesson, replay: TreeReplay, row: int) -> Formula:
    observed, predicted = lesson.data.observed[row, replay.output], replay.predictions[row]
    shown = lesson.prediction(predicted)
    general = "r = y − F" if lesson.task == "regression" else "r = y − p"
    ending = lesson.figures.outcome(observed - predicted, lesson.residual(replay.residuals[row]), shown)
    worked = f"{general} {relation(shown)} {given(observed)} − {shown.term}"
    return Formula(lesson.t("row_number", row=lesson.row_name(row)), (worked, *ending))


def curvature_name(lesson: Lesson) -> str:
    if lesson.task == "regression":
        return "n"
    return "Σ2p(1−p)" if lesson.is_xgboost and lesson.task == "multiclass" else "Σp(1−p)"


def plus_lambda(lesson: Lesson, text: str, in_letters: bool = False) -> str:
    if not lesson.is_xgboost:
        return text
    return f"{text} + {'λ' if in_letters else given(lesson.settings.reg_lambda)}"


def class_factor(lesson: Lesson) -> tuple[Part, ...]:
    """(K − 1)/K, where it applies."""
    count = len(lesson.classes)
    return () if lesson.is_xgboost or lesson.task != "multiclass" else (over(str(count - 1), str(count)), "×")


def general_output_formula(lesson: Lesson) -> Formula:
    fraction = over("Σr", plus_lambda(lesson, curvature_name(lesson), in_letters=True))
    return Formula(lesson.t("word.output"), ("γ =", *class_factor(lesson), fraction))


def leaf_totals(lesson: Lesson, replay: TreeReplay, leaf: int) -> tuple[Figure, Figure]:
    rows, sums = replay.rows(leaf), replay.sums(leaf)
    return (
        lesson.figures.total(sums.residuals, replay.residuals[rows]),
        lesson.figures.total(sums.curvatures, replay.curvatures[rows]),
    )


def output_formula(lesson: Lesson, replay: TreeReplay, leaf: int) -> Formula:
    t, sums, rows = lesson.t, replay.sums(leaf), replay.rows(leaf)
    top, bottom = leaf_totals(lesson, replay, leaf)
    parts: list[Part] = ["γ"]
    terms: list[Figure] = []
    if len(rows) <= MOST_TERMS and (len(rows) > 1 or lesson.task != "regression"):
        residuals = [lesson.residual(residual) for residual in replay.residuals[rows]]
        terms = [*residuals, *(map(lesson.prediction, replay.predictions[rows]) if lesson.classes else ())]
        denominator = plus_lambda(lesson, _curvature_terms(lesson, replay.predictions[rows]))
        parts += [relation(*terms), *class_factor(lesson), over(added(residuals), denominator)]
    parts += [relation(*terms, top, bottom), *class_factor(lesson), over(top, plus_lambda(lesson, bottom))]

    output, cap = lesson.figures.kept(replay.tree.outputs[leaf]), lesson.settings.max_delta_step
    if sums.curvatures + replay.criterion.reg_lambda < SMALLEST_DENOMINATOR:
        parts += [t("outputs.nothing_to_divide"), Result(output)]
    elif cap is not None and abs(sums.newton_step) > cap:
        step, capped = figure(sums.newton_step), math.copysign(cap, sums.newton_step)
        parts += [relation(step), Result(step), t("outputs.capped", cap=given(cap))]
        parts += lesson.figures.outcome(capped, output)
    else:
        parts += lesson.figures.outcome(sums.newton_step, output, top, bottom)
    return Formula(t("leaf_name", letter=leaf_letters(replay.tree)[leaf]), tuple(parts))


def _curvature_terms(lesson: Lesson, predictions: Floats) -> str:
    if lesson.task == "regression":
        return str(len(predictions))
    doubled = "2×" if lesson.is_xgboost and lesson.task == "multiclass" else ""
    shown = [lesson.prediction(p) for p in predictions]
    if len(shown) > 3 or (len(shown) > 2 and lesson.settings.decimals is None):  # too wide to spell out
        counted = [(shown.count(p), p) for p in dict.fromkeys(shown)]
    else:
        counted = [(1, p) for p in shown]
    return " + ".join(f"{f'{count} × ' if count > 1 else ''}{doubled}{p}×(1−{p})" for count, p in counted)


def update_formula(lesson: Lesson, old: float, output: float, new: float, label: str) -> Formula:
    kept = lesson.figures.kept
    worked = f"F {relation(kept(old), kept(output))} {kept(old)} + {lesson.rate} × {kept(output).term}"
    unrounded = old + lesson.settings.learning_rate * output
    return Formula(label, (worked, *lesson.figures.outcome(unrounded, kept(new), kept(old), kept(output))))


def row_update_formula(lesson: Lesson, replay: TreeReplay, row: int) -> Formula:
    old, new = (lesson.trace.scores[replay.round_number - back][row, replay.output] for back in (1, 0))
    output = replay.tree.outputs[replay.leaves.of_row[row]]
    return update_formula(lesson, old, output, new, lesson.t("row_number", row=lesson.row_name(row)))


def node_sums(lesson: Lesson, replay: TreeReplay, rows: Indices) -> tuple[Figure, Figure, Figure]:
    """Σr, n or Σh, and the similarity."""
    total, weight, similarity = replay.criterion.sums(rows)
    shown = lesson.figures.total(total, replay.residuals[rows])
    return shown, lesson.figures.total(weight, np.array(weight)), figure(similarity if shown.number else 0)


def gain_figure(replay: TreeReplay, gain: float) -> Figure:
    return figure(gain, noise=replay.criterion.tolerance)


def sides(lesson: Lesson, rows: Indices, question: Question) -> tuple[Indices, Indices]:
    says_yes = question.answers(lesson.data.values)[rows]
    return rows[says_yes], rows[~says_yes]


def gain_formula(lesson: Lesson, replay: TreeReplay, node: int, question: Question) -> Formula:
    rows = replay.rows(node)
    yes, no, parent = (node_sums(lesson, replay, part) for part in (*sides(lesson, rows, question), rows))
    fractions = [
        over(f"{total.term}²", plus_lambda(lesson, weight)) for total, weight, _ in (yes, no, parent)
    ]
    gain = gain_figure(replay, replay.criterion.gain(rows, question.answers(lesson.data.values)[rows]))
    parts: tuple[Part, ...] = (
        *(fractions[0], "+", fractions[1], "−", fractions[2]),
        Result(f"{relation(*yes, *no, *parent)} {yes[2]} + {no[2]} − {parent[2]}"),
        *(relation(gain, yes[2], no[2], parent[2]), Result(gain)),
    )
    return Formula(lesson.t("word.gain"), parts)
