"""The Predict page: one new row, traced through the model, or a file of them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from gbdt_app.exports.table_csv import answers_csv
from gbdt_app.lesson.advice import memorising
from gbdt_app.lesson.blocks import Beside
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.views.prediction import Prediction, scores_of, with_answers
from gbdt_app.lesson.views.why_column import by_column, largest_bar_worked
from gbdt_app.project import Cell, costs, read_moment
from gbdt_app.project.opening import new_rows_from
from gbdt_app.render.scenes.programme import Playlist
from gbdt_app.tables import ReadOptions, Table
from gbdt_app.tables.limits import MAX_FILE_BYTES
from gbdt_app.tables.new_values import column_like
from gbdt_app.tables.options import GUESS
from gbdt_app.tables.times import read_time, time_text
from gbdt_app.ui import display, stage, waiting
from gbdt_app.ui.controls import as_typed, bound, chosen, class_picker, panel, row, tabs
from gbdt_app.ui.downloads import file_button
from gbdt_app.ui.reading import LAYOUT, REMEDIES, SPELLING, assumptions, option_controls, uploader
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.waiting import Task
from gbdt_app.ui.work import Upload
from gbdt_engine import InputError

_PREVIEW_ROWS = 200


def page() -> None:
    current = visitor()
    if (lesson := display.current_lesson()) is None:
        return
    t, threshold = lesson.t, 0.5
    with row(vertical_alignment="center"):
        view = tabs("predict", ["row", "file"], "predict.view")
        if lesson.data.task.name == "binary":
            st.space("stretch")
            limits = {"min_value": 0.01, "max_value": 0.99, "step": 0.01}
            threshold = chosen(st.slider, "threshold", t("predict.threshold"), 0.5, width=180, **limits)
    display.show(display.told(memorising(lesson.trace)))
    (_one_row if view == "row" else _from_file)(current, lesson, threshold)


def _one_row(current: Visitor, lesson: Lesson, threshold: float) -> None:
    t, prediction = lesson.t, Prediction(lesson, lesson.new_row)
    with row():
        cell_controls(current, current.project.new_cells())
        output = class_picker(lesson, "predict-class", prediction.leading_output)

    inputs, seconds = (
        (current.project, t, output),
        costs.of_sending(lesson.trace, 1) * 4 / len(lesson.trace.owners),
    )
    worked = [*prediction.verdict(threshold), *prediction.arithmetic(output)]
    with st.container():
        parts = waiting.result("by-column", inputs, Task(partial(by_column, lesson, output), seconds))
        display.show([*prediction.remarks(), *([Beside(worked, parts)] if parts else worked)], "sum")

    def largest_bar() -> None:
        task = Task(partial(largest_bar_worked, lesson, output), 2 * seconds)
        display.show(waiting.result("largest-bar", inputs, task) or [])

    panel("largest-bar", t("panel.largest_bar"), largest_bar)
    stage.show(lesson, "journey", Playlist(only_new_row=output))

    def by_tree() -> None:
        display.show([prediction.waterfall(output), prediction.running_totals(output)], "trees")

    panel("totals", t("panel.totals"), by_tree, "table")


def cell_controls(current: Visitor, cells: dict[str, Cell]) -> None:
    """An input for each of these cells of the project's new row."""
    t, table = current.t, current.project.table
    for name, cell in cells.items():
        key, label, change = (
            f"cell-{table.names.index(name)}",
            as_typed(name),
            partial(_set_cell, current, name),
        )
        if table.kind(name) == "number":
            details = {"value": None, "format": "%g", "step": 1.0, "placeholder": t("blank")}
            bound(st.number_input, f"{key}-number", label, cell, change, width=160, **details)
        elif table.kind(name) != "category":
            shown = (
                time_text(cell, in_full=True)
                if isinstance(cell, float)
                else (cell or "").removesuffix("T00:00:00")
            )
            bound(st.text_input, f"{key}-date", label, shown, change, placeholder=t("blank"), width=160)
        else:
            known = table.distinct(name)
            bound(
                st.selectbox,
                key,
                label,
                cell or "",
                change,
                options=list(dict.fromkeys([*known, cell or "", ""])),
                format_func=lambda option: option or t("blank"),
                accept_new_options=True,
                width=160,
            )


def _set_cell(current: Visitor, name: str, cell: Cell) -> None:
    project = current.project
    if isinstance(cell, str):
        cell = cell.strip() or None
    if isinstance(cell, str) and project.table.kind(name) == "date":
        if (moment := read_moment(cell)) is None:
            raise InputError("typed_date", value=cell)
        cell = moment.isoformat()
    elif isinstance(cell, str) and project.table.kind(name) == "time":
        if (seconds := read_time(cell, bool(column_like(project.table, name, [cell]).in_minutes))) is None:
            raise InputError("typed_time", value=cell)
        cell = seconds
    elif isinstance(cell, str):
        known = project.table.distinct(name)
        spellings = {each.casefold(): each for each in known}
        cell = spellings.get(cell.casefold(), cell) if len(spellings) == len(known) else cell
    current.project = replace(project, new_row=tuple((dict(project.new_row) | {name: cell}).items()))


def _from_file(current: Visitor, lesson: Lesson, threshold: float) -> None:
    t, project = lesson.t, current.project

    def keep(name: str, content: bytes, options: ReadOptions = GUESS) -> None:
        current.new_rows = Upload(name, content[: MAX_FILE_BYTES + 1], options, None)

    uploader("new-rows", t("predict.upload"), keep)
    if current.new_rows is None:
        return
    name, content, options, _ = current.new_rows
    display.heading(name)
    reading, fields, typed = None, LAYOUT + SPELLING, project.table.typed
    like_table = ReadOptions(decimal=typed.decimal, date_order=typed.date_order)
    read = Task(
        partial(new_rows_from, content, name, project, options, like_table), costs.of_reading(content), "read"
    )
    inputs = (content, name, options, project.table, project.features)
    try:
        if (reading := waiting.result("new-rows", inputs, read)) is None:
            return
        display.show(display.told(reading.notes, "of_new_rows"))
        _answers(lesson, reading.table, threshold, (project, *inputs))
    except InputError as error:
        display.show(display.told([error]))
        fields = LAYOUT if error.code == "new_rows_lack_columns" else REMEDIES.get(error.code, ())
        option_controls("new-rows", options, reading, partial(keep, name, content), fields)
    else:
        controls = partial(
            option_controls, "new-rows", options, reading, partial(keep, name, content), fields
        )
        panel("new-rows", t("panel.reading", facts=assumptions(reading)), controls, "description")


def _answers(lesson: Lesson, rows: Table, threshold: float, inputs: tuple[Hashable, ...]) -> None:
    """The scores are kept, so that moving the threshold sends no row down a tree."""
    task = Task(partial(scores_of, lesson.trace, rows), costs.of_sending(lesson.trace, len(rows)))
    if (scores := waiting.result("new-scores", inputs, task)) is None:
        return
    preview = Table({name: column[:_PREVIEW_ROWS] for name, column in rows.values.items()})
    first = pd.DataFrame(with_answers(lesson, preview, scores[:_PREVIEW_ROWS], threshold).values)
    given = len(rows.names)  # which would push the answers off the screen
    st.dataframe(
        first.iloc[:, [*range(given, first.shape[1]), *range(given)]], hide_index=True, placeholder=""
    )
    cells = len(rows) * first.shape[1]
    file = Task(partial(answers_csv, lesson, rows, scores, threshold), costs.of_cells(cells))
    label = lesson.t("predict.download", count=len(rows))
    file_button("predictions", label, file, (*inputs, lesson.t, threshold), "predictions.csv", "text/csv")
