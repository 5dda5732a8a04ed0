"""Blocks as HTML. The app and the exported documents share these elements and `assets/blocks.css`."""

from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path

from gbdt_app.lesson.blocks import (
    Answer,
    Beside,
    Block,
    Box,
    Cell,
    Chart,
    Diagram,
    Exp,
    Formula,
    Fraction,
    Grid,
    GridRow,
    Part,
    Result,
    Shares,
    Step,
    Surface,
    Tagged,
    Text,
)
from gbdt_app.lesson.numbers import Shown
from gbdt_app.render import pictures
from gbdt_app.render.charts import as_json, chart_spec
from gbdt_app.render.palette import colour_of


@cache
def asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text("utf-8")


def text_html(text: Cell) -> str:
    if isinstance(text, Answer):
        return f'<span class="result">{_parts_html(text.parts)}</span>'
    if isinstance(text, Tagged):
        return f'<i class="swatch" style="background:{colour_of(text.colour)}"></i>{escape(text.text)}'
    if isinstance(text, Shown) and text.figure:
        return f'<span data-figure="{escape(text.figure)}">{text}</span>'
    return f'<span class="result">{escape(text)}</span>' if isinstance(text, Result) else escape(text)


def heading_html(kicker: str, title: str, sentences: Iterable[str] = (), separator: str = " ") -> str:
    lead = separator.join(map(text_html, sentences))
    names = f'<h2>{escape(title)}</h2><span class="kicker">{escape(kicker)}</span>'
    return f'<header class="lab-heading">{names}</header>' + (
        f'<p class="lab-lead">{lead}</p>' if lead else ""
    )


def step_heading_html(step: Step, separator: str) -> str:
    return heading_html(step.kicker, step.title, step.sentences, separator)


def blocks_html(blocks: Iterable[Block], chart_font_size: int = 14) -> str:
    return "".join(_block_html(block, chart_font_size) for block in blocks)


def _block_html(block: Block, chart_font_size: int) -> str:
    match block:
        case Diagram():
            depth = max(item.depth for item in block.items if isinstance(item, Box))
            shape = "full" if block.full_size else "deep" if depth > 3 else "tall" if depth > 2 else "shallow"
            label = escape(block.description)
            return f'<figure class="diagram {shape}" aria-label="{label}">{pictures.svg(block)}</figure>'
        case Chart():  # for assets/charts.js to draw
            spec = escape(as_json(chart_spec(block, chart_font_size)))
            return f'<figure class="chart" style="height:{block.height}px" data-chart="{spec}"></figure>'
        case Beside():
            left, right = (blocks_html(side, chart_font_size) for side in (block.left, block.right))
            shares = f"{block.left_share:.2f}fr {1 - block.left_share:.2f}fr"
            stacks = f"<div>{left}</div><div>{right}</div>"
            return f'<div class="beside" style="grid-template-columns:{shares}">{stacks}</div>'
        case Surface():
            raise TypeError("only the app can show the playground's surface")
        case Text():
            return f'<p class="lab-text {block.tone}">{text_html(block.text)}</p>'
        case Formula():
            label = f'<span class="label">{escape(block.label)}</span>'
            return (
                f'<div class="lab-formula">{label}<span class="math">{_parts_html(block.parts)}</span></div>'
            )
        case Grid():
            return _grid_html(block)
        case Shares():
            bars = "".join(
                f'<i style="flex:{count};background:{colour_of(tag.colour)}"></i>'
                for tag, count in block.parts
            )
            names = "".join(f"<span>{text_html(tag)}: <b>{count}</b></span>" for tag, count in block.parts)
            return (
                f'<div class="lab-shares"><div class="bar">{bars}</div><div class="names">{names}</div></div>'
            )


def _parts_html(parts: Iterable[Part]) -> str:
    return "".join(map(_part_html, parts))


def _part_html(part: Part) -> str:
    match part:
        case Fraction():
            top, bottom = map(_parts_html, part)
            return f'<span class="fraction"><span>{top}</span><span>{bottom}</span></span>'
        case Exp():
            return f"e<sup>{_parts_html(part.power)}</sup>"
    return text_html(part)


def _grid_html(grid: Grid) -> str:
    def cells(tag: str, contents: Iterable[Cell]) -> str:
        return "".join(
            f'<{tag} class="words">{text_html(cell)}</{tag}>'
            if column in grid.text_columns
            else f"<{tag}>{text_html(cell)}</{tag}>"
            for column, cell in enumerate(contents)
        )

    def row_html(row: GridRow) -> str:
        named = f' data-row="{row.id}"' if row.id else ""
        return f'<tr class="{row.state}{" flagged" * row.flagged}"{named}>{cells("td", row.cells)}</tr>'

    head, body = cells("th", grid.headers), "".join(map(row_html, grid.rows))
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    caption = blocks_html([Text(grid.caption, "caption")]) if grid.caption else ""
    return f'<div class="lab-grid">{table}</div>{caption}'
