"""Parses dates as people write them.

General parsers accept too much ("May", "3") and settle day and month cell by cell, where a column must
be read one way.
"""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from gbdt_app.tables.cells import Cell, as_text, fold, single_spaced

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)}
_TIME = re.compile(
    r"(?:t|,? +)(?P<before>上午|下午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?P<after>[ap]m)? ?(?:z|utc|gmt|(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
_SHORT_MONTH = r"(?P<month>[a-z]{3})-(?P<year>\d\d)"  # how Excel writes January 2024
_EITHER_ORDER = re.compile(rf"(?P<first>\d\d?)(?P<mark>[/.-]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}")
_ONE_ORDER = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>[12]\d{3})(?P<mark>[/.-])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?:民國|民国)?(?P<year>[12]\d{3}|1\d\d) ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号號]?)?",
        r"(?P<year>1[0-4]\d)/(?P<month>\d\d?)/(?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)[/-](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
        rf"{_DAY}\.?[ /-]?{_NAME},?[ /-]?{_YEAR}",
        rf"{_NAME}[ /-]{_DAY}(?:, ?|[ /-]){_YEAR}",
        rf"{_NAME},?[ /-](?P<year>[12]\d{{3}})",
        _SHORT_MONTH,
    )
]
_LONGEST = 60
_MINGUO_OFFSET = 1911  # Taiwan counts years from 1912
THIS_ERA = 2030  # fixed, so that a file reads the same next year
_SERIAL_ORIGIN = datetime(1899, 12, 30)


def read_date(cell: Cell, order: str, latest: int = THIS_ERA) -> datetime | None:
    """`order` settles 01/02/2024, and `latest` a two-digit year. A time with a zone is moved to UTC."""
    if not isinstance(cell, str) or not 6 <= len(cell) <= _LONGEST:
        return None
    text, time = _split_time(cell)
    parts = _date_parts(text, order)
    if parts is None:
        return None
    year, month = int(parts["year"]), parts["month"]
    if year < 100:
        year = latest - (latest - year) % 100
    elif year < 1000:
        year += _MINGUO_OFFSET
    try:
        day = datetime(year, _MONTHS.get(month) or int(month), int(parts.get("day") or 1))
        return _at_time(day, time) if time else day
    except ValueError:
        return None


def date_from_number(cell: Cell) -> datetime | None:
    """Reads 20240131, a year, or a spreadsheet's count of days, in a column known to hold dates."""
    text = as_text(cell)
    if re.fullmatch(r"[12]\d{7}", text):
        return read_date(f"{text[:4]}-{text[4:6]}-{text[6:]}", "dmy")
    if re.fullmatch(r"[12]\d{3}", text):
        return datetime(int(text), 1, 1)
    if re.fullmatch(r"[1-7]\d{4}(\.\d+)?", text):
        return _SERIAL_ORIGIN + timedelta(seconds=round(float(text) * 24 * 60 * 60))
    return None


def order_evidence(cells: Iterable[Cell]) -> tuple[Counter[str], str | None]:
    """Returns votes for each order, and the first cell that reads differently in the two."""
    votes: Counter[str] = Counter()
    ambiguous = None
    for cell in cells:
        if isinstance(cell, str) and (parts := _either_order(cell)):
            first, second = int(parts["first"]), int(parts["second"])
            if (first > 12) != (second > 12):
                votes["dmy" if first > 12 else "mdy"] += 1
            elif first != second and first <= 12:
                ambiguous = ambiguous or cell
    return votes, ambiguous


def short_year(cell: Cell) -> tuple[int, bool] | None:
    """Returns a two-digit year, and whether it is in doubt: 24/01/15 may be year first, and Jan-24 a day."""
    text = _split_time(cell)[0] if isinstance(cell, str) and len(cell) <= _LONGEST else ""
    year = (_date_parts(text, "dmy") or {}).get("year", "")
    is_in_doubt = bool(_EITHER_ORDER.fullmatch(text) or re.fullmatch(_SHORT_MONTH, text))
    return (int(year), is_in_doubt) if len(year) == 2 else None


def last_year(short_years: set[int], era: int) -> int:
    """Returns the end of these years' likeliest span: one that is short, recent and not far ahead."""

    def doubt(end: int) -> float:
        return max((end - year) % 100 for year in short_years) + max(4 * (end - era), 0.3 * (era - end))

    return min((end for end in range(era - 99, era + 50) if end % 100 in short_years), key=doubt, default=era)


def _either_order(cell: str) -> re.Match[str] | None:
    return _EITHER_ORDER.fullmatch(_split_time(cell)[0]) if len(cell) <= _LONGEST else None


def _split_time(cell: str) -> tuple[str, re.Match[str] | None]:
    text = _WEEKDAY.sub("", single_spaced(fold(cell)))
    time = _TIME.search(text) if ":" in text else None
    return (text[: time.start()] if time else text), time


def _date_parts(text: str, order: str) -> dict[str, str] | None:
    if parts := _EITHER_ORDER.fullmatch(text):
        if parts["mark"] == "." and len(text) < len("01.02.24"):  # 1.2.10 is a version
            return None
        day, month = parts.group("first", "second") if order == "dmy" else parts.group("second", "first")
        return {"year": parts["year"], "month": month, "day": day}
    return next((found.groupdict() for pattern in _ONE_ORDER if (found := pattern.fullmatch(text))), None)


def _at_time(day: datetime, time: re.Match[str]) -> datetime:
    hour = int(time["hour"])
    if half := time["before"] or time["after"]:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    local = day.replace(hour=hour, minute=int(time["minute"]), second=int(time["second"] or 0))
    zone = timedelta(hours=int(time["zone_hour"] or 0), minutes=int(time["zone_minute"] or 0))
    return local + zone if time["sign"] == "-" else local - zone
