"""The stage's table, tree and chart at one step, as blocks."""

from dataclasses import dataclass, replace

import numpy as np

from gbdt_app.exports.pptx.sideways import MOST_LINES
from gbdt_app.lesson.blocks import Box, Chart, Chip, Diagram, Grid, Series
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.diagrams import MOST_CHIPS, TreeDrawing
from gbdt_app.lesson.panes.tree import TreeNode, TreeState
from gbdt_app.lesson.step import Picture
from gbdt_app.lesson.workings.finding import node_at
from gbdt_engine._inspect import Floats

_MOST_CHIP_LINES, _MOST_SHARES, _MOST_DOTS = 4, 6, 42


@dataclass
class _SlideTree(TreeDrawing):
    """A tree whose leaves are as terse as the stage's. Rows with the same class and figure share a line."""

    shows_new_weights: bool = False
    is_terse = True

    def diagram(self) -> Diagram:
        return Diagram((), "", self.sideways(MOST_LINES)) if self.is_sideways else super().diagram()

    def state(self) -> TreeState:
        return "reweighted" if self.shows_new_weights else super().state()

    def is_marked(self, node: int) -> bool:
        return node == self.focus

    def chips(self, node: TreeNode) -> list[Chip]:
        if not self.lesson.rows.are_tokens or len(node.figures.rows) > MOST_CHIPS:
            return []
        chips = self.every_chip(node)
        lines = [*dict.fromkeys((chip.colour, chip.residual) for chip in chips)]
        if len(lines) > _MOST_CHIP_LINES:
            return []
        return sorted(chips, key=lambda chip: lines.index((chip.colour, chip.residual)))

    def unlisted_rows(self, node: TreeNode) -> Box:
        if 0 < len(shares := node.class_counts) <= _MOST_SHARES:
            return Box("leaf", shares=shares)
        return replace(super().unlisted_rows(node), shares=())


@dataclass
class Panes:
    lesson: Lesson
    place: Place
    picture: Picture

    def table(self, most_rows: int, features: list[int]) -> Grid:
        lesson, picture, t = self.lesson, self.picture, self.lesson.t
        if most_rows < lesson.rows.count:  # `on_show` then gives two rows fewer than it is allowed
            most_rows = min(most_rows + 2, lesson.rows.count - 1)
        rows = lesson.rows.on_show(most_rows, picture.row)
        every = grids.feature_columns(lesson, rows, max(features, default=0) + 1)
        columns = [every[column] for column in features]
        if len(features) < len(lesson.data.features):
            columns.append(("…", [""] * len(rows)))
        columns += [grids.target_column(lesson, rows), *grids.picture_columns(lesson, picture, rows)]
        if picture.marks_wrong:
            is_wrong = lesson.figures.wrong_rows(self.place.round)
            columns.append((t("player.wrong"), ["✗" if is_wrong[row] else "" for row in rows]))
        used = None if self.place.kind == "start" else lesson.replay(self.place).drawn
        grid = grids.row_grid(lesson, rows, columns, used)
        marked = "" if picture.row is None else lesson.rows.id(picture.row)
        shown = [row._replace(state="chosen") if row.id == marked else row for row in grid.rows]
        return replace(grid, rows=shown)

    def tree(self) -> Diagram | None:
        lesson, picture, place, focus = self.lesson, self.picture, self.place, None
        is_only_a_root = picture.tree == "growing" and not picture.grown and place.kind != "split"
        if picture.tree in ("none", "all") or is_only_a_root:
            return None
        if picture.focus is not None:
            focus = node_at(lesson, place.round, place.output, picture.focus).node
        elif picture.row is not None and picture.tree == "outputs":
            focus = lesson.figures.row(picture.row).leaf(place.round, place.output).node
        grown = None if picture.tree == "outputs" else picture.grown
        return _SlideTree(
            lesson, place, picture.tree, grown, focus, shows_new_weights=picture.shows_new_weights
        ).diagram()

    def chart(self) -> tuple[Chart, str]:
        """Returns a chart of each row's prediction and its gap to the truth, and the chart's heading."""
        lesson, picture, t = self.lesson, self.picture, self.lesson.t
        k, done, rows = picture.charted or 0, picture.done or 0, lesson.rows.on_show(_MOST_DOTS, picture.row)
        is_own = picture.charted is None and bool(lesson.target.owners)

        def heights(rounds: int) -> Floats:
            predictions = lesson.trace.scoring.predictions(lesson.trace.scores[rounds])
            if is_own:  # each row's probability of its own class
                return np.asarray((predictions * lesson.data.observed).sum(axis=1))
            return predictions[:, k]

        now, before = heights(done), heights(max(done - 1, 0))
        truth, series = np.ones(len(now)) if is_own else lesson.data.observed[:, k], list[Series]()
        if picture.shows_change:
            series.append(Series("dots", lesson.data.row_numbers[rows].tolist(), before[rows], "muted"))
        for tag, own in lesson.target.groups(rows):
            if x := lesson.data.row_numbers[own].tolist():
                if picture.has_gaps:
                    series.append(Series("gaps", x, now[own], tag.colour, low=truth[own]))
                series.append(Series("ticks", x, truth[own], tag.colour))
                series.append(Series("dots", x, now[own], tag.colour))
        some = t("chart.some_rows", shown=len(rows), count=lesson.rows.count)
        x_title = t("word.row") if len(rows) == lesson.rows.count else some
        if not lesson.target.classes:
            heading = t("chart.number", target=lesson.target.name)
        else:
            heading = t("chart.own") if is_own else t("chart.class", label=lesson.target.label(k))
        chart = Chart(series, x_title, "", "whole", (0, 1) if lesson.target.classes else None)
        return chart, t("deck.before", heading=heading) if picture.shows_change else heading
