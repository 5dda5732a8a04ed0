"""Makes a project from a table that has been read. The app and the command line make the same guesses."""

from collections.abc import Sequence
from dataclasses import replace

from gbdt_app import progress
from gbdt_app.project import Project, storage
from gbdt_app.project.roles import counting_notes, giveaway_notes, identifier_columns, why_identifier
from gbdt_app.project.targets import affirmed_class, guess_target
from gbdt_app.tables import NewRows, Reading, ReadOptions, Table, read_new_rows, read_table
from gbdt_engine import InputError, Settings
from gbdt_engine._inspect import Note

HELD_OUT_SHARE = 0.25
_ROWS_TO_START_HELD_OUT = 100


def project_from(
    table: Table, settings: Settings, target: str | None = None, unused: Sequence[str] = ()
) -> Project:
    """`unused` names the columns that the file itself sets aside."""
    target = guess_target(table, unused) if target is None else column_named(table, target)
    project = Project(table, target, settings, tuple(name for name in unused if name != target))
    if settings.positive_class is None:
        project = project.with_settings(positive_class=affirmed_class(table, target))
    return without_identifiers(project)


def without_identifiers(project: Project) -> Project:
    notes = identifier_columns(project.table, project.target, project.left_out)
    return replace(project, left_out=(*project.left_out, *(note.details["column"] for note in notes)))


def project_from_reading(reading: Reading, settings: Settings, target: str | None = None) -> Project:
    """What the file says of its own columns comes before any guess."""
    marked = next((name for name, role in reading.roles if role == "target"), None)
    unused = dict.fromkeys(name for name, role in reading.roles if role == "left_out")
    return project_from(reading.table, settings, marked if target is None else target, [*unused])


def project_in(
    content: bytes, name: str, options: ReadOptions, settings: Settings
) -> tuple[Project, Reading | None]:
    """Opens a file that holds a saved project or a table. Only a table comes with a `Reading`."""
    if storage.looks_like_project(content):
        return warmed(storage.from_file(content)), None
    with progress.stretch(0.1, 0.8):
        reading = read_table(content, name, options)
    if len(reading.table.names) < 2:
        raise InputError("no_columns")
    return warmed(with_rows_held_out(project_from_reading(reading, settings))), reading


def with_rows_held_out(project: Project) -> Project:
    """Holds out rows of a large new table, since on training rows memorised noise looks like learning."""
    if len(project.table) < _ROWS_TO_START_HELD_OUT or project.settings.validation_fraction:
        return project
    return project.with_settings(validation_fraction=HELD_OUT_SHARE)


def warmed(project: Project) -> Project:
    project.table.warm_up()
    return project


def new_rows_from(
    content: bytes, name: str, project: Project, options: ReadOptions, table_options: ReadOptions | None
) -> NewRows:
    """Where the new file alone leaves a spelling open, the way that the table was read settles it."""
    reading = read_new_rows(content, name, project.table, project.features, options)
    codes, like_table = {note.code for note in reading.notes}, options
    if table_options and "ambiguous_date" in codes:
        like_table = replace(like_table, date_order=table_options.date_order)
    if table_options and "ambiguous_number" in codes:
        like_table = replace(like_table, decimal=table_options.decimal)
    if like_table == options:
        return reading
    return read_new_rows(content, name, project.table, project.features, like_table)


def column_named(table: Table, name: str) -> str:
    """Forgives case and outer spaces, which are easy to get wrong at a prompt."""
    alike = [own for own in table.names if own.casefold() == name.strip().casefold()]
    if name not in table.names and len(alike) != 1:
        raise InputError("unknown_column", column=name, columns=table.names)
    return name if name in table.names else alike[0]


def column_notes(project: Project) -> list[Note]:
    """Returns notes on why columns are left out, and on which of the others look too good to be true."""
    reasons = {name: why_identifier(project.table, name) for name in project.table.names}
    return [
        *(Note(code, column=name) for name in project.left_out if (code := reasons.get(name))),
        *(Note("identifier_used", column=name) for name in project.features if reasons[name]),
        *counting_notes(project.table, project.features),
        *giveaway_notes(project.table, project.target, project.features),
    ]


def fresh_settings(old: Settings) -> Settings:
    """A new table keeps the three sliders and starts with exact arithmetic."""
    return Settings(
        learning_rate=old.learning_rate, max_leaf_nodes=old.max_leaf_nodes, n_estimators=old.n_estimators
    )
