"""Steps as plain text, for the terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from gbdt_app.lesson.blocks import (
    Beside,
    Block,
    Box,
    Diagram,
    Formula,
    Grid,
    Section,
    Sentence,
    Tagged,
    Text,
)
from gbdt_app.lesson.maths.printing import as_text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    """Replaces the control characters by which a cell could break a line or steer the terminal."""
    return _CONTROLS.sub(" ", text)


def step_text(step: Section) -> str:
    body = block_lines([*step.blocks, *step.appendix()])
    lines = [f"== {step.kicker}: {step.title} ==", *step.sentences, *body]
    return "\n".join(map(one_line, lines))


def block_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Yields the blocks as lines. Charts are skipped, since their numbers are in the tables beside them."""
    for block in blocks:
        match block:
            case Text():
                yield block.text
            case Sentence():
                yield as_text(block.parts)
            case Formula():
                label = f"{block.label}: " if block.label else ""
                yield f"  {label}{as_text(block.parts)}"
            case Grid():
                yield from ["", *_grid_lines(block), *filter(None, [block.caption]), ""]
            case Diagram():
                for item in block.items:
                    yield from _box_lines(item, "  ", "  ") if isinstance(item, Box) else [f"  {item}"]
            case Beside():
                yield from block_lines([*block.left, *block.right])


def text_width(text: str) -> int:
    """Returns the number of terminal columns that text takes. A Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _grid_lines(grid: Grid) -> Iterator[str]:
    rows = [grid.headers]
    for line in grid.rows:
        rows.append([cell.text if isinstance(cell, Tagged) else as_text([cell]) for cell in line.cells])
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  " + "  ".join(padded).rstrip()


def _box_lines(box: Box, first: str, indent: str) -> Iterator[str]:
    chips = ", ".join(f"{chip.row} {chip.residual}" for chip in box.chips)
    fields = [box.caption, box.title, chips, *box.lines, box.result, "✂" if box.is_pruned else ""]
    yield first + " | ".join(filter(None, fields))
    for place, (answer, child) in enumerate(box.children, 1):
        branch, below = ("└", "   ") if place == len(box.children) else ("├", "│  ")
        yield from _box_lines(child, f"{indent}{branch}─ {answer}: ", indent + below)
