"""Charts as Plotly figures, in plain dictionaries: Plotly's validation costs more than a whole step."""

import html
import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gbdt_app.lesson.blocks import Chart, Mark, Series, Values
from gbdt_app.render.palette import ROLES, colour_of, translucent

Spec = dict[str, Any]
CONFIG = {"displayModeBar": False, "responsive": True}
_GRID_COLOUR = "rgba(136,145,163,0.2)"
_FEW_POINTS = 25


def _escaped(text: str) -> str:
    """Escapes a label, because Plotly reads tags and entities in every one."""
    return html.escape(text, quote=False)


def as_json(spec: Spec) -> str:
    return json.dumps(spec, separators=(",", ":"), default=np.generic.item)


def _axis(title: str, font_size: int) -> Spec:
    return {
        "title": {"text": _escaped(title), "font": {"size": font_size}, "standoff": 14},
        "tickfont": {"size": font_size},
        "gridcolor": _GRID_COLOUR,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }


def chart_spec(chart: Chart, font_size: int = 14) -> Spec:
    x_axis, y_axis = _axis(chart.x_title, font_size), _axis(chart.y_title, font_size)
    x_axis["showgrid"] = False
    places = [_plain(series.x) for series in chart.series]
    if chart.x_kind == "category":
        # Categories are numbered, so that Plotly neither merges nor reorders names that look like numbers.
        names = [name for series in places for name in series]
        numbers = iter(range(len(names)))
        places = [[next(numbers) for _ in series] for series in places]
        x_axis |= {"tickvals": list(range(len(names))), "ticktext": [_escaped(name) for name in names]}
    elif chart.x_kind == "whole" and np.ptp(np.concatenate(places)) <= 12:
        x_axis["dtick"] = 1
    if chart.y_range:
        y_axis["range"] = list(chart.y_range)
    if chart.sideways:
        x_axis, y_axis = y_axis, x_axis | {"autorange": "reversed"}

    is_few = max(map(len, places)) <= _FEW_POINTS
    traces = [
        trace for series, x in zip(chart.series, places, strict=True) for trace in _traces(series, x, is_few)
    ]
    layout = {
        "height": chart.height,
        "margin": {"l": 8, "r": 16, "t": 22, "b": 8},
        "font": {"size": font_size},
        "xaxis": x_axis,
        "yaxis": y_axis,
        "barmode": "overlay",
        "hovermode": "closest",
        "showlegend": any(series.name for series in chart.series),
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "font": {"size": font_size}},
        "shapes": [_mark(mark, font_size) for mark in chart.marks],
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    }
    return {"data": [_turned(trace) for trace in traces] if chart.sideways else traces, "layout": layout}


def _plain(values: Values) -> list[Any]:
    """Returns a list with None for NaN and infinity, which JSON lacks. Plotly leaves a gap there."""
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    return [None if isinstance(each, float) and not math.isfinite(each) else each for each in listed]


def _segments(starts: Sequence[Any], ends: Sequence[Any]) -> list[Any]:
    return [point for start, end in zip(starts, ends, strict=True) for point in (start, end, None)]


def _traces(series: Series, x: list[Any], is_few: bool) -> list[Spec]:
    y, low, colour = _plain(series.y), _plain(series.low), colour_of(series.colour)
    labels = [_escaped(label) for label in series.labels]
    base: Spec = {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": _escaped(series.name),
        "showlegend": bool(series.name),
    }
    base |= {"text": labels, "hoverinfo": "text+x+y"} if labels else {"hoverinfo": "x+y"}
    quiet: Spec = {"type": "scatter", "showlegend": False, "hoverinfo": "skip", "mode": "lines"}
    size = 14 if is_few or len(x) == 1 else 9
    dots = {"mode": "markers", "marker": {"color": colour, "size": size}, "cliponaxis": False}
    match series.kind:
        case "line":
            width = 4.5 if series.colour == "followed" else 2 if series.faint else 3
            line = {"mode": "lines+markers" if is_few else "lines", "line": {"color": colour, "width": width}}
            return [base | line | {"marker": {"size": 7}, "opacity": 0.8 if series.faint else 1}]
        case "steps":
            return [base | {"mode": "lines", "line": {"color": colour, "width": 3, "shape": "hv"}}]
        case "trail":
            return [quiet | {"x": x, "y": y, "line": {"color": translucent(series.colour, 0.75), "width": 2}}]
        case "dashes":
            return [base | {"mode": "lines", "line": {"color": colour, "width": 2.5, "dash": "dash"}}]
        case "dots" if series.faint:
            return [base | dots | {"marker": {"color": colour, "size": 6}, "opacity": 0.5}]
        case "dots":
            return [base | dots]
        case "ring":
            ring = {"symbol": "circle-open", "size": 24, "color": colour, "line": {"width": 3.5}}
            return [base | dots | {"marker": ring}]
        case "band":
            fill = {"fill": "toself", "fillcolor": translucent(series.colour, 0.2), "line": {"width": 0}}
            return [quiet | fill | {"x": x + x[::-1], "y": y + low[::-1]}]
        case "moves":
            starts = _plain(series.start_x)
            size = 18 if is_few else 13
            hollow = {"symbol": "circle-open", "color": colour, "size": size, "line": {"width": 2}}
            paths = {"x": _segments(starts, x), "y": _segments(low, y)}
            return [
                quiet | paths | {"line": {"color": colour, "dash": "dot"}},
                base | {"x": starts, "y": low, "mode": "markers", "marker": hollow, "showlegend": False},
                base | dots,
            ]
        case "bars":
            bottoms = low or [0] * len(y)
            lengths = _plain(np.array(y, float) - np.array(bottoms, float))
            bars = {
                "type": "bar",
                "y": lengths,
                "base": bottoms,
                "marker": {"color": colour},
                "hoverinfo": "skip",
            }
            return [base | bars | {"textposition": "outside", "cliponaxis": False, "constraintext": "none"}]
    raise ValueError(f"Only PowerPoint's charts draw a series of {series.kind}")


def _turned(trace: Spec) -> Spec:
    return trace | {"x": trace["y"], "y": trace["x"], "orientation": "h"}


def _mark(mark: Mark, font_size: int) -> Spec:
    is_upright = mark.axis == "x"
    along = "y" if is_upright else "x"
    return {
        "type": "line",
        "layer": "below",
        f"{along}ref": "paper",
        f"{along}0": 0,
        f"{along}1": 1,
        f"{mark.axis}0": mark.at,
        f"{mark.axis}1": mark.at,
        "line": {"color": ROLES["muted"], "width": 1.2, "dash": "dot"},
        "label": {
            "text": _escaped(mark.label),
            "font": {"size": font_size},
            "textposition": "end" if is_upright else "start",
            "textangle": 0,
            "xanchor": "right" if mark.is_label_left else "left",
            "yanchor": "top" if is_upright or mark.at > 0 else "bottom",
        },
    }
