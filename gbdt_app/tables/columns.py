"""Columns of cells → numbers, dates or categories, with a note for each cell that did not fit."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.tables.cells import Cell, as_text, excerpt, fold
from gbdt_app.tables.dates import date_from_number, has_short_year, order_evidence, read_date
from gbdt_app.tables.export import unguard
from gbdt_app.tables.numbers import decimal_evidence, parse_number, read_number, unit_of
from gbdt_app.tables.table import DTYPES, Kind
from gbdt_engine._inspect import Note

# Among numbers these mean "no value", however many there are. Among words they are categories.
_PLACEHOLDER = re.compile(
    r"[-–—−.…_*/]+|none|null|nil|n\.a\.?|missing|unknown|[+-]?(inf|infinity|∞)|无|無|未知|缺失"
    r"|#(div/0!|value!|ref!|num!|name\?|null!|n/a)"
)
_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]* ?([^\d\s.,][^\d]{0,7}[23]?)")
_DATE_NAME = re.compile(r"date|日期")
_TYPO_SHARE = 0.05
_SAMPLE = 200
_MOST_CELL_NOTES = 3


def is_placeholder(cell: Cell) -> bool:
    return isinstance(cell, str) and _PLACEHOLDER.fullmatch(fold(cell)) is not None


@dataclass(frozen=True)
class Typed:
    columns: "dict[str, pd.Series[Any]]"
    decimal: str | None
    date_order: str | None
    notes: tuple[Note, ...]


def type_columns(
    columns: Mapping[str, Sequence[Cell]],
    kinds: Mapping[str, Kind],
    blanks: frozenset[Cell],
    *,
    decimal: str | None = None,
    date_order: str | None = None,
    continental: bool = False,
) -> Typed:
    """Guesses the kinds not given. `continental` tips the last doubts to 1,5 and to day first."""
    raw = [_RawColumn(name, cells, blanks, kinds.get(name)) for name, cells in columns.items()]
    numeric = {column.name: decimal_evidence(column.counts) for column in raw if column.leaning == "number"}
    dated = {column.name: order_evidence(column.counts) for column in raw if column.leaning == "date"}
    usual_mark = "comma" if continental and "," in _first_doubt(numeric) else "point"
    usual_order = "dmy" if continental or "." in _first_doubt(dated)[:3] else "mdy"
    marks = _Convention(numeric, decimal, usual_mark)
    orders = _Convention(dated, date_order, usual_order)

    typed: dict[str, pd.Series[Any]] = {}
    notes: list[Note] = []
    for column in raw:
        series = None
        if column.leaning == "number":
            series = column.as_numbers(marks.of(column.name), marks.doubt(column.name))
        elif column.leaning == "date":
            series = column.as_dates(orders.of(column.name), orders.doubt(column.name), date_order is None)
        typed[column.name] = column.as_categories() if series is None else series
        # One setting answers a doubt for the whole file, so it is raised once.
        asked = {note.code for note in notes} & {"ambiguous_number", "ambiguous_date"}
        notes += [note for note in column.notes if note.code not in asked]
    if decimal is None and marks.overall == "comma":
        notes.append(Note("decimal_comma"))
    notes += _blank_notes(column.blank_words for column in raw)
    return Typed(
        typed, marks.overall if numeric else None, orders.overall if orders.matters else None, tuple(notes)
    )


def _blank_notes(found: Iterable[Counter[str]]) -> list[Note]:
    words = sum(found, Counter[str]())
    return [Note("blank_words", words=tuple(words), count=words.total())] if words else []


_Evidence = Mapping[str, tuple[Counter[str], str | None]]


def _first_doubt(evidence: _Evidence) -> str:
    return next((cell for _, cell in evidence.values() if cell), "")


class _Convention:
    """A decimal mark or a date order: as told, else as the column shows, else as the other columns do."""

    def __init__(self, evidence: _Evidence, told: str | None, usual: str) -> None:
        self._evidence = evidence
        self._told = told
        self._votes = Counter(votes.most_common(1)[0][0] for votes, _ in evidence.values() if votes)
        self.overall = told or self._winner(self._votes, usual)
        self.matters = bool(self._votes or _first_doubt(evidence))

    @staticmethod
    def _winner(votes: Counter[str], tie_break: str) -> str:
        return max([tie_break, *votes], key=votes.__getitem__)

    def of(self, name: str) -> str:
        return self._told or self._winner(self._evidence[name][0], self.overall)

    def doubt(self, name: str) -> str | None:
        """A cell that nothing settles. A lone 12,34 among thousands could be a typo."""
        votes, cell = self._evidence[name]
        if self._told:
            return None
        if votes:
            lone_comma = votes == {"comma": 1} and self._votes["comma"] == 1
            return cell if len(votes) > 1 or lone_comma else None
        return None if len(self._votes) == 1 else cell


class _RawColumn:
    """One column's cells. Each different cell is read once, and `notes` grows as it is read."""

    def __init__(self, name: str, cells: Sequence[Cell], blanks: frozenset[Cell], kind: Kind | None) -> None:
        self.name = name
        self.notes: list[Note] = []
        self._cells = cells
        self._told = kind is not None
        self.counts = Counter(cells)
        found = sorted(blanks & self.counts.keys(), key=as_text)
        self.blank_words = Counter({as_text(word): self.counts.pop(word) for word in found})
        del self.blank_words[""]
        self.leaning = kind or self._lean()

    def _lean(self) -> Kind:
        """The kind worth trying on every cell, judged from a sample."""
        spread = islice(self.counts, 0, None, len(self.counts) // _SAMPLE + 1)
        sample = [cell for cell in spread if not is_placeholder(cell)]
        numbers = sum(self.counts[cell] for cell in sample if _is_number(cell))
        others = [cell for cell in sample if not _is_number(cell)]
        dates = sum(self.counts[cell] for cell in others if read_date(cell, "dmy") or read_date(cell, "mdy"))
        if 2 * max(numbers, dates) < max(1, sum(self.counts[cell] for cell in sample)):
            return "category"
        return "number" if numbers > dates else "date"

    def as_numbers(self, mark: str, doubt: str | None) -> "pd.Series[Any] | None":
        """None if too many cells are not numbers."""
        values = {cell: read_number(cell, mark) for cell in self.counts}
        if self._told and None in values.values() and (unit := _shared_unit(values)):
            values = {
                cell: read_number(fold(as_text(cell)).removesuffix(unit).strip(), mark) for cell in values
            }
            self.notes.append(Note("unit_dropped", column=self.name, unit=unit))
        if not self._accept(values, "number"):
            return None
        if doubt:
            self._warn("ambiguous_number", doubt, value=as_text(values[doubt] or 0.0))
        self._note_units(values)
        if not self._told and _DATE_NAME.search(fold(self.name)) and all(map(date_from_number, values)):
            self.notes.append(Note("dates_as_numbers", column=self.name))
        return pd.Series(np.array([*map(values.get, self._cells)], dtype=DTYPES["number"]))

    def as_dates(self, order: str, doubt: str | None, guessed: bool) -> "pd.Series[Any] | None":
        """None if too many cells are not dates."""
        values: dict[Cell, datetime | None] = {
            cell: read_date(cell, order) or (date_from_number(cell) if self._told else None)
            for cell in self.counts
        }
        if not self._accept(values, "date"):
            return None
        first = next(iter(values), "")
        if doubt and (day := values[doubt]):
            self._warn("ambiguous_date", doubt, value=day.date().isoformat())
        elif guessed and has_short_year(first) and (day := values[first]):
            self._warn("short_year", first, value=day.date().isoformat())
        return pd.Series([*map(values.get, self._cells)], dtype=DTYPES["date"])

    def as_categories(self) -> "pd.Series[Any]":
        first: dict[str, str] = {}
        values: dict[Cell, str] = {}
        merged = None
        for cell in self.counts:
            text = unguard(as_text(cell))
            values[cell] = first.setdefault(fold(text), text)
            if values[cell] != text and merged is None:
                merged = Note(
                    "merged_spellings", column=self.name, text=excerpt(text), kept=excerpt(values[cell])
                )
        if merged:
            self.notes.append(merged)
        if not self._told:
            self._note_suspicious_words(first, values)
        return pd.Series([*map(values.get, self._cells)], dtype=DTYPES["category"])

    def _accept(self, values: Mapping[Cell, object], kind: Kind) -> bool:
        """Whether the column is of this kind; either way, names the cells that are not."""
        unread = [cell for cell, value in values.items() if value is None]
        if not unread:
            return True
        typos = [cell for cell in unread if not is_placeholder(cell)]
        typo_count = sum(self.counts[cell] for cell in typos)
        unread_count = sum(self.counts[cell] for cell in unread)
        read_count = self.counts.total() - unread_count
        few = typo_count < read_count and typo_count <= max(1, _TYPO_SHARE * (read_count + typo_count))
        if not self._told and not few:
            if typos:
                likely_typos = typo_count <= max(_MOST_CELL_NOTES, read_count / 4)
                where = self._locate(typos[0])
                self.notes.append(Note(f"mostly_{kind}s", warning=likely_typos, count=typo_count, **where))
            return False
        named = list(dict.fromkeys([*typos, *unread]))[:_MOST_CELL_NOTES]
        for cell in named:
            self._warn(f"unreadable_{kind}", cell)
        if unread_count > len(named):
            self.notes.append(
                Note("more_unreadable", warning=True, column=self.name, count=unread_count - len(named))
            )
        return True

    def _note_units(self, values: Mapping[Cell, float | None]) -> None:
        if not re.search(r"[^\d.,e+-]", "".join(cell for cell in values if isinstance(cell, str))):
            return
        units: dict[str, Cell] = {}
        for cell, value in values.items():
            if value:  # zero is the same in every unit
                units.setdefault(unit_of(cell) if isinstance(cell, str) else "", cell)
        if "%" not in units:
            units.pop("", None)
        examples = list(units.values())
        if len(examples) > 1:
            self._warn("mixed_units", examples[1], other=excerpt(examples[0]))
        elif "%" in units:
            self.notes.append(Note("percent_column", column=self.name))

    def _note_suspicious_words(self, spellings: Mapping[str, str], values: Mapping[Cell, str]) -> None:
        if len(spellings) > 2 and _shared_unit(spellings):
            self._warn("numbers_with_unit", next(iter(self.counts)))
        for cell, text in values.items():
            if text.endswith((".", "。", ",")) and (other := spellings.get(fold(text[:-1]))):
                self._warn("similar_categories", cell, other=excerpt(other))
                return

    def _locate(self, cell: Cell) -> dict[str, Any]:
        return {"column": self.name, "row": self._cells.index(cell) + 1, "text": excerpt(cell)}

    def _warn(self, code: str, cell: Cell, **details: str) -> None:
        self.notes.append(Note(code, warning=True, **self._locate(cell), **details))


def _is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or parse_number(cell) is not None


def _shared_unit(cells: Iterable[Cell]) -> str | None:
    """The "kg" of 3 kg and 4.5 kg, if every cell has it."""
    texts = (fold(as_text(cell)) for cell in islice(cells, _SAMPLE) if not is_placeholder(cell))
    units = {found[1] if (found := _WITH_UNIT.fullmatch(text)) else None for text in texts}
    return units.pop() if len(units) == 1 else None
