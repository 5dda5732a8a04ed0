"""Reads a table's columns together, since one can settle another's decimal mark or date order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gbdt_app import progress
from gbdt_app.tables.cells import blank_spellings
from gbdt_app.tables.column import Column, Read
from gbdt_app.tables.notation.spelling import Convention, Spelling, first_doubt
from gbdt_engine._inspect import Note


@dataclass(frozen=True)
class Typed:
    columns: dict[str, Read]
    decimal: str | None
    date_order: str | None
    notes: tuple[Note, ...]


def type_columns(columns: Sequence[Column], spelling: Spelling) -> Typed:
    blanks = blank_spellings(spelling.blanks)
    with progress.stretch(0, 0.4):
        looks = {column.name: column.look(blanks) for column in progress.counted(columns)}
    numeric = {name: look.evidence for name, look in looks.items() if look.kind == "number"}
    dated = {name: look.evidence for name, look in looks.items() if look.kind == "date"}
    usual_mark = "comma" if spelling.continental and "," in first_doubt(numeric) else "point"
    usual_order = "dmy" if spelling.continental or "." in first_doubt(dated)[:3] else "mdy"
    marks = Convention(numeric, spelling.decimal, usual_mark)
    orders = Convention(dated, spelling.date_order, usual_order)

    read: dict[str, Read] = {}
    notes: list[Note] = []
    for done, column in enumerate(columns):
        progress.report(0.4 + 0.6 * done / len(columns))
        name = column.name
        if convention := (marks if name in numeric else orders if name in dated else None):
            read[name] = column.read(blanks, convention.of(name), convention.doubt(name))
        else:
            read[name] = column.read(blanks)
        # One setting answers a doubt for the whole table, so it is raised once.
        raised = {note.code for note in notes} & {"ambiguous_number", "ambiguous_date"}
        notes += [note for note in read[name].notes if note.code not in raised]
    if spelling.decimal is None and marks.overall == "comma":
        notes.append(Note("decimal_comma"))
    if words := sum((look.blank_words for look in looks.values()), Counter[str]()):
        notes.append(Note("blank_words", words=tuple(words), count=words.total()))
    return Typed(
        read, marks.overall if numeric else None, orders.overall if orders.matters else None, tuple(notes)
    )
