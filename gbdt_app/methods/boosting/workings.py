"""One row's arithmetic at each of gradient boosting's steps."""

from gbdt_app.lesson.blocks import Block, Sentence, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.workings.figures import sorted_terms
from gbdt_app.lesson.workings.nodes import row_in_leaf


def row_working(lesson: Lesson, place: Place, row: int) -> list[Block]:
    own, line, k, done = lesson.figures.row(row), lesson.arithmetic.line, place.output, place.round
    if place.kind == "start":
        worked: list[Block] = [Sentence(lesson.say_of_loss("stage.score"))]
        worked.append(line(lesson.target.owner_or(0, lesson.of_loss("score")), lesson.figures.start(0)))
        worked += sorted_terms(lesson, lesson.figures.start(0))
        if lesson.formulas.has_link:
            worked.append(line(lesson.of_loss("prediction"), own.prediction(0, 0)))
        return worked
    heading = Text(lesson.row_name(row), "heading")
    if place.kind == "softmax":
        k = int(lesson.data.class_of_row[row])
        return [heading, line(lesson.target.label(k), own.prediction(done, k)), _loss(lesson, done)]
    if place.kind != "update":
        return [heading, *residual_lines(lesson, place, row), *_about_round(lesson, place, row)]
    worked = [*row_in_leaf(lesson, place, row), line("", own.score(done, k))]
    if not lesson.outline.ends_round(place):
        return worked
    linked = [line("", own.prediction(done, k))] if lesson.formulas.has_link else []
    return [*worked, *linked, _loss(lesson, done)]


def residual_lines(lesson: Lesson, place: Place, row: int, label: str = "") -> list[Block]:
    """Works out a row's y − p, and then its negative gradient if the two differ."""
    own, done, k = lesson.figures.row(row), place.round - 1, place.output
    figures = {each.id: each for each in (own.gap(done, k), own.residual(done, k))}
    return [lesson.arithmetic.line(label, figure, with_letters=True) for figure in figures.values()]


def _loss(lesson: Lesson, done: int) -> Block:
    before, after = map(lesson.figures.mean_loss, (done - 1, done))
    said = lesson.say("working.loss", loss=lesson.of_loss("name"), before=before, after=after)
    return Sentence(said, "caption")


def _about_round(lesson: Lesson, place: Place, row: int) -> list[Block]:
    key = "working.held_out" if lesson.trace.held_out[row] else "working.not_drawn"
    used = lesson.replay(place).drawn[row]
    shared = lesson.formulas.round_figures(lesson.figures, place.round - 1)
    said = [lesson.say("working.shared", symbol=each.symbol, value=each) for each in shared]
    return [Sentence(parts, "caption") for parts in (*said, lesson.say("residuals.next" if used else key))]
