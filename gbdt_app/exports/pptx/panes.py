"""The stage's table, tree and chart at one step, as blocks."""

from dataclasses import dataclass, replace

import numpy as np

from gbdt_app.lesson.blocks import Box, Chart, Chip, Diagram, Grid, Series
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.diagrams import MOST_CHIPS, TreeDrawing
from gbdt_app.lesson.panes.tree import TreeNode, TreeState
from gbdt_app.lesson.step import Picture
from gbdt_app.lesson.workings.finding import node_at
from gbdt_engine._inspect import Floats

_MOST_LEAVES, _MOST_CHIP_LINES, _MOST_SHARES, _MOST_DOTS = 12, 4, 6, 42


@dataclass
class _SlideTree(TreeDrawing):
    """Its leaves are as terse as the stage's. Rows with the same class and figure share a line."""

    shows_new_weights: bool = False
    is_terse = True

    def state(self) -> TreeState:
        return "reweighted" if self.shows_new_weights else super().state()

    def is_marked(self, node: int) -> bool:
        return node == self.focus

    def chips(self, node: TreeNode) -> list[Chip]:
        if not self.lesson.rows.are_tokens or len(node.figures.rows) > MOST_CHIPS:
            return []
        chips = self.every_chip(node)
        lines = [*dict.fromkeys((chip.colour, chip.residual) for chip in chips)]
        return (
            sorted(chips, key=lambda chip: lines.index((chip.colour, chip.residual)))
            if len(lines) <= _MOST_CHIP_LINES
            else []
        )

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
        is_whole = lesson.rows.count <= most_rows  # else `on_show` gives two fewer than it is allowed
        rows = lesson.rows.on_show(
            most_rows if is_whole else min(most_rows + 2, lesson.rows.count - 1), picture.row
        )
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
        return replace(
            grid, rows=[row._replace(state="chosen") if row.id == marked else row for row in grid.rows]
        )

    def tree(self) -> Diagram | None:
        lesson, picture, place, focus = self.lesson, self.picture, self.place, None
        is_only_a_root = picture.tree == "growing" and not picture.grown and place.kind != "split"
        if picture.tree == "none" or picture.tree == "all" or is_only_a_root:
            return None
        if picture.focus is not None:
            focus = node_at(lesson, place.round, place.output, picture.focus).node
        elif picture.row is not None and picture.tree == "outputs":
            focus = lesson.figures.row(picture.row).leaf(place.round, place.output).node
        grown, is_reweighted = None if picture.tree == "outputs" else picture.grown, picture.shows_new_weights
        return _SlideTree(
            lesson, place, picture.tree, grown, focus, _MOST_LEAVES, shows_new_weights=is_reweighted
        ).diagram()

    def chart(self) -> tuple[Chart, str]:
        """Each row's prediction and its gap to the truth, with a heading."""
        lesson, picture, t = self.lesson, self.picture, self.lesson.t
        k, done, rows = picture.charted or 0, picture.done or 0, lesson.rows.on_show(_MOST_DOTS, picture.row)
        is_own = picture.charted is None and bool(lesson.target.owners)

        def heights(rounds: int) -> Floats:
            predictions = lesson.trace.scoring.predictions(lesson.trace.scores[rounds])
            return np.asarray(
                (predictions * lesson.data.observed).sum(axis=1) if is_own else predictions[:, k]
            )

        now, before = heights(done), heights(max(done - 1, 0))
        truth, series = np.ones(len(now)) if is_own else lesson.data.observed[:, k], list[Series]()
        for tag, own in lesson.target.groups(rows):
            x = lesson.data.row_numbers[own].tolist()
            if x:
                series += [Series("gaps", x, now[own], tag.colour, low=truth[own])] * picture.has_gaps
                series += [
                    Series("ticks", x, truth[own], tag.colour),
                    Series("dots", x, now[own], tag.colour),
                ]
        if picture.shows_change:
            series.insert(
                0,
                Series("dots", lesson.data.row_numbers[rows].tolist(), before[rows], "muted"),
            )
        some = t("chart.some_rows", shown=len(rows), count=lesson.rows.count)
        x_title = t("word.row") if len(rows) == lesson.rows.count else some
        if not lesson.target.classes:
            heading = t("chart.number", target=lesson.target.name)
        else:
            heading = t("chart.own") if is_own else t("chart.class", label=lesson.target.label(k))
        chart = Chart(series, x_title, "", "whole", (0, 1) if lesson.target.classes else None)
        return chart, t("deck.before", heading=heading) if picture.shows_change else heading
