"""The steps of the start and of a round, on the stage."""

from dataclasses import replace

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.chapters.boosting.residuals import widest_gap
from gbdt_app.lesson.chapters.boosting.trees import strongest_leaf
from gbdt_app.lesson.chapters.moves import moves
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import (
    MOST_CLASS_COLUMNS,
    Column,
    Moment,
    Pane,
    Picture,
    columns_at,
    predicted_columns,
    standing,
)
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import Parts
from gbdt_app.lesson.workings.nodes import leaf_working
from gbdt_app.lesson.workings.rows import row_working


def start(lesson: Lesson, place: Place) -> Moment:
    figures, target = lesson.figures, lesson.target
    facts = {"label": target.label(0), "target": target.name, "count": figures.training_count()}
    if target.classes:
        facts["own"] = figures.training_count(lesson.data.task.output_classes[0])
    how = "best" if lesson.settings.base_prediction is None else "chosen"
    guess = figures.row(lesson.rows.example).prediction(0, 0)
    return Moment(
        lesson.t("start.title"),
        [lesson.say_of_loss(f"stage.{how}", guess=guess, **facts)],
        "chart",
        Picture(predicted_columns(lesson, 0, 0)[-1:], has_gaps=False),
        row_working(lesson, place, lesson.rows.example),
        lesson.say("ask.start"),
        Picture(done=None, has_gaps=False),
    )


def residuals(lesson: Lesson, place: Place) -> Moment:
    row, told = widest_gap(lesson.replay(place))
    widest, now = lesson.node(place, 0).residual(row), standing(lesson, place)
    facts = {"label": lesson.target.label(place.output), "target": lesson.target.name}
    gap = lesson.node(place, 0).gap(row)
    sentences = [
        lesson.say_of_loss("stage.residuals", **facts),
        lesson.say(
            told if gap.shown.number else f"{told}_zero", row=lesson.rows.id(row), residual=widest, gap=gap
        ),
    ]
    return Moment(
        lesson.t("residuals.title"),
        sentences,
        "table",
        replace(now, tree="growing", row=row),
        row_working(lesson, place, row),
        lesson.say("ask.residuals"),
        replace(now, columns=now.columns[:1], has_gaps=False),
    )


def outputs(lesson: Lesson, place: Place) -> Moment:
    tree = lesson.replay(place).tree
    strongest, said = strongest_leaf(lesson, place)
    now = replace(standing(lesson, place), focus=strongest.path)
    sentences = [
        lesson.say_of_loss("stage.outputs"),
        said,
    ]
    return Moment(
        lesson.t("outputs.title"),
        sentences,
        "tree",
        replace(now, tree="outputs"),
        leaf_working(lesson, strongest),
        lesson.say("ask.outputs"),
        replace(now, tree="pruning", grown=len(tree.splits)),
    )


def update(lesson: Lesson, place: Place) -> Moment:
    k, done = place.output, place.round
    old = columns_at(lesson, done - 1, k)
    before = replace(standing(lesson, place), columns=old, tree="outputs")
    sentences = [lesson.say_of_loss("stage.update", rate=lesson.figures.rate, label=lesson.target.label(k))]
    if not lesson.outline.ends_round(place):
        sentences.append(lesson.say("update.softmax_waits", count=len(lesson.trace.start)))
        after = replace(before, columns=[Column("score", done - 1, k), Column("score", done, k)])
        row = lesson.rows.example
        working = row_working(lesson, place, row)
    else:
        after = replace(before, columns=columns_at(lesson, done, k), done=done, shows_change=True)
        moved, row, working = _round_end(lesson, place)
        sentences.append(moved)
    stress: Pane = "chart" if after.shows_change else "table"
    after = replace(after, is_added=True, row=row)
    question = lesson.say("ask.update", rate=lesson.figures.rate)
    return Moment(
        lesson.t("update.title"), sentences, stress, after, working, question, replace(before, row=row)
    )


def softmax(lesson: Lesson, place: Place) -> Moment:
    count, done = len(lesson.trace.start), place.round
    shown = range(count)[-MOST_CLASS_COLUMNS:]
    scores = [Column("score", done, k) for k in shown]
    before = Picture(scores, tree="outputs", is_added=True, charted=None, done=done - 1)
    predictions = [Column("prediction", done, k) for k in shown]
    moved, row, working = _round_end(lesson, place)
    return Moment(
        lesson.t("softmax.title"),
        [lesson.say("moment.softmax", count=count), moved],
        "chart",
        replace(before, columns=predictions, done=done, shows_change=True, row=row),
        working,
        lesson.say("ask.softmax"),
        before,
    )


def _round_end(lesson: Lesson, place: Place) -> tuple[Parts, int, list[Block]]:
    moved, row = moves(lesson, place.round)
    return moved, row, [*map(lesson.note, notes_at(lesson, place)), *row_working(lesson, place, row)]
