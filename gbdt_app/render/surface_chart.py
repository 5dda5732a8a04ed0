"""The playground's figure. Every round is a Plotly frame, so the slider and Play need no server."""

from base64 import b64encode

import numpy as np

from gbdt_app.lesson.blocks import Axis, Surface
from gbdt_app.render.charts import Spec, axis_spec, literal
from gbdt_app.render.palette import ROLES, colour_of, translucent
from gbdt_engine._inspect import Floats

_FONT_SIZE = 14
_CLEAR = "rgba(136,145,163,0.04)"


def surface_spec(surface: Surface, first_round: int) -> Spec:
    words, rounds = surface.words, list(surface.rounds)
    changing = [_changing_parts(surface, index) for index in range(len(rounds))]
    active = int(np.abs(np.array(rounds) - first_round).argmin())
    traces = _fixed_parts(surface)
    traces[:3] = [_merged(fixed, part) for fixed, part in zip(traces, changing[active], strict=False)]

    def animation(milliseconds: int) -> Spec:
        frame = {"duration": milliseconds, "redraw": True}
        return {"mode": "immediate", "frame": frame, "transition": {"duration": 0}, "fromcurrent": True}

    steps = [{"label": str(n), "method": "animate", "args": [[str(n)], animation(0)]} for n in rounds]
    buttons = [
        {"label": literal(words["play"]), "method": "animate", "args": [None, animation(220)]},
        {"label": literal(words["pause"]), "method": "animate", "args": [[None], animation(0)]},
    ]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    layout = _axes(surface) | {
        "height": 480,
        "margin": {"l": 8, "r": 8, "t": 56, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.08, "yanchor": "bottom", "font": {"size": _FONT_SIZE}},
        "annotations": [_title(words["model"], 0), _title(words["tree"], 0.53)],
        "sliders": [
            below
            | {"x": 0.17, "len": 0.83, "pad": {"t": 50}, "steps": steps, "active": active}
            | {"currentvalue": {"prefix": literal(words["round"]) + " ", "font": {"size": 16}}}
            | {"bgcolor": ROLES["accent"], "activebgcolor": ROLES["accent"], "tickcolor": ROLES["muted"]}
        ],
        "updatemenus": [
            below
            | {"x": 0, "type": "buttons", "direction": "left", "pad": {"t": 74}, "buttons": buttons}
            | {"showactive": False, "bgcolor": "#ece7ff", "font": {"color": "#1c2130", "size": _FONT_SIZE}}
        ],
    }
    frames = [
        {"name": str(n), "data": parts, "traces": [0, 1, 2]}
        for n, parts in zip(rounds, changing, strict=True)
    ]
    return {"data": traces, "layout": layout, "frames": frames}


def _merged(fixed: Spec, changing: Spec) -> Spec:
    return (
        fixed | changing | ({"marker": fixed["marker"] | changing["marker"]} if "marker" in changing else {})
    )


def _title(text: str, x: float) -> Spec:
    place = {"xref": "paper", "yref": "paper", "x": x, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": f"<b>{literal(text)}</b>", "showarrow": False, "font": {"size": 15}}


def _axis(axis: Axis) -> Spec:
    half_step = (axis.points[1] - axis.points[0]) / 2 if len(axis.points) > 1 else 0.5
    spec = axis_spec(axis.title, _FONT_SIZE)
    spec |= {"range": [axis.points[0] - half_step, axis.points[-1] + half_step], "showgrid": False}
    ticks = {"tickvals": [at for at, _ in axis.ticks], "ticktext": [literal(text) for _, text in axis.ticks]}
    return spec | ticks if axis.ticks else spec


def _padded_range(*values: Floats) -> list[float]:
    low, high = (
        min(each.min(initial=np.inf) for each in values),
        max(each.max(initial=-np.inf) for each in values),
    )
    margin = 0.08 * (high - low) or 1
    return [low - margin, high + margin]


def _axes(surface: Surface) -> Spec:
    across = _axis(surface.axes[0])
    if len(surface.axes) == 2:
        left = _axis(surface.axes[1])
        right = left | {"title": {"text": ""}, "showticklabels": False}
    else:
        left = axis_spec(surface.words["value"], _FONT_SIZE)
        left["range"] = _padded_range(surface.predictions, surface.row_observed)
        right = axis_spec("", _FONT_SIZE) | {"range": _padded_range(surface.additions), "zeroline": True}
    return {
        "xaxis": across | {"domain": [0, 0.47]},
        "xaxis2": across | {"domain": [0.53, 1], "anchor": "y2"},
        "yaxis": left,
        "yaxis2": right | {"anchor": "x2"},
    }


def _fixed_parts(surface: Surface) -> list[Spec]:
    x, right = surface.axes[0].points.tolist(), {"xaxis": "x2", "yaxis": "y2", "hoverinfo": "x+y+z"}
    is_map = len(surface.axes) == 2
    colours: Spec = {"color": [colour_of(colour) for colour in surface.row_colours]}
    if is_map and not surface.shading.stops:
        colours = {"color": surface.row_observed.tolist()} | _value_scale(surface, "c")
    rows = {
        "type": "scatter",
        "mode": "markers",
        "x": surface.row_places[0].tolist(),
        "y": (surface.row_places[1] if is_map else surface.row_observed).tolist(),
        "marker": colours | {"line": {"color": "white", "width": 1}, "opacity": 0.95},
        "showlegend": False,
        "hoverinfo": "x+y",
    }
    legend = [
        {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": literal(tag.text)}
        | {"marker": {"color": colour_of(tag.colour), "size": 12}}
        for tag in surface.classes
    ]
    if not is_map:
        curve = {"type": "scatter", "mode": "lines", "x": x, "showlegend": False}
        curve |= {"line": {"color": ROLES["accent"], "width": 3, "shape": "hvh"}}
        return [curve, curve | right, rows, *legend]
    heatmap = {"type": "heatmap", "x": x, "y": surface.axes[1].points.tolist(), "showscale": False}
    _, stops, down, up = surface.shading
    added = {
        "colorscale": [[0, translucent(down, 0.8)], [0.5, _CLEAR], [1, translucent(up, 0.8)]],
        "showscale": True,
    }
    added |= {"colorbar": {"thickness": 10, "outlinewidth": 0, "tickfont": {"size": 12}}}
    is_class_map = stops and stops[-1][0] > 1  # its shades are no probabilities
    hover = {"hoverinfo": "x+y" if is_class_map else "x+y+z"}
    return [heatmap | hover | _model_scale(surface), heatmap | right | added, rows, *legend]


def _value_scale(surface: Surface, prefix: str) -> Spec:
    low, high = _padded_range(surface.row_observed, surface.predictions[-1])
    return {"colorscale": "Viridis", f"{prefix}min": low, f"{prefix}max": high}


def _model_scale(surface: Surface) -> Spec:
    if not (stops := surface.shading.stops):
        bar = {"x": 0.47, "xpad": 3, "thickness": 8, "outlinewidth": 0, "tickfont": {"size": 11}}
        return _value_scale(surface, "z") | {"showscale": True, "colorbar": bar}
    top = stops[-1][0]
    scale = [[at / top, translucent(colour, opacity)] for at, colour, opacity in stops]
    return {"colorscale": scale, "zmin": 0, "zmax": top}


def _changing_parts(surface: Surface, index: int) -> list[Spec]:
    largest = np.abs(surface.row_residuals).max(initial=0) or 1
    sizes = 7 + 13 * np.abs(surface.row_residuals[index]) / largest
    rows = {"type": "scatter", "marker": {"size": sizes.round(1).tolist()}}
    model, added = surface.predictions[index], surface.additions[index]
    if len(surface.axes) == 1:
        return [{"type": "scatter", "y": _short(model)}, {"type": "scatter", "y": _short(added)}, rows]
    # The floor keeps a late, tiny correction from looking as strong as the first tree.
    reach = float(max(np.abs(added).max(), np.abs(surface.additions).max() / 4)) or 1
    shape = (len(surface.axes[1].points), -1)
    return [
        {"type": "heatmap", "z": _short(surface.shading.values[index].reshape(shape))},
        {"type": "heatmap", "z": _short(added.reshape(shape)), "zmin": -reach, "zmax": reach},
        rows,
    ]


def _short(values: Floats) -> Spec:
    """As one of plotly.js's typed arrays. float32 halves it."""
    kind = "f4" if np.abs(values).max() < 1e6 else "f8"
    packed = {"dtype": kind, "bdata": b64encode(values.astype(f"<{kind}").tobytes()).decode()}
    return packed | ({"shape": ", ".join(map(str, values.shape))} if values.ndim > 1 else {})
