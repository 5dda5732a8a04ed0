"""A table that has been read → a project. The app and the command line make the same guesses."""

from gbdt_app.project import Project
from gbdt_app.tables import Table, giveaway_notes, guess_target, identifier_columns
from gbdt_engine import InputError, Settings
from gbdt_engine._errors import Note


def project_from(table: Table, settings: Settings, target: str | None = None) -> Project:
    target = guess_target(table) if target is None else column_named(table, target)
    left_out = tuple(note.details["column"] for note in identifier_columns(table, target))
    return Project(table, target, settings, left_out)


def column_named(table: Table, name: str) -> str:
    """Forgives case and outer spaces, which are easy to get wrong at a prompt."""
    alike = [own for own in table.names if own.casefold() == name.strip().casefold()]
    if name not in table.names and len(alike) != 1:
        raise InputError("unknown_column", column=name, columns=table.names)
    return name if name in table.names else alike[0]


def column_notes(project: Project) -> list[Note]:
    """Why columns are left out, and which of the others look too good to be true."""
    identifiers = identifier_columns(project.table, project.target)
    return [
        *(note for note in identifiers if note.details["column"] in project.left_out),
        *giveaway_notes(project.table, project.target, project.features),
    ]
