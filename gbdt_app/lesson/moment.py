"""What the stage shows at one step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.expressions import Figure
from gbdt_app.lesson.figures import RowFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.printing import Parts
from gbdt_engine._inspect import Indices

Pane = Literal["table", "tree", "chart", "working"]
MOST_CLASS_COLUMNS = 3


class Column(NamedTuple):
    """Of figures in the table. With a row's number, it is a figure's id."""

    kind: Literal["score", "prediction", "gap", "residual", "weight", "tree_output", "oob"]
    done: int
    output: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    def figure(self, row: RowFigures) -> Figure:
        figure: Figure = getattr(row, self.kind)(self.done, self.output)
        return figure

    def worked(self, lesson: Lesson, rows: Indices) -> grids.Column:
        """Its header and its cells."""
        figures = [self.figure(lesson.figures.row(row)) for row in rows]
        is_of_a_class = lesson.target.owners and self.kind != "weight"
        owner = f"({lesson.target.owners[self.output]})" if is_of_a_class else ""
        return grids.figure_column(figures[0].symbol + owner, figures)


@dataclass(frozen=True)
class Picture:
    """How the table, the tree and the chart stand."""

    columns: Sequence[Column] = ()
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
    swells: bool = False  # the tree's rows have the weights that its round leaves them with
    travels: bool = False  # the new row is on stage


class Beat(NamedTuple):
    """A part of the opening story."""

    words: str
    stress: Pane
    picture: Picture


@dataclass(frozen=True)
class Moment:
    """With results hidden, the `question` comes first, over the picture `before`."""

    title: str
    sentences: Sequence[Parts]
    stress: Pane
    picture: Picture
    working: Sequence[Block] = ()
    question: Parts = ()
    before: Picture | None = None
    beats: Sequence[Beat] = ()
    cut: int | None = None  # the node whose question the reader can change


def predicted_columns(lesson: Lesson, done: int, k: int) -> list[Column]:
    """The score, and the prediction where that is something else."""
    return [Column("score", done, k), *([Column("prediction", done, k)] if lesson.formulas.has_link else [])]


def miss_columns(lesson: Lesson, done: int, k: int) -> list[Column]:
    """The residual, and the negative gradient where that is something else."""
    return [
        *([] if lesson.trace.loss.gradient_is_gap else [Column("gap", done, k)]),
        Column("residual", done, k),
    ]


def columns_at(lesson: Lesson, done: int, k: int) -> list[Column]:
    """Three at most: the negative gradient can wait for its round."""
    return [*predicted_columns(lesson, done, k), miss_columns(lesson, done, k)[0]]


def standing(lesson: Lesson, place: Place) -> Picture:
    """As a round finds things, with no tree yet. The score waits until it is needed."""
    done, k = place.round - 1, place.output
    return Picture(
        [predicted_columns(lesson, done, k)[-1], *miss_columns(lesson, done, k)], charted=k, done=done
    )
