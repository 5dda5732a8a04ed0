"""The options for reading a file, and the result of reading it."""

from dataclasses import dataclass

from gbdt_app.tables.notation.spelling import DATE_ORDERS, DECIMAL_MARKS
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import KINDS
from gbdt_engine import InputError
from gbdt_engine._inspect import Kind, Note

ENCODINGS = (
    *("utf-8", "utf-16", "big5", "big5hkscs", "gb18030", "cp932", "euc-jp", "cp949", "mac-roman", "cp874"),
    *(f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258)),
)
SEPARATORS = ("comma", "semicolon", "tab", "pipe", "spaces")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """An option that is None is guessed. `skip_rows` counts every row above the header, empty ones too."""

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    blanks: tuple[str, ...] | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()


GUESS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """`assumed` holds the options really used, with None for those that did not apply."""

    table: Table
    assumed: ReadOptions
    sheets: tuple[str, ...] = ()
    file_notes: tuple[Note, ...] = ()
    roles: tuple[tuple[str, str], ...] = ()  # columns that the file itself marks "target" or "left_out"

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.file_notes + self.table.typed.notes


def check_options(options: ReadOptions) -> None:
    chosen: list[tuple[str | None, tuple[str, ...]]] = [
        (options.separator, SEPARATORS),
        (options.decimal, DECIMAL_MARKS),
        (options.date_order, DATE_ORDERS),
        *((kind, KINDS) for _, kind in options.kinds),
    ]
    for value, choices in chosen:
        if value is not None and value not in choices:
            raise InputError("unknown_read_option", value=value, choices=choices)
    if (options.skip_rows or 0) < 0:
        raise InputError("negative_skip")
