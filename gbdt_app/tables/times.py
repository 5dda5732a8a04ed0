"""Times of day and durations, as seconds."""

import re
from collections.abc import Iterable

from gbdt_app.tables.cells import Cell, fold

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


def read_time(cell: Cell, in_minutes: bool = False) -> float | None:
    """7:30, 7:30:15, 7 pm or 1h 30m. With `in_minutes`, 7:30 is minutes and seconds."""
    text = fold(cell) if isinstance(cell, str) and len(cell) < 40 else ""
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


def counts_minutes(cells: Iterable[Cell]) -> bool:
    """Beside 1:02:10, 59:30 is minutes and seconds; and so is 3:46 beside 3:45.2."""
    clocks = [parts for cell in cells if isinstance(cell, str) and (parts := _CLOCK.fullmatch(fold(cell)))]
    short = [parts for parts in clocks if not parts["third"]]
    return any(
        parts["fraction"] or (int(parts["first"]) > 23 and len(short) < len(clocks)) for parts in short
    )


def time_text(seconds: float, in_full: bool = False) -> str:
    minutes, millionths = divmod(round(abs(seconds) * 10**6), 60 * 10**6)
    rest = f":{millionths / 10**6:09.6f}".rstrip("0").removesuffix(".") if millionths or in_full else ""
    return f"{'-' if seconds < 0 else ''}{minutes // 60}:{minutes % 60:02}{rest}"
