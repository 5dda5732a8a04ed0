"""The loss, worked out row by row."""

from gbdt_app.lesson.blocks import Block, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.printing import letters
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids

_ROWS_LISTED = 30


def why_loss(lesson: Lesson, place: Place, followed: int | None) -> list[Block]:
    done, rows = 0 if place.kind == "start" else place.round, lesson.rows.on_show(_ROWS_LISTED, followed)
    t, own = lesson.t, [lesson.figures.row(row) for row in rows]
    shown, losses = [lesson.formulas.loss_columns(row, done) for row in own], [row.loss(done) for row in own]
    formulas = {letters(loss.expression) for loss in losses}
    columns = [
        grids.target_column(lesson, rows),
        *(grids.figure_column(key and t(key), [row[key] for row in shown]) for key in shown[0]),
        grids.figure_column(formulas.pop() if len(formulas) == 1 and shown[0] else None, losses, result=True),
    ]
    sentences = [lesson.of_loss("why_loss", round=done)]
    if "why_loss.own" in shown[0] and lesson.settings.decimals is not None:
        sentences.append(t("why_loss.unrounded"))
    mean = lesson.arithmetic.mean(lesson.of_loss("name"), lesson.figures.mean_loss(done))
    return [Text(t.sentences(sentences)), mean, grids.row_grid(lesson, rows, columns)]
