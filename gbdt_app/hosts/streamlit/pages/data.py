"""The Data page: bring a table, say what to predict, and edit it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from gbdt_app.exports.table_csv import typed_csv
from gbdt_app.hosts.streamlit import display, uploads
from gbdt_app.hosts.streamlit.connection import act, connection, current_session
from gbdt_app.hosts.streamlit.controls import as_typed, bound, click, panel, row
from gbdt_app.hosts.streamlit.downloads import file_button
from gbdt_app.hosts.streamlit.uploads import uploader
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.steps.cover import settings_in_words
from gbdt_app.locales.names import short_name
from gbdt_app.project import Project, costs
from gbdt_app.project.examples import EXAMPLES, example, examples_for
from gbdt_app.project.opening import column_notes
from gbdt_app.project.targets import likely_targets
from gbdt_app.render import web_files
from gbdt_app.session.actions.files import LAYOUT, SPELLING
from gbdt_app.session.editor import editor_view
from gbdt_app.session.host import Job
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange
from gbdt_app.tables import Reading, ReadOptions
from gbdt_app.tables.cells import excerpt
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, Dataset, Note, begin, label_text

_INFERRED = ""
_TARGETS_OFFERED = 5


def page() -> None:
    """Whatever an edit can change is below the editor, so that the editor never moves under the hand."""
    session = current_session()
    t, project, opened = session.t, session.project, session.table
    display.heading(t("data.title"))
    _sources(session)
    with st.container(key="above-editor"):
        uploads.refusal(session)
        if opened.upload and (read := opened.upload.reading):
            _warnings_then_captions(session, read.file_notes)
    dataset = session.cache.get("dataset", project, partial(_checked, project))
    targets = session.cache.get("targets", project.table, partial(likely_targets, project.table))
    targets = [name for name in targets if name not in project.left_out]
    with st.container(key="roles"):
        if opened.is_target_open:
            _target_question(session, targets)
        else:
            _roles(session, dataset if isinstance(dataset, Dataset) else None, targets)
    delivery = editor_view(session) | {"entry": "editor.js"}
    delivery["sources"] = None if session.browser.held_columns else web_files.sources("editor")
    editor = st.components.v2.component("editor", js=web_files.loader(), isolate_styles=False)
    editor(key="editor", data=delivery)
    with st.container():
        _status(session, dataset)
    _this_table(session)
    facts = uploads.assumptions(opened.upload.reading) if opened.upload and opened.upload.reading else None
    label = t("panel.reading", facts=facts) if facts else t("panel.spelling")
    panel("reading", label, partial(_how_it_was_read, session), "description")
    panel("gallery", t("panel.gallery"), partial(_gallery, session), "collections_bookmark")


def _checked(project: Project) -> Dataset | InputError:
    try:
        return project.checked_dataset()
    except InputError as error:
        return error.with_traceback(None)


def _sources(session: Session) -> None:
    t = session.t
    with row(vertical_alignment="center"):
        uploader("upload", t("data.upload"), partial(act, "open_file"), label_visibility="collapsed")
        count = connection().widgets.get("count-paste", 0)  # a new key closes the popover

        def read() -> None:
            act("open_file", name="", content=st.session_state["pasted"].encode(errors="replace"))
            connection().widgets["count-paste"] = count + 1

        popover = st.popover(
            t("data.paste"), icon=":material/content_paste:", key=f"paste-{count}", on_change="rerun"
        )
        with popover, st.form("paste", border=False):
            st.text_area(t("data.paste_here"), key="pasted", height=180, width=420)
            st.form_submit_button(t("data.read_pasted"), on_click=read, type="primary")

        # The editor answers this click itself, so that keys typed straight after it are not lost.
        st.button(t("data.blank"), "blank", icon=":material/add:")


def _set_target(name: str | None) -> None:
    act("set_target", name=name)


def _target_question(session: Session, likely: list[str]) -> None:
    t, table, offered = session.t, session.project.table, likely[:_TARGETS_OFFERED]
    display.show([Text(t("data.which_target", target=excerpt(session.project.target)), "note")])
    with row(vertical_alignment="center"):
        for place, name in enumerate(offered):
            count = table.distinct_counts[name]
            is_number = table.kind(name) == "number" and count > 2
            what = t("data.to_number") if is_number else t("data.to_class", count=count)
            label = f"{as_typed(excerpt(name))} · {what}"
            st.button(label, f"likely-{place}", on_click=click("set_target", name=name))
        if others := [name for name in dict.fromkeys([*likely, *table.names]) if name not in offered]:
            label = t("data.other_target")
            look = {"placeholder": label, "label_visibility": "collapsed", "width": 190}
            bound(st.selectbox, "other-target", label, None, _set_target, options=others, **look)


def _roles(session: Session, dataset: Dataset | None, likely: list[str]) -> None:
    t, project = session.t, session.project
    with row():
        bound(
            st.selectbox,
            "target",
            f"**{t('data.target')}**",
            project.target,
            _set_target,
            options=list(dict.fromkeys([*likely, *project.table.names])),
            width=220,
        )
        bound(
            st.selectbox,
            "task",
            t("setting.task"),
            project.settings.task or _INFERRED,
            lambda task: act("set_task", task=task or None),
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
                lambda label: act("set_unchecked", positive_class=label),
                options=sorted(labels),
                help=t("setting_help.positive_class"),
                width=160,
            )


def _status(session: Session, dataset: Dataset | InputError) -> None:
    t, project = session.t, session.project
    if isinstance(dataset, InputError):
        display.show_notes([dataset])
    else:
        target, task = short_name(project.target), t(f"choice.{dataset.task.name}")
        size = {"rows": len(dataset.observed), "columns": len(dataset.features)}
        sentences = [t("data.ready", task=task, target=target, **size)]
        if held_out := int(begin(dataset, project.settings)[1].sum()):
            sentences.append(t("data.held_out", count=held_out))
        if blank := dataset.table_rows - len(dataset.observed):
            sentences.append(t("note.blank_target", count=blank, column=target))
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
    inputs = (project.table, project.target, project.left_out)
    notes = session.cache.get("column_notes", inputs, partial(column_notes, project))
    _warnings_then_captions(session, [*project.table.typed.notes, *notes])


def _warnings_then_captions(session: Session, notes: Sequence[Note]) -> None:
    display.show_notes(note for note in notes if note.warning)
    display.show([Text(session.t.explain(note), "caption") for note in notes if not note.warning])


def _this_table(session: Session) -> None:
    t, opened = session.t, session.table
    with row():
        if opened.origin not in EXAMPLES:
            bound(
                st.text_input,
                f"name-{opened.id}",
                t("shelf.name"),
                opened.name,
                lambda name: act("rename_table", id=opened.id, name=name),
                max_chars=255,
                width=260,
            )
        table = opened.project.table
        job = Job(partial(typed_csv, table), costs.of_cells(table.cell_count))
        file_button("table", t("data.download"), job, (table, id(table)), "table.csv", "text/csv")
        if opened.origin not in EXAMPLES:
            remove = click("remove_table", id=opened.id)
            st.button(t("shelf.remove"), f"remove-{opened.id}", icon=":material/delete:", on_click=remove)
        for gone in session.tables.removed:
            label = t("shelf.bring_back", name=as_typed(excerpt(gone.name)))
            bring_back = click("open_table", id=gone.id)
            st.button(label, f"bring-back-{gone.id}", icon=":material/undo:", on_click=bring_back)
    with row(vertical_alignment="center"):
        with st.popover(t("shelf.forget"), icon=":material/delete_sweep:", key="forget"):
            display.show([Text(t("shelf.forget_about"))])
            st.button(t("shelf.forget_now"), "forget-now", on_click=click("forget"), type="primary")
        if not exchange.at_risk(session) and session.browser.can_keep:
            display.caption(t("shelf.where"))


def _how_it_was_read(session: Session) -> None:
    upload, table = session.table.upload, session.project.table
    if upload and upload.reading:
        uploads.option_controls("read", upload.options, upload.reading, partial(act, "read_again"), LAYOUT)
        if upload.reading.table is not table:
            display.caption(session.t("data.reread_drops_edits"))

    chosen = ReadOptions(**{name: getattr(table.spelling, name) for name in SPELLING})
    assumed = replace(chosen, decimal=table.typed.decimal, date_order=table.typed.date_order)
    uploads.option_controls("read", chosen, Reading(table, assumed), partial(act, "set_spelling"), SPELLING)


def _gallery(session: Session) -> None:
    t = session.t
    for name in examples_for(t.language):
        settings = [f"{setting} {value}" for setting, value in settings_in_words(example(name).settings, t)]
        with row(vertical_alignment="center", wrap=False):
            open_fresh = click("open_example", name=name, is_fresh=True)
            st.button(t("data.open_example"), f"open-{name}", on_click=open_fresh)
            title, notice, credit = (t(f"example.{name}.{part}") for part in ("name", "notice", "credit"))
            about = f"{' · '.join(settings)} — {credit}"
            display.show([Text(title, "heading"), Text(notice), Text(about, "caption")])
