"""The Predict page: one new row, traced through the model, or a file of them."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gbdt_app.exports.table_csv import to_csv
from gbdt_app.lesson.blocks import Beside, Block, Text
from gbdt_app.lesson.columns import Contributions
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.prediction import Prediction, predicted_table
from gbdt_app.lesson.whys.column import largest_part
from gbdt_app.project import Cell, read_moment
from gbdt_app.project.opening import new_rows_from
from gbdt_app.render.scenes import Running
from gbdt_app.tables import ReadOptions
from gbdt_app.tables.times import counts_minutes, read_time, time_text
from gbdt_app.ui import display, stage
from gbdt_app.ui.controls import as_typed, bound, chosen, class_picker, panel, row, tabs
from gbdt_app.ui.downloads import file_button
from gbdt_app.ui.reading import LAYOUT, REMEDIES, SPELLING, option_controls, uploader
from gbdt_app.ui.state import Visitor, visitor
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
    (_one_row if view == "row" else _from_file)(current, lesson, threshold)


def _one_row(current: Visitor, lesson: Lesson, threshold: float) -> None:
    t, prediction = lesson.t, Prediction(lesson, lesson.new_row)
    with row():
        cell_controls(current, current.project.new_cells())
        output = class_picker(lesson, "predict-class", prediction.leading_output)

    own = Contributions(lesson, lesson.new_row, output, prediction.count)

    def by_column() -> tuple[str, Block]:
        return own.sentence(), own.waterfall()

    sentence, waterfall = current.remember("by_column", (current.project, t, output), by_column)
    worked = [*prediction.verdict(threshold), *prediction.arithmetic(output)]
    display.show([*prediction.remarks(), Beside(worked, [Text(sentence), waterfall])], "sum")
    panel("largest-bar", t("panel.largest_bar"), lambda: display.show(largest_part(own)))
    stage.show(lesson, "journey", Running(only_new_row=output))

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
            known = table.frame[name].dropna().unique().tolist()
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
        if (
            seconds := read_time(
                cell, counts_minutes(project.table.columns[project.table.names.index(name)].cells)
            )
        ) is None:
            raise InputError("typed_time", value=cell)
        cell = seconds
    elif isinstance(cell, str):
        known = project.table.frame[name].dropna().unique().tolist()
        spellings = {each.casefold(): each for each in known}
        cell = spellings.get(cell.casefold(), cell) if len(spellings) == len(known) else cell
    current.project = replace(project, new_row=tuple((dict(project.new_row) | {name: cell}).items()))


def _from_file(current: Visitor, lesson: Lesson, threshold: float) -> None:
    t, project, choices = lesson.t, current.project, current.choices
    uploader(
        "new-rows",
        t("predict.upload"),
        lambda name, content: choices.update(new_rows=(name, content, ReadOptions())),
    )
    if "new_rows" not in choices:
        return
    name, content, options = choices["new_rows"]
    display.heading(name)
    reading, fields = None, LAYOUT + SPELLING
    table_options = ReadOptions(
        decimal=project.table.typed.decimal, date_order=project.table.typed.date_order
    )
    try:
        inputs = (content, options, project.table, project.features)
        reading = current.remember(
            "new_rows", inputs, lambda: new_rows_from(content, name, project, options, table_options)
        )
        answers = predicted_table(lesson, reading.frame, threshold)
    except InputError as error:
        display.show(display.told([error]))
        fields = LAYOUT if error.code == "new_rows_lack_columns" else REMEDIES.get(error.code, ())
    else:
        display.show(display.told(reading.notes, "of_new_rows"))
        given = len(reading.frame.columns)  # which would push the answers off the screen
        shown = answers.iloc[:_PREVIEW_ROWS, [*range(given, answers.shape[1]), *range(given)]]
        st.dataframe(shown, hide_index=True, placeholder="")
        label = t("predict.download", count=len(answers))
        file_button("predictions", label, lambda: to_csv(answers), "predictions.csv", "text/csv")
    option_controls(
        "new-rows",
        options,
        reading,
        lambda changed: choices.update(new_rows=(name, content, changed)),
        fields,
    )
