"""What one step holds. The stage, paper, the terminal and PowerPoint are all renderings of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gbdt_app.lesson.blocks import Block, Grid
from gbdt_app.lesson.maths.expressions import Figure
from gbdt_app.lesson.maths.figures import RowFigures
from gbdt_app.lesson.maths.printing import Parts
from gbdt_engine._inspect import Indices

Pane = Literal["table", "tree", "chart", "working"]
MOST_CLASS_COLUMNS = 3


class FigureColumn(NamedTuple):
    """Of figures in the table. With a row's number, it is a figure's id."""

    kind: str  # the name of a method of `RowFigures`, such as "score"
    done: int
    output: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    def figure(self, row: RowFigures) -> Figure:
        figure: Figure = getattr(row, self.kind)(self.done, self.output)
        return figure


@dataclass(frozen=True)
class Picture:
    """How the table, the tree and the chart stand."""

    columns: Sequence[FigureColumn] = ()
    asked: int | None = None  # the table's column that is lit
    row: int | None = None  # the one that the working is about
    tree: Literal["none", "growing", "pruning", "outputs", "all"] = "none"
    grown: int = 0  # splits, while it grows or is pruned
    focus: str | None = None  # the path of the node in hand
    is_added: bool = False  # the tree is part of the sum
    charted: int | None = 0  # an output, or None for each row's own class
    done: int | None = 0  # rounds; None before the first guess
    has_gaps: bool = True
    shows_change: bool = False  # marks where each row was, and those that got worse
    marks_wrong: bool = False  # the rows that `Figures.wrong_rows` names
    shows_new_weights: bool = False  # the tree's rows have the weights that its round leaves them with
    shows_new_row: bool = False  # the new row is on stage


class StoryFrame(NamedTuple):
    """A part of the opening story."""

    words: str
    emphasis: Pane
    picture: Picture


@dataclass(frozen=True)
class Step:
    """One screen. With results hidden, its `question` comes first, over the picture `before`."""

    title: str
    sentences: Sequence[Parts]
    emphasis: Pane
    picture: Picture
    working: Sequence[Block] = ()
    question: Parts = ()
    before: Picture | None = None
    story: Sequence[StoryFrame] = ()
    cut: int | None = None  # the node whose question the reader can change

    # Paper has more room than the stage and cannot be clicked, so a step may give it more figures.
    paper_table: Callable[[Indices], Grid] | None = None  # takes the rows on show
    appendix: Callable[[], Sequence[Block]] = tuple
