"""Why this split? The questions that lost, from the plain search."""

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Formula, Grid, GridRow, Mark, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import date_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import in_letters
from gbdt_engine._inspect import Candidate

CANDIDATES_LISTED = 8
_MOST_POINTS = 400
_MOST_BARS = 20


def why_this_split(lesson: Lesson, place: Place, column: int) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    node = lesson.node(place, replay.tree.splits[place.split].node)
    search = replay.search(node.node)
    if not (ranked := search.ranked(CANDIDATES_LISTED)):
        return [Text(t("why_split.no_candidates"))]
    listed, floor = [], ranked[0].gain - replay.criterion.tolerance
    for rank, (question, gain) in enumerate(ranked):
        sides = " / ".join(side.size.shown for side in node.sides(question))
        verdict = t("why_split.best") if rank == 0 else t("why_split.tied") if gain >= floor else ""
        cells = [lesson.rules.question_text(question), sides, node.gain(question).shown.about, verdict]
        listed.append(GridRow(cells, "chosen" if rank == 0 else "plain"))
    headers = [t("word.question"), t("why_split.sides"), t("word.gain"), ""]
    has_blanks = bool(np.isnan(lesson.data.values[column, node.rows]).any())
    noise = replay.criterion.tolerance
    own = [
        Candidate(question, gain if abs(gain) > noise else 0) for question, gain in search.candidates(column)
    ]
    chart = _gain_chart(lesson, own, column, has_blanks)
    return [
        Text(t("why_split.residuals_not_classes")),
        Beside([Grid(headers, listed, text_columns=(0,))], [chart]),
        Text(t("why_split.arithmetic", question=lesson.rules.question_text(ranked[0].question))),
        Formula(t("why_split.group_score"), in_letters(node.similarity.expression)),
        lesson.arithmetic.gain(node.gain(ranked[0].question)),
    ]


def _gain_chart(lesson: Lesson, candidates: list[Candidate], column: int, has_blanks: bool) -> Block:
    t, kind, name = lesson.t, lesson.data.features[column].kind, lesson.rules.column_name(column)
    if not candidates:
        return Text(t("why_split.column_has_none", column=name), "note")
    cuts = [each for each in candidates if each.question.test == "at_most"]
    if not cuts:
        best = sorted(candidates, key=lambda each: -each.gain)[:_MOST_BARS]
        bars = Series(
            "bars", [lesson.rules.condition(each.question) for each in best], [each.gain for each in best]
        )
        return Chart([bars], "", t("word.gain"), "category", height=300, sideways=True)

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
        Mark("y", each.gain, lesson.rules.condition(each.question))
        for each in candidates
        if each.question.test == "is_blank"
    ]
    x_title = t("why_split.threshold_on", column=name)
    return Chart(
        series, x_title, t("word.gain"), "date" if kind == "date" else "number", marks=marks, height=300
    )
