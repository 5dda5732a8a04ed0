"""The Predict page: one new row, traced through the model, or a file of them."""

from collections.abc import Hashable
from functools import partial

import pandas as pd
import streamlit as st

from gbdt_app.exports.table_csv import answers_csv
from gbdt_app.hosts.streamlit import display, stage, waiting, widgets
from gbdt_app.hosts.streamlit.connection import act, current_session
from gbdt_app.hosts.streamlit.controls import bound, chosen, class_picker, panel, row, tabs
from gbdt_app.hosts.streamlit.downloads import file_button
from gbdt_app.hosts.streamlit.uploads import uploader
from gbdt_app.lesson.advice import memorising
from gbdt_app.lesson.blocks import Beside, Text
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.views.prediction import Prediction, scores_of, with_answers
from gbdt_app.lesson.views.why_column import by_column, largest_bar_worked
from gbdt_app.project import costs
from gbdt_app.project.opening import new_rows_from
from gbdt_app.render.scenes.manifest import Playlist
from gbdt_app.session.actions.files import LAYOUT, REMEDIES, SPELLING
from gbdt_app.session.actions.tables import copied_row
from gbdt_app.session.host import Job
from gbdt_app.session.pages.new_row import cell_controls
from gbdt_app.session.pages.reading import option_controls, summary
from gbdt_app.session.pages.widgets import Panel
from gbdt_app.session.state import Session
from gbdt_app.tables import ReadOptions, Table
from gbdt_engine import InputError

_PREVIEW_ROWS = 200


def page() -> None:
    session = current_session()
    if (lesson := display.lesson_or_reason()) is None:
        return
    t, threshold = lesson.t, 0.5
    with row(vertical_alignment="center"):
        view = tabs("predict", ["row", "file"], "predict.view")
        if lesson.data.task.name == "binary":
            st.space("stretch")
            limits = {"min_value": 0.01, "max_value": 0.99, "step": 0.01}
            threshold = chosen(st.slider, "threshold", t("predict.threshold"), 0.5, width=180, **limits)
    display.show_notes(memorising(lesson.trace))
    (_one_row if view == "row" else _from_file)(session, lesson, threshold)


def _one_row(session: Session, lesson: Lesson, threshold: float) -> None:
    t, prediction = lesson.t, Prediction(lesson, lesson.new_row)
    _copy_controls(session)
    with row():
        widgets.draw(cell_controls(session, session.project.new_cells()))
        output = class_picker(lesson, "predict-class", prediction.leading_output)

    inputs = (session.project, t, output)
    seconds = costs.of_sending(lesson.trace, 1) * 4 / len(lesson.trace.owners)
    truth = [Text(about_row(lesson, number), "note")] if (number := copied_row(session)) else []
    worked = [*prediction.verdict(threshold), *truth, *prediction.arithmetic(output)]
    with st.container():
        parts = waiting.result("by-column", inputs, Job(partial(by_column, lesson, output), seconds))
        display.show([*prediction.remarks(), *([Beside(worked, parts)] if parts else worked)], "sum")

    def largest_bar() -> None:
        job = Job(partial(largest_bar_worked, lesson, output), 2 * seconds)
        display.show(waiting.result("largest-bar", inputs, job) or [])

    panel("largest-bar", t("panel.largest_bar"), largest_bar)
    stage.show(lesson, "journey", Playlist(only_new_row=output))

    def by_tree() -> None:
        display.show([prediction.waterfall(output), prediction.running_totals(output)], "trees")

    panel("totals", t("panel.totals"), by_tree, "table")


def _copy_controls(session: Session) -> None:
    t, count, followed = session.t, len(session.project.table), session.table.followed
    choice = f"row-to-copy-{followed}"  # following another row offers that one, whatever was typed before

    def number() -> int:
        return int(session.choices.get(choice, followed or 1))

    def choose(value: int) -> None:
        act("choose", name=choice, value=value)

    with row():
        # With limits, the field would keep a wrong number to itself, and the button would copy the last one.
        bound(st.number_input, "row-to-copy", t("copy.row", count=count), number(), choose, step=1, width=160)
        st.button(t("copy.fill"), "copy-row", on_click=lambda: act("copy_row", row=number()))


def about_row(lesson: Lesson, number: int) -> str:
    """Gives the true target of the row that has this number in the table, and says if it was trained on."""
    t, trace, target = lesson.t, lesson.trace, lesson.target
    if number not in lesson.data.row_numbers:
        return t("copy.no_target", row=number, target=target.name)
    index, rounds = lesson.rows.find(str(number)), range(1, len(trace.rounds) + 1)
    if trace.held_out[index]:
        use = t("copy.held_out")
    elif any(trace.method.draw(~trace.held_out, each)[index] for each in rounds):
        use = t("copy.trained")
    else:
        use = t("copy.never_drawn")
    return t.sentences([t("copy.truth", row=number, target=target.name, value=target.cell_text(index)), use])


def _from_file(session: Session, lesson: Lesson, threshold: float) -> None:
    t, project = lesson.t, session.project

    uploader("new-rows", t("predict.upload"), partial(act, "open_new_rows"))
    if session.new_rows is None:
        return
    name, content, options, _ = session.new_rows
    display.heading(name)
    reading, fields, typed = None, LAYOUT + SPELLING, project.table.typed
    like_table = ReadOptions(decimal=typed.decimal, date_order=typed.date_order)
    read = partial(new_rows_from, content, name, project, options, like_table)
    job = Job(read, costs.of_reading(content), "read")
    inputs = (content, name, options, project.table, project.features)
    try:
        if (reading := waiting.result("new-rows", inputs, job)) is None:
            return
        display.show_notes(reading.notes, "of_new_rows")
        _answers(lesson, reading.table, threshold, (project, *inputs))
    except InputError as error:
        display.show_notes([error])
        fields = LAYOUT if error.code == "new_rows_lack_columns" else REMEDIES.get(error.code, ())
        widgets.draw(option_controls(t, "new-rows", options, reading, fields))
    else:
        controls = partial(option_controls, t, "new-rows", options, reading, fields)
        widgets.draw([Panel("new-rows", summary(t, reading), controls, "description")])


def _answers(lesson: Lesson, rows: Table, threshold: float, inputs: tuple[Hashable, ...]) -> None:
    """Shows the predictions. The scores are cached, so moving the threshold sends no row down a tree."""
    job = Job(partial(scores_of, lesson.trace, rows), costs.of_sending(lesson.trace, len(rows)))
    if (scores := waiting.result("new-scores", inputs, job)) is None:
        return
    preview = Table({name: column[:_PREVIEW_ROWS] for name, column in rows.values.items()})
    first = pd.DataFrame(with_answers(lesson, preview, scores[:_PREVIEW_ROWS], threshold).values)
    given = len(rows.names)  # the file's own columns go last, or they would push the answers off the screen
    order = [*range(given, first.shape[1]), *range(given)]
    st.dataframe(first.iloc[:, order], hide_index=True, placeholder="")
    cells = len(rows) * first.shape[1]
    file = Job(partial(answers_csv, lesson, rows, scores, threshold), costs.of_cells(cells))
    label = lesson.t("predict.download", count=len(rows))
    file_button("predictions", label, file, (*inputs, lesson.t, threshold), "predictions.csv", "text/csv")
