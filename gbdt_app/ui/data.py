"""The Data page: bring a table, say what to predict, and edit it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.cover import settings_in_words
from gbdt_app.project import Project, editing
from gbdt_app.project.examples import example, examples_for
from gbdt_app.project.opening import column_notes
from gbdt_app.tables import guess_target, to_csv
from gbdt_app.ui import display, editor
from gbdt_app.ui.controls import bound, guarded, panel, row
from gbdt_app.ui.downloads import file_button
from gbdt_app.ui.reading import assumptions, fresh_settings, open_file, option_controls, uploader
from gbdt_app.ui.state import Upload, Visitor, visitor
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, Dataset, label_text

_INFERRED = ""


def page() -> None:
    current = visitor()
    t, project = current.t, current.project
    display.heading(t("data.title"))
    _sources(current)
    with st.container():
        if failed := current.failed_upload:
            display.show([Text(t("data.failed_upload", name=failed.name or t("data.pasted")))])
            _options(current, failed, "failed")
            st.button(t("data.dismiss"), "dismiss", on_click=lambda: setattr(current, "failed_upload", None))
    dataset = current.remember("dataset", project, partial(_checked, project))
    _roles(current, dataset if isinstance(dataset, Dataset) else None)
    with st.container():
        _status(current, dataset)
        if (upload := current.upload) and upload.reading:
            label = t("panel.reading", facts=assumptions(upload.reading))
            panel("reading", label, partial(_how_it_was_read, current, upload), "description")
    display.caption(t("data.how_to_edit"))
    editor.cells(current)
    panel("columns", t("panel.columns"), partial(editor.columns, current), "view_column")
    panel("gallery", t("panel.gallery"), partial(_gallery, current), "collections_bookmark")
    file_button("table", t("data.download"), lambda: to_csv(project.table.frame), "table.csv", "text/csv")


def _checked(project: Project) -> Dataset | InputError:
    try:
        return project.checked_dataset()
    except InputError as error:
        return error


def _sources(current: Visitor) -> None:
    t = current.t
    with row(vertical_alignment="center"):
        uploader("upload", t("data.upload"), partial(open_file, current), label_visibility="collapsed")
        with st.popover(t("data.paste"), icon=":material/content_paste:"), st.form("paste", border=False):
            st.text_area(t("data.paste_here"), key="pasted", height=180, width=420)
            read = guarded(
                lambda: open_file(current, "", st.session_state["pasted"].encode(errors="replace"))
            )
            st.form_submit_button(t("data.read_pasted"), on_click=read, type="primary")
        blank = guarded(
            lambda: current.open(editing.blank_project(fresh_settings(current.project.settings), t))
        )
        st.button(t("data.blank"), "blank", icon=":material/add:", on_click=blank)
        st.button(
            t("data.undo"),
            "undo",
            icon=":material/undo:",
            on_click=current.undo,
            disabled=not current.can_undo,
        )


def _roles(current: Visitor, dataset: Dataset | None) -> None:
    t, project = current.t, current.project
    with row():
        bound(
            st.selectbox,
            "target",
            f"**{t('data.target')}**",
            project.target,
            lambda name: current.edit(current.project.with_target(name)),
            options=project.table.names,
            width=220,
        )
        bound(
            st.selectbox,
            "task",
            t("setting.task"),
            project.settings.task or _INFERRED,
            lambda task: current.change_settings(task=task or None, positive_class=None),
            options=[_INFERRED, *CHOICES["task"]],
            format_func=lambda task: t(f"choice.{task or 'inferred'}"),
            help=t("setting_help.task"),
            width=170,
        )
        if dataset and dataset.task.name == "binary":
            labels = [label_text(label) for label in dataset.classes]
            bound(
                st.selectbox,
                "positive",
                t("setting.positive_class"),
                labels[1],
                lambda label: current.change_settings(positive_class=label),
                options=sorted(labels),
                help=t("setting_help.positive_class"),
                width=160,
            )
        bound(
            st.multiselect,
            "left-out",
            t("data.left_out"),
            list(project.left_out),
            lambda names: current.edit(replace(current.project, left_out=tuple(names))),
            options=[name for name in project.table.names if name != project.target],
            placeholder=t("word.none"),
        )


def _status(current: Visitor, dataset: Dataset | InputError) -> None:
    t, project = current.t, current.project
    if isinstance(dataset, InputError):
        display.show(display.told([dataset]))
    else:
        facts = {"rows": len(dataset.observed), "columns": len(dataset.features), "target": project.target}
        sentences = [t("data.ready", task=t(f"choice.{dataset.task.name}"), **facts)]
        if blank := dataset.table_rows - len(dataset.observed):
            sentences.append(t("note.blank_target", count=blank, column=project.target))
        if current.upload and project.target == guess_target(project.table):
            sentences.append(t("data.guessed"))
        words, link = st.columns([0.82, 0.18], vertical_alignment="center")
        with words:
            display.show([Text(t.sentences(sentences))])
        with link:
            st.page_link(
                "pages/walkthrough.py",
                label=t("data.watch"),
                icon=":material/arrow_forward:",
                icon_position="right",
            )
    notes = current.remember(
        "column_notes", (project.table, project.target, project.left_out), partial(column_notes, project)
    )
    reading = current.upload.reading if current.upload else None
    warnings = (
        [note for note in reading.notes if note.warning] if reading and reading.table == project.table else []
    )
    display.show(display.told(note for note in [*warnings, *notes] if note.warning))
    if remarks := [
        t.explain(note) for note in (*(reading.notes if reading else ()), *notes) if not note.warning
    ]:
        display.caption(t.sentences(remarks))


def _options(current: Visitor, upload: Upload, name: str) -> None:
    option_controls(
        name, upload.options, upload.reading, partial(open_file, current, upload.name, upload.content)
    )


def _how_it_was_read(current: Visitor, upload: Upload) -> None:
    _options(current, upload, "read")
    editor.kinds_in_words(current)
    with row():
        editor.kind_control(current, editor.column_picker(current, "read-column"), "read-kind")
    if upload.reading and upload.reading.table != current.project.table:
        display.caption(current.t("data.reread_drops_edits"))


def _gallery(current: Visitor) -> None:
    t = current.t
    for name in examples_for(t.language):
        settings = [f"{setting} {value}" for setting, value in settings_in_words(example(name).settings, t)]
        with row(vertical_alignment="center", wrap=False):
            st.button(t("data.open_example"), f"open-{name}", on_click=guarded(current.open_example, name))
            about = f"{' · '.join(settings)} — {t(f'example.{name}.credit')}"
            display.show(
                [
                    Text(t(f"example.{name}.name"), "heading"),
                    Text(t(f"example.{name}.notice")),
                    Text(about, "caption"),
                ]
            )
