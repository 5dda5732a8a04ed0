"""Finds the rows at the end of a table that are not data: totals, averages and remarks."""

import re
from collections.abc import Sequence

from gbdt_app.tables.cells import Cell, as_text, fold
from gbdt_app.tables.files.grid import Row
from gbdt_app.tables.files.header import Profile, is_value
from gbdt_app.tables.notation.numbers import parse_number

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|[合总總小][计計]|[总總]和) ?:?")
_MEAN = re.compile(r"(average|avg\.?|mean|平均[值数數分]?|均值) ?:?")
_MOST_FOOTER_ROWS = 10


def footer_start(body: Sequence[Row], profile: Profile, sparse: bool) -> int:
    """Returns the index of the first row that is not data. With `sparse`, data may have one value a row."""
    end = len(body)
    shortest = max(2, len(body) - _MOST_FOOTER_ROWS)
    while end > shortest and _is_footer(body[end - 1], body[: end - 1], profile, sparse):
        end -= 1
    return end


def _is_footer(row: Row, above: Sequence[Row], profile: Profile, sparse: bool) -> bool:
    position, label = _label(row)
    if is_value(label):
        return _is_unlabelled_total(row, above)
    if _MEAN.fullmatch(label):
        # "Average" is also a grade, so the figures must bear it out.
        data = [other for other in above if not _TOTAL.fullmatch(_label(other)[1])]
        stands_out = _summarises(row, data, mean=True)
    elif _TOTAL.fullmatch(label):
        stands_out = bool(profile.over_values(row)[1])
    else:
        stands_out = False
    if row.filled == 1 < above[0].filled:
        stands_out = (row.empty_above > 0 and not sparse) or ":" in label or label.count(" ") > 2
    return stands_out and all(fold(as_text(other.cell(position))) != label for other in above)


def _label(row: Row) -> tuple[int, str]:
    return next((at, fold(as_text(cell))) for at, cell in enumerate(row.cells) if cell != "")


def _is_unlabelled_total(row: Row, above: Sequence[Row]) -> bool:
    """Tells whether a row holds only sums, with its other cells empty. Small sums can be chance."""
    numbers = [_number(cell) for cell in row.cells if cell != ""]
    if None in numbers or len(above) < 3 or row.filled >= min(other.filled for other in above[-3:]):
        return False
    return max(abs(number or 0) for number in numbers) >= 10 and _summarises(row, above, mean=False)


def _summarises(row: Row, above: Sequence[Row], *, mean: bool) -> bool:
    """Tells whether each number in the row is its column's sum or mean, to the digits shown."""
    shown = {at: number for at, cell in enumerate(row.cells) if (number := _number(cell)) is not None}
    for position, number in shown.items():
        column = [value for other in above if (value := _number(other.cell(position))) is not None]
        if len(column) < 2:
            return False
        digits = min(6, len(as_text(number).partition(".")[2]))
        allowed = 0.51 * 10**-digits if mean else 1e-9 * abs(number)
        if not abs(sum(column) / (len(column) if mean else 1) - number) <= allowed:
            return False
    return bool(shown)


def _number(cell: Cell) -> float | None:
    return parse_number(cell) if isinstance(cell, str) else cell
