"""Many textbooks take the question with the least weighted error, where Gini impurity decides by default."""

from gbdt_app.lesson.lesson import Lesson, OtherCriterion
from gbdt_app.lesson.outline import Place
from gbdt_app.methods.adaboost.figures import adaboost_figures, splits_by_error
from gbdt_engine._inspect import LeastError, Question


def less_wrong(lesson: Lesson, place: Place, question: Question) -> Question | None:
    """Returns the question with the least weighted error, or None if it is no better than `question`."""
    replay = lesson.replay(place)
    node = replay.tree.splits[place.split].node
    weights = adaboost_figures(lesson).weights(place.round - 1)
    criterion = LeastError(lesson.data.observed, weights, replay.drawn)
    rows = replay.rows(node)
    own = criterion.gain(rows, question.answers(lesson.data.values)[rows])
    best = replay.search(node, criterion).ranked(1)
    return next((each.question for each in best if each.gain > own + criterion.tolerance), None)


def least_error(lesson: Lesson, place: Place, winner: Question) -> OtherCriterion | None:
    if splits_by_error(lesson.trace):
        return None
    t, other = lesson.t, less_wrong(lesson, place, winner) or winner
    node = adaboost_figures(lesson).node(place.round, 0, lesson.replay(place).tree.splits[place.split].node)
    facts = {
        "own": lesson.rules.question_text(winner),
        "other": lesson.rules.question_text(other),
        "error": node.wrong_weight(winner).shown.about,
        "least": node.wrong_weight(other).shown.about,
    }
    verdict = t("least_error.agree" if other == winner else "least_error.differ", **facts)
    said = t.sentences([t("least_error.idea"), verdict])
    return OtherCriterion(said, t("least_error.header"), other, node.wrong_weight)
