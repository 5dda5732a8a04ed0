"""Reads a file of rows to predict, so that it matches the table that the model learnt from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gbdt_app.tables.cells import Cell, as_text, blank_spellings, clean, excerpt, fold, single_spaced, unguard
from gbdt_app.tables.files.grid import CellGrid, Row
from gbdt_app.tables.files.header import is_value
from gbdt_app.tables.files.layout import default_name, is_headerless, lay_out
from gbdt_app.tables.files.options import GUESS, ReadOptions
from gbdt_app.tables.files.reader import read_grid, reading_of, spelling_of
from gbdt_app.tables.new_values import column_like, on_the_tables_scale
from gbdt_app.tables.notation.numbers import parse_number
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, array_of
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

_MOST_TITLE_ROWS = 30


class NewRows(NamedTuple):
    table: Table
    assumed: ReadOptions
    sheets: tuple[str, ...]
    notes: tuple[Note, ...]


def read_new_rows(
    data: bytes, filename: str, like: Table, features: Sequence[str], options: ReadOptions = GUESS
) -> NewRows:
    """The features get `like`'s names, kinds and spellings. Other columns stay as they were typed."""
    grid = read_grid(data, filename, options, features[0] if len(features) == 1 else None)
    known = {name: like.distinct(name) for name in features if like.kind(name) == "category"}
    categories = {text for texts in known.values() for text in texts}
    spelling = spelling_of(grid, options)
    blanks = blank_spellings(spelling.blanks)
    start, named = _find_names(grid, features, options)
    by_position = options.header is False or (is_headerless(like.names) and not named)
    header = options.header
    if header is None:
        header = not by_position or (
            len(grid.rows) > 1 and _is_all_new_words(grid.rows[0], categories, blanks)
        )
    layout = lay_out(grid, start, header, blanks, keep_gaps=by_position, sparse=True)
    notes = list(layout.notes)

    found = list(layout.columns)
    names = _by_position(found, like, features, notes) if by_position else _by_name(found, features)
    if missing := tuple(name for name in features if name not in names):
        raise InputError("new_rows_lack_columns", columns=missing, found=tuple(map(excerpt, found[:10])))
    columns = dict(zip(names, layout.columns.values(), strict=True))
    valued = [column_like(like, name, columns[name]) for name in features if name not in known]
    typed = Table.read(valued, spelling)
    matched = {name: _match_categories(name, columns[name], known[name], blanks, notes) for name in known}
    read = dict(typed.values) | matched
    typing_notes = [note for note in typed.typed.notes if note.code != "blank_words"]
    for column in (each for each in valued if each.kind == "number"):
        read[column.name], scale_notes = on_the_tables_scale(like, column, typed.values[column.name])
        if scale_notes:  # these say more exactly how its percentages and units were read
            superseded = [(code, column.name) for code in ("percent_column", "mixed_units", "unit_dropped")]
            typing_notes = [n for n in typing_notes if (n.code, n.details.get("column")) not in superseded]
            typing_notes += scale_notes
    table = Table({name: read[name] if name in read else _as_typed(columns[name]) for name in names})
    words = Counter[str]()
    for name in features:
        unknown = blanks.difference(["", *known.get(name, ())])
        words.update(as_text(cell) for cell in columns[name] if cell in unknown)
    notes += typing_notes
    if words:
        notes.append(Note("blank_words", words=tuple(sorted(words)), count=words.total()))
    reading = reading_of(typed, grid, layout, notes)
    return NewRows(table, reading.assumed, reading.sheets, reading.file_notes)


def _key(name: Cell) -> str:
    return fold(unguard(single_spaced(clean(as_text(name)))))


def _find_names(grid: CellGrid, features: Sequence[str], options: ReadOptions) -> tuple[int, bool]:
    """Returns the index of the row that names the most features, and whether it names any."""
    if options.header is False:
        return 0, False
    wanted = set(map(_key, features))
    top = grid.rows[: _MOST_TITLE_ROWS if options.skip_rows is None else 1]
    matches = [len(wanted.intersection(map(_key, row.cells))) for row in top]
    return matches.index(max(matches)), max(matches) > 0


def _is_all_new_words(row: Row, categories: set[str], blanks: frozenset[Cell]) -> bool:
    keys = set(map(fold, categories))
    cells = [cell for cell in row.cells if cell not in blanks]
    return bool(cells) and not any(is_value(cell) or fold(as_text(cell)) in keys for cell in cells)


def _by_name(found: Sequence[str], features: Sequence[str]) -> list[str]:
    names = list(found)
    for feature in features:
        if feature not in names:
            alike = [
                at for at, name in enumerate(names) if name not in features and _key(name) == _key(feature)
            ]
            if alike:
                names[alike[0]] = feature
    return names


def _by_position(found: Sequence[str], like: Table, features: Sequence[str], notes: list[Note]) -> list[str]:
    """The file has the table's columns, or the features alone, or the table's first few."""
    if len(found) == len(like.names):
        return list(like.names)
    if len(found) == len(features):
        names = [name for name in like.names if name in features]
    else:
        spare = (default_name(at) for at in range(len(like.names), len(found) + 2 * len(like.names)))
        names = [*like.names, *(name for name in spare if name not in like.names)][: len(found)]
    notes.append(Note("matched_by_position", warning=len(found) != len(features), columns=tuple(names)))
    return names


def _match_categories(
    name: str, cells: Sequence[Cell], known: Sequence[str], blanks: frozenset[Cell], notes: list[Note]
) -> ValueArray:
    spellings = {fold(clean(text)): text for text in known}
    if len(spellings) < len(known):  # the table tells AA from aa
        spellings = {}
    exact = set(known)
    # A spreadsheet turns the category 01 into 1, and pandas turns 1 into 1.0.
    by_number = {number: text for text in reversed(known) if (number := parse_number(text)) is not None}
    values: dict[Cell, str] = {}
    unseen: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        text = unguard(as_text(cell))
        if cell in blanks and text not in known:
            continue
        number = parse_number(text)
        match = (text if text in exact else spellings.get(fold(text))) or (
            None if number is None else by_number.get(number)
        )
        values[cell] = match or unseen.setdefault(fold(text), text)
    column = array_of([*map(values.get, cells)], "category")
    if unseen:
        new = set(unseen.values())
        rows = [row for row, value in enumerate(column) if value in new]
        where = {"column": name, "row": rows[0] + 1, "text": excerpt(column[rows[0]])}
        notes.append(Note("new_categories", warning=True, count=len(rows), **where))
    return column


def _as_typed(cells: Sequence[Cell]) -> ValueArray:
    """Reads cells as numbers only if nothing is lost: an ID such as 007 must come back as it went in."""
    texts = {cell: unguard(as_text(cell)) for cell in set(cells) - {""}}
    numbers = {cell: parse_number(text) for cell, text in texts.items()}
    if texts and all(
        number is not None and as_text(number) == texts[cell] for cell, number in numbers.items()
    ):
        return array_of([*map(numbers.get, cells)], "number")
    return array_of([*map(texts.get, cells)], "category")
