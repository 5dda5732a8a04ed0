"""Lays any step out for paper and the terminal."""

from collections.abc import Sequence

from gbdt_app.lesson.advice import notes_at
from gbdt_app.lesson.blocks import Block, Grid, Section
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.maths.printing import as_text
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.diagrams import model_diagram, tree_diagram
from gbdt_app.lesson.results import result
from gbdt_app.lesson.step import Step
from gbdt_app.lesson.steps.ending import why_stopped
from gbdt_app.lesson.views.prediction import Prediction
from gbdt_app.lesson.views.why_split import gain_working


def section_of(lesson: Lesson, place: Place) -> Section:
    if place.kind == "model":
        return _model_section(lesson, place)
    step = lesson.step(place)
    is_about_tree = place.kind == "split" or step.picture.focus is not None
    shown = tree_diagram(lesson, place) if is_about_tree else _table(lesson, place, step)
    blocks = [shown, *printed_working(lesson, place, step)]
    return Section(lesson.kicker(place), step.title, [*map(as_text, step.sentences)], blocks, step.appendix)


def printed_working(lesson: Lesson, place: Place, step: Step) -> Sequence[Block]:
    """Returns a step's working. Where the stage has a cut to drag, paper works out the gain."""
    if step.cut is None:
        return step.working
    node = lesson.node(place, step.cut)
    return gain_working(lesson, node, node.split.question)


def _model_section(lesson: Lesson, place: Place) -> Section:
    """Returns the last section. Paper has no new row, so a row of the table goes through the trees."""
    row, k = lesson.figures.row(lesson.rows.example), place.output
    blocks = [
        model_diagram(lesson, sorted({1, place.round}), k, row.values),
        *Prediction(lesson, row).score_arithmetic(k, lesson.row_name(lesson.rows.example)),
        *map(lesson.note, notes_at(lesson, place)),
    ]
    sentences = [*map(as_text, result(lesson)), why_stopped(lesson)]
    return Section(lesson.t("stage.model"), lesson.t("model.title"), sentences, blocks)


def _table(lesson: Lesson, place: Place, step: Step) -> Grid:
    if step.paper_table:
        return step.paper_table(lesson.rows.on_show())
    rows = lesson.rows.on_show(example=step.picture.row)
    columns = grids.feature_columns(lesson, rows, grids.FEATURES_ON_SCREEN)
    columns += [grids.target_column(lesson, rows), *grids.picture_columns(lesson, step.picture, rows)]
    if step.picture.marks_wrong:
        is_wrong = lesson.figures.wrong_rows(place.round)
        columns.append(("", [lesson.t("grid.wrong") if is_wrong[row] else "" for row in rows]))
    drawn = None if place.kind == "start" else lesson.replay(place).drawn
    return grids.row_grid(lesson, rows, columns, drawn)
