"""Parses numbers as people write them."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from gbdt_app.tables.cells import NARROW, Cell, clean, single_spaced

_SIGNS = NARROW | {ord(dash): ord("-") for dash in "−–‒﹣"} | {ord("’"): ord("'"), ord("。"): ord(".")}
_UNIT = r"(?:(?:NT|US|HK|AU|CA|[RSAC])?\$|[€£¥￥￡₹₩₽元%]|USD|EUR|GBP|RMB|CNY|TWD|NTD)"
_DECORATED = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_UNIT})? ?(?P<inner>[+-]?)"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)(?:[eE](?P<exponent>[+-]?\d{1,4}))?"
    rf" ?(?P<after>{_UNIT})?(?P<trailing>-?)",
    re.ASCII,
)
_ACCOUNTING_ZERO = re.compile(rf"(?!.*%)(?:{_UNIT} *[-–—]|[-–—] *{_UNIT})")
_PLAIN = {
    mark: re.compile(rf"[+-]?\d+(?:{point}\d+)?(?:[eE][+-]?\d\d?)?", re.ASCII).fullmatch
    for mark, point in (("point", r"\."), ("comma", ","))
}
# Groups of two are India's lakhs and crores.
_GROUPED = {
    "point": re.compile(
        r"(\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?P<tail>\d*))?"
    ),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(?P<tail>\d+))?"),
}
_LONGEST = 400  # the largest float, written out
_LONGEST_PLAIN = 200  # too short to overflow, even with an exponent
_ENOUGH_VOTES = 25


def parse_number(text: str) -> float | None:
    """Parses a value with either decimal mark: 1,5 is one and a half, and 1,234 is over a thousand."""
    text = clean(text).strip()
    number = read_number(text, "point")
    return read_number(text, "comma") if number is None else number


def read_number(cell: Cell, mark: str) -> float | None:
    """Returns a finite number, or None. `mark` is the decimal mark; 12% is 0.12, as in a spreadsheet."""
    if not isinstance(cell, str):
        return cell
    if len(cell) < _LONGEST_PLAIN and _PLAIN[mark](cell):
        return float(cell.replace(",", ".")) + 0.0
    if _ACCOUNTING_ZERO.fullmatch(single_spaced(cell)):
        return 0.0
    parts, bracketed = _split(cell)
    digits = parts and _GROUPED[mark].fullmatch(parts["digits"])
    if not parts or not digits or not (digits[1] or digits["tail"]):
        return None
    signs = parts["sign"] + parts["inner"] + parts["trailing"] + ("-" if bracketed else "")
    if len(signs) > 1 or (parts["before"] and parts["after"]):
        return None
    whole = digits[1] if digits[1].isdigit() else re.sub(r"\D", "", digits[1])
    exponent = int(parts["exponent"] or 0) - 2 * ("%" in (parts["before"], parts["after"]))
    number = float(f"{signs}{whole or 0}.{digits['tail'] or 0}e{exponent}")
    return number + 0.0 if math.isfinite(number) else None


def unit_of(cell: str) -> str:
    """Returns the percent or currency sign on a number, if it has one."""
    parts, _ = _split(cell)
    return (parts["before"] or parts["after"] or "") if parts else ""


def _split(text: str) -> tuple[re.Match[str] | None, bool]:
    if len(text) > _LONGEST:
        return None, False
    text = single_spaced(text if text.isascii() else text.translate(_SIGNS))
    bracketed = text.startswith("(") and text.endswith(")")  # an accountant's negative
    return _DECORATED.fullmatch(text[1:-1].strip() if bracketed else text), bracketed


def decimal_evidence(cells: Iterable[Cell]) -> tuple[Counter[str], str | None]:
    """Returns votes for each decimal mark, and the first cell that reads differently with the two."""
    votes: Counter[str] = Counter()
    ambiguous = None
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell or not cell.isascii()):
            point, comma = read_number(cell, "point"), read_number(cell, "comma")
            if (point is None) != (comma is None):
                votes["comma" if point is None else "point"] += 1
                if votes.total() == _ENOUGH_VOTES:
                    break
            elif point != comma:
                ambiguous = ambiguous or cell
    return votes, ambiguous
