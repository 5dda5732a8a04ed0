"""The numbers behind a chart, which PowerPoint opens as a workbook."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from pptx.chart.data import CategoryChartData, XyChartData
from xlsxwriter import Workbook

from gbdt_app.exports.pptx.text import clipped
from gbdt_app.lesson.blocks import Chart, Colour, Series

_LONGEST_NAME = 16  # in em
_FIRST_DAY = datetime(1899, 12, 30)  # day 0 of a spreadsheet's dates


class _Points(XyChartData):
    @property
    def xlsx_blob(self) -> bytes:
        cells: dict[str, Sequence[Any]] = {}
        for each in self:
            cells[each.name_ref] = [each.name]
            cells |= {each.x_values_ref: each.x_values, each.y_values_ref: each.y_values}
        return _workbook(cells)


class _Bars(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        cells: dict[str, Sequence[Any]] = {self.categories_ref: [each.label for each in self.categories]}
        for each in self:
            cells |= {each.name_ref: [each.name], each.values_ref: each.values}
        return _workbook(cells)


def _workbook(columns: Mapping[str, Sequence[Any]]) -> bytes:
    """Fills ranges such as Sheet1!$B$2:$B$9. In python-pptx's own workbook, a name could become a formula."""
    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, type(sheet).write_string)
        for reference, values in columns.items():
            sheet.write_column(re.split("[!:]", reference)[1], values)
    return file.getvalue()


class Stroke(NamedTuple):
    """One series of a scatter chart. A line breaks where y is not a number."""

    kind: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    colour: Colour
    name: str = ""
    is_faint: bool = False


def strokes(chart: Chart) -> list[Stroke]:
    return [stroke for series in chart.series for stroke in _strokes(series, chart.x_kind == "date")]


def _strokes(series: Series, are_dates: bool) -> Iterator[Stroke]:
    days = ((datetime.fromisoformat(each) - _FIRST_DAY) / timedelta(1) for each in series.x)
    x, y, low = map(_numbers, (days if are_dates else series.x, series.y, series.low))
    own = Stroke(series.kind, x, y, series.colour, series.name, series.faint)
    if series.kind in ("gaps", "moves"):
        starts = _numbers(series.start_x) or x
        ends = np.column_stack([low, y, np.full(len(y), np.nan)]).ravel()
        yield Stroke("gaps", _numbers(np.column_stack([starts, x, x]).ravel()), _numbers(ends), series.colour)
        if series.kind == "moves":
            yield from (Stroke("hollow", starts, low, series.colour), own._replace(kind="dots"))
    elif series.kind == "band":
        yield from (own._replace(kind="gaps"), Stroke("gaps", x, low, series.colour))
    else:
        yield own


def _numbers(values: Iterable[Any]) -> tuple[float, ...]:
    return tuple(value if math.isfinite(value) else math.nan for value in map(float, values))


def points(drawn: Sequence[Stroke]) -> Any:
    data: Any = _Points()  # type: ignore[no-untyped-call]
    longest = max(len(stroke.x) for stroke in drawn)
    for stroke in drawn:
        series = data.add_series(clipped(stroke.name, _LONGEST_NAME))
        for x, y in zip(stroke.x, stroke.y, strict=True):
            series.add_data_point(x, y if math.isfinite(y) else None)
        for _ in range(longest - len(stroke.x)):  # LibreOffice loses a series that a longer one follows
            series.add_data_point(None, None)
    return data


def bars(chart: Chart) -> tuple[Any, list[Colour | None]]:
    """Returns stacked bars and their series' colours. A floating bar stands on a series with no colour."""
    names, stacks = list[str](), dict[tuple[Colour | None, bool], dict[int, float]]()
    for series in chart.series:
        for place, (name, end) in enumerate(zip(series.x, series.y, strict=True)):
            low, high = sorted((float(series.low[place]) if len(series.low) else 0, float(end)))
            parts = [(None, max(low, 0) + min(high, 0))]
            lengths = [max(high, 0) - max(low, 0), min(low, 0) - min(high, 0)]
            for colour, length in [*parts, *((series.colour, each) for each in lengths)]:
                if length or (colour is not None and low == high):
                    stacks.setdefault((colour, length < 0), {})[len(names)] = length
            label = f": {series.labels[place]}" if series.labels else ""
            names.append(clipped(f"{name}{label}", _LONGEST_NAME + 4))
    data: Any = _Bars()  # type: ignore[no-untyped-call]
    data.categories = names
    order = sorted(stacks, key=lambda key: key[0] is not None)
    for key in order:
        name = "" if key[0] is None else clipped(chart.y_title, _LONGEST_NAME)
        data.add_series(name, [stacks[key].get(place) for place in range(len(names))])
    return data, [colour for colour, _ in order]
