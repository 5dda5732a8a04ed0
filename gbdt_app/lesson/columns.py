"""A model by column: what each adds to one row's score, and how predictions follow one column."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbdt_app.lesson.blocks import Block, Chart, Series, Text
from gbdt_app.lesson.figures import RowFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.numbers import Shown, date_text, short
from gbdt_app.tables.cells import excerpt
from gbdt_engine._inspect import UNSEEN, Floats, contributions, expected_scores

_MOST_BARS = 6
_LOWERS = 5  # the palette's light blue
_MOST_ROWS, _MOST_POINTS, _MOST_CATEGORIES = 200, 40, 12  # of a partial dependence


def signed(figure: Shown) -> str:
    return f"{'≈' * (not figure.exact)}{'+' * (figure.number > 0)}{figure}"


@dataclass
class Contributions:
    """To one row's score for an output, after `done` rounds."""

    lesson: Lesson
    row: RowFigures
    output: int
    done: int

    @cached_property
    def parts(self) -> Floats:
        return np.asarray(contributions(self.lesson.trace, self.row.values, self.output, self.done)[0])

    def expected(self, known: list[list[bool]]) -> Floats:
        return expected_scores(self.lesson.trace, self.row.values, self.output, np.array(known), self.done)

    @cached_property
    def baseline(self) -> float:
        return float(self.expected([[False] * len(self.parts)])[0])

    def shown(self, value: float) -> Shown:
        return short(value, noise=1e-13 * (abs(self.baseline) + float(np.abs(self.parts).sum())))

    @property
    def ranked(self) -> list[int]:
        """The columns that add anything, the largest first."""
        order = np.argsort(-np.abs(self.parts), kind="stable").tolist()
        return [column for column in order if self.shown(self.parts[column]).number]

    def name(self, column: int) -> str:
        rules, cell = self.lesson.rules, self.row.values[column, 0]
        is_unseen = self.lesson.data.features[column].kind == "category" and cell == UNSEEN
        written = self.lesson.t("columns.unseen") if is_unseen else rules.cell_text(column, cell)
        return f"{excerpt(rules.column_name(column))} = {excerpt(written)}"

    def sentence(self) -> str:
        t, baseline = self.lesson.t, self.shown(self.baseline).about
        if not self.ranked:
            return t("columns.none", baseline=baseline)
        column = self.ranked[0]
        key = "columns.raises" if self.parts[column] > 0 else "columns.lowers"
        return t(
            key, baseline=baseline, cell=self.name(column), amount=self.shown(abs(self.parts[column])).about
        )

    def waterfall(self) -> Chart:
        t, ranked, score = self.lesson.t, self.ranked, self.row.score(self.done, self.output)
        apart = ranked if len(ranked) <= _MOST_BARS else ranked[: _MOST_BARS - 1]
        moves = [(self.name(column), self.parts[column]) for column in apart]
        if others := ranked[len(apart) :]:
            moves.append((t("columns.others", count=len(others)), self.parts[others].sum()))
        left = score.value - self.baseline - self.parts.sum()
        if self.lesson.settings.decimals is not None and self.shown(left).number:
            moves.append((t("columns.rounding"), left))
        ends = self.baseline + np.cumsum([0, *(move for _, move in moves)])
        names = [f"{name}: {signed(self.shown(move))}" for name, move in moves]
        series = [
            Series(
                "bars",
                [f"{t('columns.average')}: {self.shown(self.baseline).about}"],
                [self.baseline],
                "muted",
            ),
            *(
                Series("bars", [name], [end], "followed" if end > start else _LOWERS, low=[start])
                for name, start, end in zip(names, ends, ends[1:], strict=False)
            ),
            Series("bars", [f"{t('columns.this_row')}: {score.shown.about}"], [score.value], "accent"),
        ]
        return Chart(
            series, "", self.lesson.of_loss("score"), "category", height=110 + 24 * len(moves), sideways=True
        )


def dependence(lesson: Lesson, column: int, output: int) -> list[Block]:
    """The mean prediction, if every row had the same value in one column."""
    t, feature, name = lesson.t, lesson.data.features[column], lesson.rules.column_name(column)
    training = lesson.figures.training
    rows = training[:: math.ceil(len(training) / _MOST_ROWS)]
    values, counts = np.unique(cells := lesson.data.values[column, training], return_counts=True)
    if feature.kind == "category":
        points = values[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]]
    elif len(points := values[~np.isnan(values)]) > _MOST_POINTS:
        points = np.unique(np.nanquantile(cells, np.linspace(0, 1, _MOST_POINTS), method="nearest"))
    if not len(points):
        return [Text(t("columns.all_blank", column=name), "caption")]
    changed = np.tile(lesson.data.values[:, rows], len(points))
    changed[column] = points.repeat(len(rows))
    predictions = lesson.trace.scoring.predictions(lesson.trace.ensemble.final_scores(changed))
    means, y_title = predictions[:, output].reshape(len(points), -1).mean(axis=1), lesson.target.axis(output)
    if feature.kind == "category":
        names = [lesson.rules.cell_text(column, code) for code in points]
        chart = Chart([Series("bars", names, means)], name, y_title, "category")
    else:
        x = (
            [*map(date_text, points)]
            if feature.kind == "date"
            else points / (3600 if feature.kind == "time" else 1)
        )
        x_title = t("columns.in_hours", column=name) if feature.kind == "time" else name
        chart = Chart(
            [Series("line", x, means)], x_title, y_title, "date" if feature.kind == "date" else "number"
        )
    low, high = (short(end, noise=1e-14).about for end in (means.min(), means.max()))
    return [Text(t("columns.dependence", column=name, count=len(rows), low=low, high=high)), chart]
