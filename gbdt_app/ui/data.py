"""The Data page: bring a table, say what to predict, and edit it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gbdt_app.exports.table_csv import typed_csv
from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.steps.cover import settings_in_words
from gbdt_app.locales.names import short_name
from gbdt_app.project import Project, costs, editing
from gbdt_app.project.examples import EXAMPLES, example, examples_for
from gbdt_app.project.opening import column_notes
from gbdt_app.project.targets import affirmed_class, likely_targets
from gbdt_app.tables import BLANKS, Reading, ReadOptions
from gbdt_app.tables.cells import excerpt
from gbdt_app.ui import display, editor, keeping, reading, waiting
from gbdt_app.ui.controls import as_typed, bound, guarded, panel, row
from gbdt_app.ui.downloads import file_button
from gbdt_app.ui.reading import open_file, uploader
from gbdt_app.ui.state import Visitor, visitor
from gbdt_app.ui.waiting import Task
from gbdt_app.ui.work import Work
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, Dataset, begin, label_text

_INFERRED = ""
_TARGETS_OFFERED = 5


def page() -> None:
    """Whatever an edit can change is below the editor, so that the editor never moves under the hand."""
    current = visitor()
    t, project, work = current.t, current.project, current.work
    display.heading(t("data.title"))
    _sources(current)
    with st.container(key="above-editor"):
        reading.refusal(current)
        if work.upload and (read := work.upload.reading):
            display.show(display.told(note for note in read.file_notes if note.warning))
            display.show([Text(t.explain(note), "caption") for note in read.file_notes if not note.warning])
    dataset = current.remember("dataset", project, partial(_checked, project))
    targets = current.remember("targets", project.table, partial(likely_targets, project.table))
    targets = [name for name in targets if name not in project.left_out]
    with st.container(key="roles"):
        if work.is_target_open:
            _target_question(current, targets)
        else:
            _roles(current, dataset if isinstance(dataset, Dataset) else None, targets)
    editor.show(current)
    with st.container():
        _status(current, dataset)
    _this_table(current)
    facts = reading.assumptions(work.upload.reading) if work.upload and work.upload.reading else None
    label = t("panel.reading", facts=facts) if facts else t("panel.spelling")
    panel("reading", label, partial(_how_it_was_read, current), "description")
    panel("gallery", t("panel.gallery"), partial(_gallery, current), "collections_bookmark")


def _checked(project: Project) -> Dataset | InputError:
    try:
        return project.checked_dataset()
    except InputError as error:
        return error.with_traceback(None)


def _sources(current: Visitor) -> None:
    t = current.t
    with row(vertical_alignment="center"):
        uploader("upload", t("data.upload"), partial(open_file, current), label_visibility="collapsed")
        count = current.choices.get("count-paste", 0)  # a new key closes the popover

        def read() -> None:
            open_file(current, "", st.session_state["pasted"].encode(errors="replace"))
            current.choices["count-paste"] = count + 1

        popover = st.popover(
            t("data.paste"), icon=":material/content_paste:", key=f"paste-{count}", on_change="rerun"
        )
        with popover, st.form("paste", border=False):
            st.text_area(t("data.paste_here"), key="pasted", height=180, width=420)
            st.form_submit_button(t("data.read_pasted"), on_click=guarded(read), type="primary")

        # The editor answers this click itself, so that keys typed straight after it are not lost.
        st.button(t("data.blank"), "blank", icon=":material/add:")


def _choose_target(current: Visitor, name: str | None) -> None:
    if name in current.project.table.names:
        current.edit(editing.set_role(current.project, current.project.table.names.index(name), "target"))
        current.work.is_target_open = False


def _target_question(current: Visitor, likely: list[str]) -> None:
    t, table, choose = current.t, current.project.table, partial(_choose_target, current)
    display.show([Text(t("data.which_target", target=excerpt(current.project.target)), "note")])
    with row(vertical_alignment="center"):
        for place, name in enumerate(likely[:_TARGETS_OFFERED]):
            count = table.distinct_counts[name]
            what = (
                t("data.to_number")
                if table.kind(name) == "number" and count > 2
                else t("data.to_class", count=count)
            )
            label = f"{as_typed(excerpt(name))} · {what}"
            st.button(
                label,
                f"likely-{place}",
                on_click=guarded(choose, name),
            )
        if others := [
            name for name in dict.fromkeys([*likely, *table.names]) if name not in likely[:_TARGETS_OFFERED]
        ]:
            words = {"placeholder": t("data.other_target"), "label_visibility": "collapsed"}
            bound(
                st.selectbox,
                "other-target",
                t("data.other_target"),
                None,
                choose,
                options=others,
                index=None,
                width=190,
                **words,
            )


def _roles(current: Visitor, dataset: Dataset | None, likely: list[str]) -> None:
    t, project = current.t, current.project
    with row():
        bound(
            st.selectbox,
            "target",
            f"**{t('data.target')}**",
            project.target,
            partial(_choose_target, current),
            options=list(dict.fromkeys([*likely, *project.table.names])),
            width=220,
        )
        bound(
            st.selectbox,
            "task",
            t("setting.task"),
            project.settings.task or _INFERRED,
            lambda task: current.change_settings(
                task=task or None, positive_class=affirmed_class(project.table, project.target), loss=None
            ),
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


def _status(current: Visitor, dataset: Dataset | InputError) -> None:
    t, project = current.t, current.project
    if isinstance(dataset, InputError):
        display.show(display.told([dataset]))
    else:
        facts = {
            "rows": len(dataset.observed),
            "columns": len(dataset.features),
            "target": short_name(project.target),
        }
        sentences = [t("data.ready", task=t(f"choice.{dataset.task.name}"), **facts)]
        if held_out := int(begin(dataset, project.settings)[1].sum()):
            sentences.append(t("data.held_out", count=held_out))
        if blank := dataset.table_rows - len(dataset.observed):
            sentences.append(t("note.blank_target", count=blank, column=short_name(project.target)))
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
    notes = [*project.table.typed.notes, *notes]
    display.show(display.told(note for note in notes if note.warning))
    display.show([Text(t.explain(note), "caption") for note in notes if not note.warning])


def _this_table(current: Visitor) -> None:
    t, work = current.t, current.work
    with row():
        if work.origin not in EXAMPLES:
            rename = partial(current.rename, work)
            bound(
                st.text_input, f"name-{work.id}", t("shelf.name"), work.name, rename, max_chars=255, width=260
            )
        table = work.project.table
        task = Task(partial(typed_csv, table), costs.of_cells(table.cell_count))
        file_button("table", t("data.download"), task, (table, id(table)), "table.csv", "text/csv")
        if work.origin not in EXAMPLES:
            remove = guarded(current.remove_table, work)
            st.button(t("shelf.remove"), f"remove-{work.id}", icon=":material/delete:", on_click=remove)
        for gone in current.removed:
            label = t("shelf.bring_back", name=as_typed(excerpt(gone.name)))
            st.button(
                label, f"bring-back-{gone.id}", icon=":material/undo:", on_click=guarded(current.open, gone)
            )
    with row(vertical_alignment="center"):
        with st.popover(t("shelf.forget"), icon=":material/delete_sweep:", key="forget"):
            display.show([Text(t("shelf.forget_about"))])
            forget = guarded(setattr, current.browser, "is_forgetting", True)
            st.button(t("shelf.forget_now"), "forget-now", on_click=forget, type="primary")
        if not keeping.at_risk(current) and current.browser.can_keep:
            display.caption(t("shelf.where"))


def _how_it_was_read(current: Visitor) -> None:
    upload, table = current.work.upload, current.project.table
    if upload and upload.reading:
        reading.option_controls(
            "read", upload.options, upload.reading, partial(reading.read_again, current), reading.LAYOUT
        )
        if upload.reading.table is not table:
            display.caption(current.t("data.reread_drops_edits"))

    def respell(told: ReadOptions) -> None:
        blanks = BLANKS if told.blanks is None else told.blanks
        spelling = replace(table.spelling, decimal=told.decimal, date_order=told.date_order, blanks=blanks)
        work = partial(editing.with_spelling, current.project, spelling)
        waiting.then(
            current, Task(work, costs.of_cells(table.cell_count), "read"), lambda read: current.edit(read())
        )

    told = ReadOptions(**{name: getattr(table.spelling, name) for name in reading.SPELLING})
    assumed = replace(told, decimal=table.typed.decimal, date_order=table.typed.date_order)
    reading.option_controls("read", told, Reading(table, assumed), respell, reading.SPELLING)


def _gallery(current: Visitor) -> None:
    t = current.t
    for name in examples_for(t.language):
        settings = [f"{setting} {value}" for setting, value in settings_in_words(example(name).settings, t)]
        with row(vertical_alignment="center", wrap=False):
            st.button(
                t("data.open_example"),
                f"open-{name}",
                on_click=guarded(current.open, Work(example(name), origin=name)),
            )
            about = f"{' · '.join(settings)} — {t(f'example.{name}.credit')}"
            display.show(
                [
                    Text(t(f"example.{name}.name"), "heading"),
                    Text(t(f"example.{name}.notice")),
                    Text(about, "caption"),
                ]
            )
