"""Parses times of day and durations, as seconds."""

import re
from collections.abc import Iterable
from statistics import median

from gbdt_app.tables.cells import Cell, fold, single_spaced

_CLOCK = re.compile(
    r"(?P<minus>-)?(?:(?P<days>\d{1,4}) days?,? )?(?P<before>上午|下午)? ?(?P<first>\d{1,5})"
    r"(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>\.\d+)?|(?= ?[ap]\.?m))"
    r" ?(?:(?P<after>[ap])\.?m\.?)?"
)
_UNITS = {
    "d|days?|天": 86_400,
    "h|hrs?|hours?|小[時时]": 3600,
    "m|mins?|minutes?|分[鐘钟]?": 60,
    "s|secs?|seconds?|秒": 1,
}
_WITH_UNITS = re.compile("".join(rf"(?:(\d{{1,5}}(?:\.\d+)?) ?(?:{names}) ?)?" for names in _UNITS))
_TWO_PARTS = re.compile(r"-?\d{1,5}:[0-5]\d")
_DAY, _EARLY_MORNING = 24 * 3600, 5 * 3600


def read_time(cell: Cell, in_minutes: bool = False) -> float | None:
    """Returns the seconds in 7:30, 7:30:15, 7 pm or 1h 30m. With `in_minutes`, 7:30 is 450 seconds."""
    text = single_spaced(fold(cell)) if isinstance(cell, str) and len(cell) < 40 else ""
    if text and (parts := _WITH_UNITS.fullmatch(text)):
        return sum(
            float(count) * size for count, size in zip(parts.groups("0"), _UNITS.values(), strict=True)
        )
    if not (parts := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds = (int(part or 0) for part in parts.group("first", "second", "third"))
    if half := parts["before"] or parts["after"]:
        hours = hours % 12 + 12 * (half in ("p", "下午"))
    elif not parts["third"] and (in_minutes or parts["fraction"]):
        hours, minutes, seconds = 0, hours, minutes
    total = (
        (24 * int(parts["days"] or 0) + hours) * 3600 + minutes * 60 + seconds + float(parts["fraction"] or 0)
    )
    return -total if parts["minus"] else total


def has_two_readings(cell: Cell) -> bool:
    """7:30 may be hours and minutes, or minutes and seconds."""
    return isinstance(cell, str) and _TWO_PARTS.fullmatch(fold(cell)) is not None


def counts_minutes(cells: Iterable[Cell]) -> bool:
    """Tells whether the times with two readings are minutes and seconds, judging by the other times.

    A stopwatch writes 18:10 beside 1:02:10, and 3:46 beside 3:45.2. But 7:30 beside 7:45:10 is of the same
    size when read as hours, and 18:10 beside 7:45:10 is most likely a time of day.
    """
    texts = [fold(cell) for cell in cells if isinstance(cell, str)]
    if any(re.fullmatch(r"-?\d+:\d\d\.\d+", text) for text in texts):
        return True
    times = [(has_two_readings(text), abs(time)) for text in texts if (time := read_time(text))]
    as_hours, others = ([time for is_open, time in times if is_open == wanted] for wanted in (True, False))
    if not as_hours or not others or any(re.search("[ap]\\.?m|[上下]午", text) for text in texts):
        return False
    if min(others) / 2 <= median(as_hours) <= 2 * max(others):
        return False
    return median(as_hours) > max(others) and (max(as_hours) >= _DAY or min(others) < _EARLY_MORNING)


def time_text(seconds: float, in_full: bool = False) -> str:
    minutes, millionths = divmod(round(abs(seconds) * 10**6), 60 * 10**6)
    rest = f":{millionths / 10**6:09.6f}".rstrip("0").removesuffix(".") if millionths or in_full else ""
    return f"{'-' if seconds < 0 else ''}{minutes // 60}:{minutes % 60:02}{rest}"
