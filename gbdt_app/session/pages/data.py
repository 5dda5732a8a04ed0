"""The Data page: bring a table, say what to predict, and edit it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from gbdt_app.lesson.blocks import Text
from gbdt_app.lesson.steps.cover import settings_in_words
from gbdt_app.locales import Translator
from gbdt_app.locales.names import short_name
from gbdt_app.project import Project
from gbdt_app.project.examples import EXAMPLES, example, examples_for
from gbdt_app.project.opening import column_notes
from gbdt_app.project.targets import likely_targets
from gbdt_app.session.actions.files import LAYOUT, SPELLING
from gbdt_app.session.open_table import SITE_LESSON
from gbdt_app.session.pages import reading
from gbdt_app.session.pages.widgets import Box, Button, Heading, Input, PageLink, Panel, Slot, Widget, notes
from gbdt_app.session.state import Session
from gbdt_app.session.storage import exchange
from gbdt_app.tables import Reading, ReadOptions
from gbdt_app.tables.cells import excerpt
from gbdt_engine import InputError
from gbdt_engine._inspect import CHOICES, Dataset, Note, begin, label_text

_INFERRED = ""
_TARGETS_OFFERED = 5
_SET_TARGET = {"do": "set_target"}


def page(session: Session) -> list[Widget]:
    """Whatever an edit can change is below the editor, so that the editor never moves under the hand."""
    t, project, opened = session.t, session.project, session.table
    read = opened.upload.reading if opened.upload else None
    dataset = session.cache.get("dataset", project, partial(_checked, project))
    targets = session.cache.get("targets", project.table, partial(likely_targets, project.table))
    targets = [name for name in targets if name not in project.left_out]
    roles = _target_question(session, targets) if opened.is_target_open else _roles(session, dataset, targets)
    about_file = [*reading.refusal(session), *_warnings_then_captions(t, read.file_notes if read else ())]
    how = reading.summary(t, read) if read else t("panel.spelling")
    return [
        Heading(t("data.title")),
        Box([Slot("upload"), Slot("paste"), Slot("blank")], is_centred=True),
        Box(about_file, "above-editor", "column"),
        Box(roles, "roles", "column"),
        Slot("editor"),
        Box([*_status(session, dataset)], layout="column"),
        Box([*_this_table(session)]),
        Box([*_forgetting(session)], is_centred=True),
        Panel("reading", how, lambda: [*_how_it_was_read(session)], "description"),
        Panel("gallery", t("panel.gallery"), lambda: [*_gallery(t)], "collections_bookmark"),
    ]


def _checked(project: Project) -> Dataset | InputError:
    try:
        return project.checked_dataset()
    except InputError as error:
        return error.with_traceback(None)


def _target_question(session: Session, likely: list[str]) -> list[Widget]:
    t, table, offered = session.t, session.project.table, likely[:_TARGETS_OFFERED]
    answers: list[Widget] = []
    for place, name in enumerate(offered):
        count = table.distinct_counts[name]
        is_number = table.kind(name) == "number" and count > 2
        label = f"{excerpt(name)} · {t('data.to_number') if is_number else t('data.to_class', count=count)}"
        answers.append(Button(f"likely-{place}", label, _SET_TARGET | {"name": name}, is_typed=True))
    if others := {name: name for name in (*likely, *table.names) if name not in offered}:
        label = t("data.other_target")
        other = Input("select", "other-target", label, None, _SET_TARGET, "name", others, width=190)
        answers.append(replace(other, placeholder=label, hides_label=True))
    question = t("data.which_target", target=excerpt(session.project.target))
    return [Text(question, "note"), Box(answers, is_centred=True)]


def _roles(session: Session, dataset: Dataset | InputError, likely: list[str]) -> list[Widget]:
    t, project = session.t, session.project
    names = {name: name for name in (*likely, *project.table.names)}
    tasks = {task: t(f"choice.{task or 'inferred'}") for task in (_INFERRED, *CHOICES["task"])}

    def setting(key: str, name: str, value: str, do: str, options: dict[str, str]) -> Input:
        label, about = t(f"setting.{name}"), t(f"setting_help.{name}")
        return Input("select", key, label, value, {"do": do}, name, options, help=about, width=170)

    controls = [
        Input("select", "target", t("data.target"), project.target, _SET_TARGET, "name", names, width=220),
        setting("task", "task", project.settings.task or _INFERRED, "set_task", tasks),
    ]
    if isinstance(dataset, Dataset) and dataset.task.name == "binary":
        labels = [label_text(label) for label in dataset.classes]
        classes = {label: label for label in sorted(labels)}
        controls.append(setting("positive", "positive_class", labels[1], "set_unchecked", classes))
    return [Box(controls)]


def _status(session: Session, dataset: Dataset | InputError) -> Iterator[Widget]:
    t, project = session.t, session.project
    if isinstance(dataset, InputError):
        yield from notes(t, [dataset])
    else:
        target, task = short_name(project.target), t(f"choice.{dataset.task.name}")
        size = {"rows": len(dataset.observed), "columns": len(dataset.features)}
        sentences = [t("data.ready", task=task, target=target, **size)]
        if held_out := int(begin(dataset, project.settings)[1].sum()):
            sentences.append(t("data.held_out", count=held_out))
        if blank := dataset.table_rows - len(dataset.observed):
            sentences.append(t("note.blank_target", count=blank, column=target))
        watch = PageLink("walkthrough", t("data.watch"), "arrow_forward")
        yield Box([Text(t.sentences(sentences)), watch], layout="line", is_centred=True)
    inputs = (project.table, project.target, project.left_out)
    about_columns = session.cache.get("column_notes", inputs, partial(column_notes, project))
    yield from _warnings_then_captions(t, [*project.table.typed.notes, *about_columns])


def _warnings_then_captions(t: Translator, found: Sequence[Note]) -> list[Text]:
    captions = [Text(t.explain(note), "caption") for note in found if not note.warning]
    return notes(t, (note for note in found if note.warning)) + captions


def _this_table(session: Session) -> Iterator[Widget]:
    t, opened = session.t, session.table
    is_own = opened.origin not in (*EXAMPLES, SITE_LESSON)
    if is_own:
        rename = {"do": "rename_table", "id": opened.id}
        yield Input("text", f"name-{opened.id}", t("shelf.name"), opened.name, rename, "name", width=260)
    yield Slot("table")
    if is_own:
        yield Button(
            f"remove-{opened.id}", t("shelf.remove"), {"do": "remove_table", "id": opened.id}, "delete"
        )
    for gone in session.tables.removed:
        label, action = t("shelf.bring_back", name=excerpt(gone.name)), {"do": "open_table", "id": gone.id}
        yield Button(f"bring-back-{gone.id}", label, action, "undo", is_typed=True)


def _forgetting(session: Session) -> Iterator[Widget]:
    t = session.t
    confirm = Button("forget-now", t("shelf.forget_now"), {"do": "forget"}, is_primary=True)
    yield Panel(
        "forget", t("shelf.forget"), lambda: [Text(t("shelf.forget_about")), confirm], "delete_sweep", True
    )
    if not exchange.at_risk(session) and session.browser.can_keep:
        yield Text(t("shelf.where"), "caption")


def _how_it_was_read(session: Session) -> Iterator[Widget]:
    t, upload, table = session.t, session.table.upload, session.project.table
    if upload and upload.reading:
        yield from reading.option_controls(t, "read", upload.options, upload.reading, LAYOUT)
        if upload.reading.table is not table:
            yield Text(t("data.reread_drops_edits"), "caption")
    chosen = ReadOptions(**{name: getattr(table.spelling, name) for name in SPELLING})
    assumed = replace(chosen, decimal=table.typed.decimal, date_order=table.typed.date_order)
    yield from reading.option_controls(t, "read", chosen, Reading(table, assumed), SPELLING)


def _gallery(t: Translator) -> Iterator[Widget]:
    for name in examples_for(t.language):
        settings = [f"{setting} {value}" for setting, value in settings_in_words(example(name).settings, t)]
        title, notice, credit = (t(f"example.{name}.{part}") for part in ("name", "notice", "credit"))
        about = [Text(title, "heading"), Text(notice), Text(f"{' · '.join(settings)} — {credit}", "caption")]
        action = {"do": "open_example", "name": name, "is_fresh": True}
        yield Box([Button(f"open-{name}", t("data.open_example"), action), *about], None, "line", True)
