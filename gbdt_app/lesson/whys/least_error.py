"""Many textbooks take the question with the least weighted error, where Gini impurity decides here."""

from gbdt_app.lesson.blocks import Block, Grid, GridRow, Text
from gbdt_app.lesson.chapters.adaboost.figures import ballots
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import Shown
from gbdt_app.lesson.outline import Place
from gbdt_engine._inspect import LeastError, Question

_OF_EACH_RULE = 4


def by_least_error(lesson: Lesson, place: Place, rival: Question) -> tuple[list[Question], bool]:
    """The questions that leave the least weight wrong, and whether the rival is as good as any."""
    replay = lesson.replay(place)
    made = replay.tree.splits[place.split]
    criterion = LeastError(lesson.data.observed, ballots(lesson).weights(place.round - 1), replay.drawn)
    ranked, rows = replay.search(made.node, criterion).ranked(_OF_EACH_RULE), replay.rows(made.node)
    own = criterion.gain(rows, rival.answers(lesson.data.values)[rows])
    return [each.question for each in ranked], not ranked or own >= ranked[0].gain - criterion.tolerance


def why_least_error(lesson: Lesson, place: Place, _: int | None) -> list[Block]:
    t, replay = lesson.t, lesson.replay(place)
    made = replay.tree.splits[place.split]
    node = ballots(lesson).node(place.round, 0, made.node)
    by_gini = [each.question for each in replay.search(made.node).ranked(_OF_EACH_RULE)]
    listed, (least, agrees) = [], by_least_error(lesson, place, by_gini[0])
    for question in dict.fromkeys([made.question, by_gini[0], *least[:1], *by_gini, *least]):
        figures = (node.gain(question).shown, node.wrong_weight(question).shown)
        cells = [lesson.rules.question_text(question), *(Shown.verbatim(f.about, f.figure) for f in figures)]
        listed.append(GridRow(cells, "chosen" if question == made.question else "plain"))
    other = by_gini[0] if agrees else least[0]
    facts = {
        "own": lesson.rules.question_text(by_gini[0]),
        "other": lesson.rules.question_text(other),
        "error": node.wrong_weight(by_gini[0]).shown.about,
        "least": node.wrong_weight(other).shown.about,
    }
    said = [
        t("why_least_error.idea"),
        t("why_least_error.agree" if agrees else "why_least_error.differ", **facts),
    ]
    headers = [t("word.question"), t("why_least_error.gain"), t("why_least_error.error")]
    return [Text(t.sentences(said)), Grid(headers, listed, text_columns=(0,))]
