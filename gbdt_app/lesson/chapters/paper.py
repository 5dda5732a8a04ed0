"""A step of the stage, set out for paper and the terminal."""

from dataclasses import replace

from gbdt_app.lesson import grids
from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block, Step
from gbdt_app.lesson.chapters.ending import why_stopped
from gbdt_app.lesson.diagrams import model_diagram, tree_diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Picture
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.printing import as_text
from gbdt_app.lesson.results import result
from gbdt_app.lesson.whys.split import gain_working


def step(lesson: Lesson, place: Place) -> Step:
    moment, shows_tree = lesson.moment(place), place.stage in ("split", "outputs")
    shown = tree_diagram(lesson, place) if shows_tree else _table(lesson, place, moment.picture)
    kicker = lesson.t("stage.start") if place.stage == "start" else lesson.kicker(place)
    return Step(kicker, moment.title, [*map(as_text, moment.sentences)], [shown, *moment.working])


def split_step(lesson: Lesson, place: Place) -> Step:
    printed, splits = step(lesson, place), lesson.replay(place).tree.splits
    worked: list[Block] = []
    for split in splits[place.split :][:1]:
        worked = gain_working(lesson, lesson.node(place, split.node), split.question)
    return replace(printed, blocks=[*printed.blocks, *worked])


def model_step(lesson: Lesson, place: Place) -> Step:
    """Paper has no new row, so one of the table goes through the trees."""
    row, k = lesson.figures.row(lesson.rows.example), place.output
    blocks = [
        model_diagram(lesson, sorted({1, place.round}), k, row.values),
        *Prediction(lesson, row).score_arithmetic(k, lesson.row_name(lesson.rows.example)),
        *map(lesson.note, notes_at(lesson, place)),
    ]
    sentences = [*map(as_text, result(lesson)), why_stopped(lesson)]
    return Step(lesson.t("stage.model"), lesson.t("model.title"), sentences, blocks)


def _table(lesson: Lesson, place: Place, picture: Picture) -> Block:
    rows = lesson.rows.on_show(example=picture.row)
    columns = [
        *grids.feature_columns(lesson, rows, grids.FEATURES_ON_SCREEN),
        grids.target_column(lesson, rows),
    ]
    for before, column in zip([None, *picture.columns], picture.columns, strict=False):
        header, cells = column.worked(lesson, rows)
        is_renewed = before == column._replace(done=column.done - 1)
        columns.append((lesson.t("player.renewed", name=header) if is_renewed else header, cells))
    if picture.marks_wrong:
        is_wrong = lesson.figures.wrong_rows(place.round)
        columns.append(("", [lesson.t("grid.wrong") * bool(is_wrong[row]) for row in rows]))
    return grids.row_grid(
        lesson, rows, columns, None if place.stage == "start" else lesson.replay(place).drawn
    )
