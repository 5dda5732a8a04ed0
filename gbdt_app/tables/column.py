"""Reads a column's cells as numbers, dates, times or categories, with notes on those that do not fit."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from secrets import token_hex
from typing import Any, NamedTuple

from gbdt_app.tables.cells import Cell, as_text, excerpt, fold, narrow, single_spaced, unguard
from gbdt_app.tables.notation.dates import (
    THIS_ERA,
    date_from_number,
    last_year,
    order_evidence,
    read_date,
    short_year,
)
from gbdt_app.tables.notation.numbers import decimal_evidence, parse_number, read_number, unit_of
from gbdt_app.tables.notation.spelling import Evidence
from gbdt_app.tables.notation.times import counts_minutes, has_two_readings, read_time, time_text
from gbdt_app.tables.values import ValueArray, array_of, cells_of
from gbdt_engine._inspect import Kind, Note

# Among numbers these mean "no value", however many there are. Among words they are categories.
_PLACEHOLDER = re.compile(
    r"[-–—−.…_*/]+|none|null|nil|n\.a\.?|missing|unknown|[+-]?(inf|infinity|∞)|无|無|未知|缺失"
    r"|#(div/0!|value!|ref!|num!|name\?|null!|n/a)"
)
_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]* ?([^\d\s.,][^\d]{0,7}[23]?)")
_DATE_NAME = re.compile(r"date|日期")
# Genotypes, and single letters other than those of yes, no, true, false, male and female.
_CASE_MATTERS = re.compile(r"(([a-z])\2)+|[a-eg-lo-su-xz]")
_PADDED = re.compile(r"0\d{3,}")
_TYPO_SHARE = 0.05
_SAMPLE = 200
_MOST_CELL_NOTES = 3


def is_placeholder(cell: Cell) -> bool:
    return isinstance(cell, str) and _PLACEHOLDER.fullmatch(fold(cell)) is not None


class Look(NamedTuple):
    kind: Kind  # as chosen, or as guessed from a sample; it is then tried on every cell
    evidence: Evidence
    blank_words: Counter[str]


@dataclass(frozen=True, eq=False)
class Read:
    values: ValueArray
    notes: tuple[Note, ...]
    unread: frozenset[Cell]  # cells that are blank only because they do not fit the kind
    match_case: bool | None  # None where no spellings differ by case alone
    token: str = field(default_factory=lambda: token_hex(6))  # names this reading of these cells


@dataclass(frozen=True, eq=False)
class Column:
    """Holds cells as typed. It caches its last reading, so that an edit reads only one column again."""

    name: str
    cells: tuple[Cell, ...]
    kind: Kind | None = None  # this and the next two are guessed where they are None
    match_case: bool | None = None
    in_minutes: bool | None = None  # whether 7:30 is minutes and seconds
    unit: str | None = None  # such as "kg", which is dropped from numbers
    era: int = THIS_ERA  # the year that two-digit years lead up to
    _last: dict[str, tuple[object, Any]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def nbytes(self) -> int:
        """Estimates the memory that the cells and their reading take."""
        return sum(map(sys.getsizeof, self.cells)) + 24 * len(self.cells)

    def look(self, blanks: frozenset[Cell]) -> Look:
        if self._last.get("look", [None])[0] != blanks:
            self._last["look"] = blanks, _Reader(self, blanks).look()
        return Look(*self._last["look"][1])

    def read(self, blanks: frozenset[Cell], convention: str = "", doubt: str | None = None) -> Read:
        """`convention` is the decimal mark or the date order, and `doubt` a cell that stays ambiguous."""
        if self._last.get("read", [None])[0] != (key := (blanks, convention, doubt)):
            self._last["read"] = key, _Reader(self, blanks).read(self.look(blanks).kind, convention, doubt)
        read: Read = self._last["read"][1]
        return read

    def respelt(self, read: Read) -> dict[str, str]:
        """Returns the cells whose value has a plainer spelling, with that spelling."""
        if self._last.get("respelt", [None])[0] != read.token:
            pairs = zip(map(as_text, self.cells), map(as_text, cells_of(read.values)), strict=True)
            self._last["respelt"] = read.token, {typed: plain for typed, plain in pairs if typed != plain}
        found: dict[str, str] = self._last["respelt"][1]
        return found


class _Reader:
    """Reads each distinct cell of one column once, and collects `notes` as it goes."""

    def __init__(self, column: Column, blanks: frozenset[Cell]) -> None:
        self.column, self.name = column, column.name
        self._is_chosen = column.kind is not None  # a chosen kind holds even if many cells do not fit it
        self.notes: list[Note] = []
        self.counts = Counter(column.cells)
        found = sorted(blanks & self.counts.keys(), key=as_text)
        self._blank_words = Counter({as_text(word): self.counts.pop(word) for word in found})
        del self._blank_words[""]

    def look(self) -> Look:
        kind = self.column.kind or self._guess_kind()
        evidence_of = {"number": decimal_evidence, "date": order_evidence}.get(kind)
        return Look(kind, evidence_of(self.counts) if evidence_of else (Counter(), None), self._blank_words)

    def _guess_kind(self) -> Kind:
        spread = islice(self.counts, 0, None, len(self.counts) // _SAMPLE + 1)
        sample = [cell for cell in spread if not is_placeholder(cell)]
        others = [cell for cell in sample if not _is_number(cell)]
        fitting: dict[Kind, Iterable[Cell]] = {
            "date": (cell for cell in others if read_date(cell, "dmy") or read_date(cell, "mdy")),
            "number": set(sample) - set(others),
            "time": () if _shared_unit(others) else (cell for cell in others if read_time(cell) is not None),
        }
        votes = {kind: sum(self.counts[cell] for cell in cells) for kind, cells in fitting.items()}
        best = max(votes, key=votes.__getitem__)
        return best if 2 * votes[best] >= max(1, sum(self.counts[cell] for cell in sample)) else "category"

    def read(self, kind: Kind, convention: str, doubt: str | None) -> Read:
        readers = {"number": self._as_numbers, "date": self._as_dates, "time": self._as_times}
        values: Mapping[Cell, object] | None = readers[kind](convention, doubt) if kind in readers else None
        match_case = None
        if values is None:
            kind, (values, match_case) = "category", self._as_categories()
        unread = frozenset(cell for cell, value in values.items() if value is None)
        array = array_of([*map(values.get, self.column.cells)], kind)
        return Read(array, tuple(self.notes), unread, match_case)

    def _as_numbers(self, mark: str, doubt: str | None) -> Mapping[Cell, object] | None:
        """Returns None if too many cells do not fit, as `_as_dates` and `_as_times` do."""
        values = {cell: read_number(cell, mark) for cell in self.counts}
        if self._is_chosen and None in values.values() and (unit := self.column.unit or _shared_unit(values)):
            for cell in [cell for cell, value in values.items() if value is None]:
                values[cell] = read_number(fold(as_text(cell)).removesuffix(unit), mark)
            self.notes.append(Note("unit_dropped", column=self.name, unit=unit))
        codes = {
            cell: value for cell, value in values.items() if value and value >= 2**53 and str(cell).isdigit()
        }
        if len(set(codes.values())) < len(codes):
            where = self._locate(next(iter(codes)))
            if not self._is_chosen:
                self.notes.append(Note("long_codes", **where))
                return None
            self.notes.append(Note("long_numbers", warning=True, **where))
        if not self._accept(values, "number"):
            return None
        if doubt:
            self._warn("ambiguous_number", doubt, value=as_text(values[doubt] or 0.0))
        self._note_units(values)
        if self._is_chosen:
            return values
        if code := next((cell for cell in values if isinstance(cell, str) and _PADDED.fullmatch(cell)), None):
            self._warn("leading_zeros", code)
        if _DATE_NAME.search(fold(self.name)) and all(map(date_from_number, values)):
            self.notes.append(Note("dates_as_numbers", column=self.name))
        return values

    def _as_dates(self, order: str, doubt: str | None) -> Mapping[Cell, object] | None:
        short = {cell: found for cell in self.counts if (found := short_year(cell))}
        latest = last_year({year for year, _ in short.values()}, self.column.era)
        values: dict[Cell, datetime | None] = {
            cell: read_date(cell, order, latest) or (date_from_number(cell) if self._is_chosen else None)
            for cell in self.counts
        }
        if not self._accept(values, "date"):
            return None
        if doubt and (day := values[doubt]):
            self._warn("ambiguous_date", doubt, value=day.date().isoformat())
        if days := {cell: day for cell in short if (day := values[cell])}:
            first = next(iter(days))
            years = {"first": min(days.values()).year, "last": max(days.values()).year}
            details = {"value": days[first].date().isoformat(), **years, **self._locate(first)}
            self.notes.append(Note("short_year", warning=short[first][1] and not doubt, **details))
        return values

    def _as_times(self, _convention: str, _doubt: str | None) -> Mapping[Cell, object] | None:
        chosen = self.column.in_minutes
        in_minutes = counts_minutes(self.counts) if chosen is None else chosen
        values = {cell: read_time(cell, in_minutes) for cell in self.counts}
        if not self._accept(values, "time"):
            return None
        times = {cell: time for cell, time in values.items() if time}
        ambiguous = [cell for cell in times if has_two_readings(cell)]
        if ambiguous and (in_minutes or len(ambiguous) < len(times)):
            code = "time_in_minutes" if in_minutes else "time_in_hours"
            value = time_text(times[ambiguous[0]], in_full=True)
            self.notes.append(Note(code, warning=chosen is None, value=value, **self._locate(ambiguous[0])))
        return values

    def _as_categories(self) -> tuple[Mapping[Cell, object], bool | None]:
        texts = {cell: unguard(as_text(cell)) for cell in self.counts}
        spellings: dict[str, dict[str, str]] = {}
        for text in texts.values():
            spellings.setdefault(fold(text), {}).setdefault(narrow(text), text)
        varied = [[*each.values()] for each in spellings.values() if len(each) > 1]
        telling = [each for each in varied if _case_matters(each)]
        match_case = bool(telling) if self.column.match_case is None else self.column.match_case
        if varied:
            kept, other = map(excerpt, (telling or varied)[0][:2])
            code = "case_kept" if match_case else "merged_spellings"
            self.notes.append(Note(code, column=self.name, text=other, kept=kept))
        first = {key: next(iter(each.values())) for key, each in spellings.items()}
        values = {
            cell: spellings[fold(text)][narrow(text)] if match_case else first[fold(text)]
            for cell, text in texts.items()
        }
        if not self._is_chosen:
            self._note_suspicious_words(first, values)
        return values, match_case if varied else None

    def _accept(self, values: Mapping[Cell, object], kind: Kind) -> bool:
        """Tells whether the column is of this kind. Either way, notes name the cells that are not."""
        unread = [cell for cell, value in values.items() if value is None]
        if not unread:
            return True
        typos = [cell for cell in unread if not is_placeholder(cell)]
        typo_count = sum(self.counts[cell] for cell in typos)
        unread_count = sum(self.counts[cell] for cell in unread)
        read_count = self.counts.total() - unread_count
        few = typo_count < read_count and typo_count <= max(1, _TYPO_SHARE * (read_count + typo_count))
        if not self._is_chosen and not few:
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
        return {"column": self.name, "row": self.column.cells.index(cell) + 1, "text": excerpt(cell)}

    def _warn(self, code: str, cell: Cell, **details: str) -> None:
        self.notes.append(Note(code, warning=True, **self._locate(cell), **details))


def _case_matters(spellings: list[str]) -> bool:
    """Yes, yes and YES are how people type one word; AA and Aa, or mW and MW, are not."""
    is_odd = any(
        not (text.istitle() or text in (text.upper(), text.lower(), text.capitalize())) for text in spellings
    )
    return bool(_CASE_MATTERS.fullmatch(fold(spellings[0]))) or (is_odd and len(spellings[0]) <= 3)


def _is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or parse_number(cell) is not None


def unit_in(cell: Cell) -> str | None:
    """Returns the "kg" of 3 kg."""
    found = _WITH_UNIT.fullmatch(single_spaced(fold(as_text(cell))))
    return found[1] if found else None


def _shared_unit(cells: Iterable[Cell]) -> str | None:
    """Returns the unit that every cell has, if there is one."""
    units = {unit_in(cell) for cell in islice(cells, _SAMPLE) if not is_placeholder(cell)}
    return units.pop() if len(units) == 1 else None
