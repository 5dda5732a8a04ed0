"""Splits text into rows of cells. It finds the separator and the quote, and reads Markdown tables."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from gbdt_app.tables import limits
from gbdt_app.tables.cells import Cell, clean, excerpt, fold
from gbdt_app.tables.files.declared import read_arff
from gbdt_app.tables.files.decoding import decode
from gbdt_app.tables.files.grid import CellGrid, Row, collect_rows
from gbdt_app.tables.files.options import ReadOptions
from gbdt_app.tables.size import SHEET_COLUMNS, SHEET_ROWS
from gbdt_engine import InputError
from gbdt_engine._inspect import Note

# If two marks cut the rows equally well, the earlier wins, since cells often hold commas and spaces.
# Two spaces stand for aligned columns, whose cells may hold single spaces.
_NAMES = {"\t": "tab", "|": "pipe", ";": "semicolon", "；": "semicolon", ",": "comma", "，": "comma"}
_NAMES |= {" ": "spaces", "  ": "spaces"}
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 10_000
_LEAST_EVENNESS = 0.6
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# A code fence, or a line ruled across a printed table.
_DECORATION = re.compile(r"\s*```\w*\s*| *\+?[-=]{3}[-=+ ]*")
_MARKDOWN_RULE = re.compile(r"\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?|\|\s*:?-+:?\s*\|")
_OTHER_FORMAT = re.compile(
    r'\s*(?:(?P<HTML><(!doctype|html|table)\b)|(?P<XML><\?xml)|(?P<JSON>(\[\s*)?\{\s*"[^"\n]*"\s*:))', re.I
)
_SPACED_NUMBERS = re.compile(r"(^|\t) *[-\d.?]+(,\d+)?( +[-\d.?]+(,\d+)?)+ *(\t|$)")

Records = Iterator[tuple[int, list[Cell]]]


class _Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'


_ONE_COLUMN = _Dialect("\x01")  # never in cleaned text


def read_text(data: bytes, options: ReadOptions, only_column: str | None = None) -> CellGrid:
    """`only_column` names a column that may be the whole file, so that 1,5 under it stays one cell."""
    text, encoding, notes = decode(data, options.encoding)
    if other := _OTHER_FORMAT.match(text[:_SAMPLE_CHARACTERS].lstrip("\ufeff")):
        raise InputError("other_format", format=other.lastgroup)
    lines = _lines(text)
    if arff := read_arff(lines):
        return replace(arff, notes=tuple(notes), encoding=encoding)
    declared = _SEP_LINE.fullmatch(lines[0])
    if declared:
        lines[0] = ""
    skipped = options.skip_rows or 0
    lines[:skipped] = [""] * len(lines[:skipped])
    rule = _markdown_rule(lines) if options.separator in (None, "pipe") else None
    if rule is not None:
        rows = collect_rows(record for record in _markdown(lines) if record[0] != rule + 1)
        return CellGrid(rows, tuple(notes), encoding, "pipe", header_line=rule)

    # A title would mislead, but a ruled-off header of lined-up names is needed.
    is_titled = len(lines) > 4 and not lines[1] and all(lines[2:4]) and "  " not in lines[0]
    sample = list(islice((line for line in lines[is_titled:] if line.strip(" \t,;|")), _SAMPLE_LINES))
    if not sample:
        return CellGrid([])
    if declared and not options.separator:
        dialect = _Dialect(declared[1] if declared[1] != '"' else ",")
    elif only_column and not options.separator and fold(sample[0].strip('" ')) == fold(only_column):
        dialect = _ONE_COLUMN
    else:
        dialect = _dialect(sample, options.separator)
    rows = collect_rows(_records(lines, dialect))
    separator = _NAMES.get(dialect.delimiter)
    if separator not in (None, "comma", options.separator):
        notes.append(Note(f"separator_{separator}"))
    if len(rows) < sum(map(bool, lines)):
        notes += _swallowed_rows(rows, dialect)
    return CellGrid(rows, tuple(notes), encoding, separator)


def _lines(text: str) -> list[str]:
    if "\r" in text:
        for end in ("\r\r\n", "\r\n", "\r"):
            text = text.replace(end, "\n")
    if text.count("\n") > SHEET_ROWS:
        raise InputError("too_many_rows", limit=limits.MAX_ROWS)
    lines = clean(text).split("\n")
    if any(mark in text for mark in ("```", "---", "===")):
        return ["" if _DECORATION.fullmatch(line) else line for line in lines]
    return lines


def _check_width(line: str, delimiter: str) -> None:
    if len(line) > SHEET_COLUMNS and line.count(delimiter) > SHEET_COLUMNS:
        raise InputError("too_many_columns", limit=limits.MAX_COLUMNS)


def _markdown_rule(lines: Sequence[str]) -> int | None:
    """Returns the index of the |---|---| line, which is also the line number of the header above it."""
    for index, line in enumerate(lines[1:_SAMPLE_LINES], 1):
        _check_width(line, "|")
        if "--" in line or ":-" in line or line.startswith("|"):
            above = lines[index - 1]
            if "|" in above and _MARKDOWN_RULE.fullmatch(line.strip()):
                return index
    return None


def _markdown(lines: Sequence[str]) -> Records:
    for number, line in enumerate(lines, 1):
        _check_width(line, "|")
        parts = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        if not parts[-1]:
            parts.pop()
        unbolded = (re.sub(r"^\*\*([^*]+)\*\*$", r"\1", part.strip()) for part in parts)
        yield number, [cell.replace("\\|", "|") for cell in unbolded]


def _records(lines: Sequence[str], dialect: _Dialect) -> Records:
    prepare: Callable[[str], str] = str
    delimiter = dialect.delimiter
    if delimiter == " ":
        prepare = lambda line: line.replace("\t", " ").strip()  # noqa: E731
    elif delimiter == "  ":
        prepare, delimiter = lambda line: re.sub(r"\s{2,}|\t", "\t", line.strip()), "\t"

    def feed() -> Iterator[str]:
        for line in lines:
            _check_width(line, dialect.delimiter)
            yield prepare(line) + "\n"

    # The extra last line is a record of its own, unless a quote was left open.
    reader = csv.reader(
        chain(feed(), ["end"]), delimiter=delimiter, quotechar=dialect.quote, skipinitialspace=True
    )
    line = 1
    try:
        for record in reader:
            if reader.line_num > len(lines):
                if line <= len(lines):
                    raise InputError("unclosed_quote", line=line)
                return
            yield line, [*map(str.strip, record)]
            line = reader.line_num + 1
    except csv.Error:
        if reader.line_num > line:
            raise InputError("unclosed_quote", line=line) from None
        raise InputError("cell_too_long", line=line) from None


def _dialect(sample: Sequence[str], chosen: str | None) -> _Dialect:
    """Returns the dialect that cuts the most rows alike.

    No library does this for us: CleverCSV cannot run in a browser, and `csv.Sniffer` takes decimal commas
    for separators and apostrophes for quotes.
    """
    text, marks = "\n".join(sample), [mark for mark, name in _NAMES.items() if chosen in (None, name)]
    # Numbers with spaces between them are columns, even where one tab also cuts every line alike.
    is_spaced = bool(_SPACED_NUMBERS.search(sample[-1]))
    dialects = [_Dialect(mark, _quote(text, mark)) for mark in marks if mark in text] or [_Dialect(marks[0])]
    fits = {dialect: _evenness(sample, dialect) for dialect in dialects}

    def merit(dialect: _Dialect) -> tuple[float, ...]:
        evenness, width = fits[dialect]
        # Where no mark is perfect, one that makes many columns is less likely to be even by chance.
        score = 1 if evenness == 1 else evenness * (1 - 1 / width)
        is_likely = is_spaced or dialect.delimiter != " "
        return evenness >= _LEAST_EVENNESS, is_likely, score, is_spaced and " " in dialect.delimiter

    best = max(dialects, key=merit)
    return best if chosen or fits[best][0] >= _LEAST_EVENNESS else _ONE_COLUMN


def _quote(text: str, mark: str) -> str:
    """An apostrophe is the quote only if it encloses more whole cells than the double quote does."""
    edge = re.escape(mark[0])
    cell = rf"(?m)(?:^|{edge}) *{{0}}(?:[^{{0}}\n]|{{0}}{{0}})*{{0}}(?= *{edge}|$)"
    return max("\"'", key=lambda quote: len(re.findall(cell.format(quote), text)))


def _evenness(sample: Sequence[str], dialect: _Dialect) -> tuple[float, int]:
    """Returns the share of rows that have the usual number of cells, and that number. One cell is no cut.

    A row that is cut into another number counts for half, since blanks at a row's end are often left off.
    That does not hold for spaces, which cut any sentence.
    """
    widths: list[int] = []
    try:
        widths.extend(len(cells) for _, cells in _records(sample, dialect))
    except InputError as error:  # the sample may end inside a quote, and a real fault is named later
        if error.code == "too_many_columns":
            return _LEAST_EVENNESS, SHEET_COLUMNS
        widths.append(0)
    if not (cut := [width for width in widths if width > 1]):
        return 0, 1
    [(usual, count)] = Counter(cut).most_common(1)
    others = 0 if " " in dialect.delimiter else len(cut) - count + widths.count(0)
    return (count + others / 2) / len(widths), usual


def _swallowed_rows(rows: Sequence[Row], dialect: _Dialect) -> list[Note]:
    """Warns where two stray quotes have made one cell of all the rows between them."""
    usual = Counter(row.width for row in rows).most_common(1)[0][0] if rows else 1
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if following is None or following.line > row.line + 1:
            for cell in map(str, row.cells):
                if "\n" in cell and cell.count(dialect.delimiter) >= max(1, usual - 1):
                    return [Note("cell_spans_lines", warning=True, line=row.line, text=excerpt(cell))]
    return []
