"""The steps that end a tree and a round: the new scores, and the predictions that they give."""

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Beside, Block, Grid, Step
from gbdt_app.lesson.chapters.moves import got_worse
from gbdt_app.lesson.grids import figure_column
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import as_text, in_figures
from gbdt_engine._inspect import Indices, leaf_letters


def step(lesson: Lesson, place: Place) -> Step:
    t, row, k = lesson.t, lesson.figures.row(lesson.rows.example), place.output
    sentences = [lesson.of_loss("update.rule", rate=lesson.figures.rate.shown, label=lesson.target.label(k))]
    worked: Block = lesson.arithmetic.line(lesson.row_name(lesson.rows.example), row.score(place.round, k))
    if not lesson.outline.ends_round(place):
        sentences.append(t("update.softmax_waits", count=len(lesson.trace.start)))
    else:
        sentences += _progress(lesson, place)
        if lesson.formulas.has_link:
            worked = Beside(
                [worked],
                [lesson.arithmetic.line(lesson.of_loss("prediction"), row.prediction(place.round, k))],
            )
    blocks = [grid(lesson, place, lesson.rows.on_show()), worked, *map(lesson.note, notes_at(lesson, place))]
    return Step(lesson.kicker(place), t("update.title"), sentences, blocks)


def grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    t, replay, done, k = lesson.t, lesson.replay(place), place.round, place.output
    own, letters = [lesson.figures.row(row) for row in rows], leaf_letters(replay.tree)
    leaves = replay.leaves.of_row[rows].tolist()
    outputs = [lesson.node(place, leaf).output for leaf in leaves]
    steps = [f"+ {as_text(in_figures(lesson.figures.rate * output))}" for output in outputs]
    columns = [
        grids.target_column(lesson, rows),
        (t("word.leaf"), [letters[leaf] for leaf in leaves]),
        figure_column(t("grid.old_score"), [row.score(done - 1, k) for row in own]),
        (figure_column(t("grid.step"), outputs)[0], steps),
        figure_column(t("grid.new_score"), [row.score(done, k) for row in own], result=True),
    ]
    if not lesson.outline.ends_round(place):
        return grids.row_grid(lesson, rows, columns, replay.drawn)
    if lesson.formulas.has_link:
        columns.append(
            figure_column(
                lesson.of_loss("new_prediction"), [row.prediction(done, k) for row in own], result=True
            )
        )
    columns += [
        figure_column(t("grid.old_residual"), [row.gap(done - 1, k) for row in own]),
        figure_column(t("grid.new_residual"), [row.gap(done, k) for row in own], result=True),
    ]
    return grids.row_grid(lesson, rows, columns, replay.drawn, got_worse(lesson, done))


def softmax_step(lesson: Lesson, place: Place) -> Step:
    t, row = lesson.t, lesson.rows.example
    own = int(lesson.data.class_of_row[row])
    label = f"{lesson.row_name(row)} · {lesson.target.label(own)}"
    blocks: list[Block] = [
        softmax_grid(lesson, place, lesson.rows.on_show()),
        lesson.arithmetic.line(label, lesson.figures.row(row).prediction(place.round, own)),
        *map(lesson.note, notes_at(lesson, place)),
    ]
    sentences = [t("softmax.rule", count=len(lesson.trace.start)), *_progress(lesson, place)]
    return Step(lesson.kicker(place), t("softmax.title"), sentences, blocks)


def softmax_grid(lesson: Lesson, place: Place, rows: Indices) -> Grid:
    done, own, owners = place.round, [lesson.figures.row(row) for row in rows], lesson.target.owners
    columns = [grids.target_column(lesson, rows)]
    for k, owner in enumerate(owners):
        columns.append(figure_column(f"F({owner})", [row.score(done, k) for row in own]))
    for k, owner in enumerate(owners):
        columns.append(figure_column(f"p({owner})", [row.prediction(done, k) for row in own], result=True))
    return grids.row_grid(lesson, rows, columns, worse=got_worse(lesson, done))


def _progress(lesson: Lesson, place: Place) -> list[str]:
    """What a whole round did to the loss and to the rows."""
    t, worse = lesson.t, np.flatnonzero(got_worse(lesson, place.round))
    before, after = (lesson.figures.mean_loss(place.round - back).shown.about for back in (1, 0))
    told = "update.worse" if len(worse) else "update.none_worse"
    return [
        t("update.loss", loss=lesson.of_loss("name"), before=before, after=after),
        t(told, count=len(worse), rows=lesson.rows.listed(worse, 5)),
    ]
