"""A step of the stage, set out for paper and the terminal."""

from dataclasses import replace

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block, Step
from gbdt_app.lesson.diagrams import model_diagram, tree_diagram
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Picture
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import as_text
from gbdt_app.lesson.whys.split import gain_working


def step(lesson: Lesson, place: Place) -> Step:
    moment, is_in_round = lesson.moment(place), lesson.stages[place.stage].scope != "model"
    shown: Block
    if place.stage == "model":
        shown = model_diagram(lesson, sorted({1, place.round}), place.output, lesson.new_row.values)
    elif place.stage in ("split", "outputs"):
        shown = tree_diagram(lesson, place)
    else:
        shown = _table(lesson, place, moment.picture)
    kicker = lesson.kicker(place) if is_in_round else lesson.t(f"stage.{place.stage}")
    return Step(kicker, moment.title, [*map(as_text, moment.sentences)], [shown, *moment.working])


def split_step(lesson: Lesson, place: Place) -> Step:
    printed, splits = step(lesson, place), lesson.replay(place).tree.splits
    worked: list[Block] = []
    for split in splits[place.split :][:1]:
        worked = gain_working(lesson, lesson.node(place, split.node), split.question)
    return replace(printed, blocks=[*printed.blocks, *worked])


def _table(lesson: Lesson, place: Place, picture: Picture) -> Block:
    rows = lesson.rows.on_show(example=picture.row)
    columns = [
        *grids.feature_columns(lesson, rows, grids.FEATURES_ON_SCREEN),
        grids.target_column(lesson, rows),
    ]
    columns += [column.worked(lesson, rows) for column in picture.columns]
    if picture.marks_wrong:
        is_wrong = lesson.figures.wrong_rows(place.round)
        columns.append(("", [lesson.t("grid.wrong") * bool(is_wrong[row]) for row in rows]))
    return grids.row_grid(
        lesson, rows, columns, None if place.stage == "start" else lesson.replay(place).drawn
    )
