"""Why this split? The questions that lost, from the plain search."""

import numpy as np

from gbdt_app.lesson.blocks import Beside, Block, Chart, Formula, Grid, GridRow, Mark, Series, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.expressions import Total, inputs
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.numbers import Shown, date_text, short
from gbdt_app.lesson.maths.printing import in_letters
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes.grids import GridColumn, column_grid
from gbdt_app.project import costs
from gbdt_engine._inspect import Candidate, Question, train

CANDIDATES_LISTED = 8
_MOST_POINTS = 400
_MOST_BARS = 20


def _rank_of_same_cut(
    lesson: Lesson, node: NodeFigures, own: Question, ranked: list[Candidate]
) -> int | None:
    """Finds the candidate that parts the rows as the reader's does, though its threshold may differ."""
    cells = lesson.data.values[:, node.rows]
    for rank, (question, _) in enumerate(ranked):
        if question.column == own.column and np.array_equal(question.answers(cells), own.answers(cells)):
            return rank
    return None


def why_this_split(lesson: Lesson, place: Place, column: int | None) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    made = replay.tree.splits[place.split]
    node = lesson.node(place, made.node)
    search = node.search
    column = made.question.column if column is None else column
    mine = Candidate(made.question, made.gain)
    ranked = search.ranked(CANDIDATES_LISTED) or [mine]
    other = lesson.chapter.other_criterion(lesson, place, ranked[0].question)
    if other and other.choice not in [each.question for each in ranked]:
        ranked.append(Candidate(other.choice, node.gain(other.choice).value))
    listed, floor = [], ranked[0].gain - replay.criterion.tolerance
    own_rank = _rank_of_same_cut(lesson, node, made.question, ranked) if made.forced else None
    if own_rank is not None:
        ranked[own_rank] = mine
    unranked = [(None, mine)] if made.forced and own_rank is None else []
    for rank, (question, gain) in [*unranked, *enumerate(ranked)]:
        sides = " / ".join(side.size.shown for side in node.sides(question))
        verdict = t("why_split.best") if rank == 0 else t("why_split.tied") if gain >= floor else ""
        is_mine = made.forced and rank == own_rank
        verdict = " · ".join(filter(None, [t("tree.forced"), verdict])) if is_mine else verdict
        figures = [node.gain(question), *([other.figure(question)] if other else [])]
        shown = [Shown.verbatim(each.shown.about, str(each.id)) for each in figures]
        cells = [lesson.rules.question_text(question), sides, *shown, verdict]
        listed.append(GridRow(cells, "chosen" if is_mine or rank == 0 else "plain"))
    criteria = [t("word.gain"), other.header] if other else [t("word.gain")]
    headers = [t("word.question"), t("why_split.sides"), *criteria, ""]
    has_blanks = bool(np.isnan(lesson.data.values[column, node.rows]).any())
    noise = replay.criterion.tolerance
    is_one_line = not has_blanks and lesson.data.features[column].kind != "category"
    tried = search.candidates(column, _MOST_POINTS if is_one_line else None)
    own = [Candidate(question, gain if abs(gain) > noise else 0) for question, gain in tried]
    blocks: list[Block] = [
        Text(other.said if other else t("why_split.residuals_not_classes")),
        *([Text(t(f"split.tie.{made.tie}"), "note")] if made.tie else []),
        Beside([Grid(headers, listed, text_columns=(0,))], [_gain_chart(lesson, own, column, has_blanks)]),
    ]
    for question in dict.fromkeys([made.question, *([ranked[0].question] if made.forced else [])]):
        blocks += gain_working(lesson, node, question)
    return blocks + (_beside_greedy(lesson, place) if made.forced else [])


def gain_working(lesson: Lesson, node: NodeFigures, question: Question) -> list[Block]:
    t, gain = lesson.t, node.gain(question)
    scores = [each for each in inputs(gain.expression) if each.id.kind != "weight_sum"]
    if scores[0].id.kind == "similarity":
        lines = [Formula(t("why_split.group_score"), in_letters(scores[0].expression))]
    else:
        names, write = (t("why_split.before"), t("tree.yes"), t("tree.no")), lesson.arithmetic
        worked = write.total if isinstance(scores[0].expression, Total) else write.line
        lines = [worked(name, score) for name, score in zip(names, scores, strict=True)]
    rule = Text(t("why_split.arithmetic", question=lesson.rules.question_text(question)))
    return [rule, *lines, lesson.arithmetic.gain(gain)]


def _beside_greedy(lesson: Lesson, place: Place) -> list[Block]:
    if costs.of_fit(lesson.data, lesson.settings) > costs.LONG:  # the stage has no way to cancel a fit
        return [Text(lesson.t("force.too_slow"), "caption")]
    t, traces = lesson.t, (lesson.trace, train(lesson.data, lesson.settings, ()))

    def losses(done: int) -> list[str]:
        return [short(each.training_losses[min(done, len(each.rounds))]).about for each in traces]

    columns: list[GridColumn] = [
        (lesson.of_loss("name"), [t("force.yours"), t("force.greedy")]),
        (t("force.after_round", round=place.round), losses(place.round)),
        (t("force.at_end"), losses(lesson.settings.n_estimators)),
    ]
    return [column_grid(columns, (0,)), Text(t("force.greedy_caveat"), "caption")]


def _gain_chart(lesson: Lesson, candidates: list[Candidate], column: int, has_blanks: bool) -> Block:
    t, kind, name = lesson.t, lesson.data.features[column].kind, lesson.rules.column_name(column)
    if not candidates:
        return Text(t("why_split.column_has_none", column=name), "note")
    cuts = [each for each in candidates if each.question.test == "at_most"]
    if not cuts:
        best = sorted(candidates, key=lambda each: -each.gain)[:_MOST_BARS]
        names = [lesson.rules.condition(each.question) for each in best]
        bars = Series("bars", names, [each.gain for each in best])
        return Chart([bars], "", t("word.gain"), "category", height=300, sideways=True)

    series = []
    for blank_is_yes in (False, True) if has_blanks else (None,):
        own = [each for each in cuts if blank_is_yes in (None, each.question.blank_is_yes)]
        # Thinning keeps the best of each run, so the peak is never lost.
        stride = -(-len(own) // _MOST_POINTS) or 1
        own = [max(own[at : at + stride], key=lambda each: each.gain) for at in range(0, len(own), stride)]
        values = [each.question.value / (3600 if kind == "time" else 1) for each in own]
        x = [date_text(value) if kind == "date" else value for value in values]
        label = t("why_split.blanks_yes" if blank_is_yes else "why_split.blanks_no") if has_blanks else ""
        gains = [each.gain for each in own]
        series.append(Series("line", x, gains, "muted" if blank_is_yes else "accent", label))
    marks = [
        Mark("y", each.gain, lesson.rules.condition(each.question))
        for each in candidates
        if each.question.test == "is_blank"
    ]
    x_title = t("why_split.threshold_in_hours" if kind == "time" else "why_split.threshold_on", column=name)
    return Chart(
        series, x_title, t("word.gain"), "date" if kind == "date" else "number", marks=marks, height=300
    )
