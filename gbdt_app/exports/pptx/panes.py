"""The stage's table, tree and chart at one step, as blocks."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from gbdt_app.lesson import grids
from gbdt_app.lesson.arithmetic import stated
from gbdt_app.lesson.blocks import Box, Chart, Chip, Diagram, Grid, Series
from gbdt_app.lesson.diagrams import TreeDrawing
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.moment import Picture
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.workings.finding import node_at
from gbdt_engine._inspect import Floats

_MOST_LEAVES, _MOST_CHIP_LINES, _MOST_SHARES, _MOST_DOTS = 12, 4, 6, 42


class Cells:
    """The table's columns for some rows. A deck keeps them, since each slide tries many tables."""

    def __init__(self, lesson: Lesson) -> None:
        self.features = cache(lambda rows, count: grids.feature_columns(lesson, np.array(rows), count))
        self.target = cache(lambda rows: grids.target_column(lesson, np.array(rows)))
        self.worked = cache(lambda rows, column: column.worked(lesson, np.array(rows)))


@dataclass
class Panes:
    lesson: Lesson
    cells: Cells
    place: Place
    picture: Picture

    def table(self, most_rows: int, features: list[int]) -> Grid:
        lesson, picture, t = self.lesson, self.picture, self.lesson.t
        is_whole = lesson.rows.count <= most_rows  # else `on_show` gives two fewer than it is allowed
        rows = lesson.rows.on_show(
            most_rows if is_whole else min(most_rows + 2, lesson.rows.count - 1), picture.row
        )
        listed = tuple(rows.tolist())
        every = self.cells.features(listed, max(features, default=0) + 1)
        columns = [every[column] for column in features]
        columns += [("…", [""] * len(rows))] * (len(features) < len(lesson.data.features))
        columns.append(self.cells.target(listed))
        for before, column in zip([None, *picture.columns], picture.columns, strict=False):
            header, cells = self.cells.worked(listed, column)
            is_renewed = before == column._replace(done=column.done - 1)
            columns.append((t("player.renewed", name=header) if is_renewed else header, cells))
        if picture.marks_wrong:
            is_wrong = lesson.figures.wrong_rows(self.place.round)
            columns.append((t("player.wrong"), ["✗" * bool(is_wrong[row]) for row in rows]))
        used = None if self.place.stage == "start" else lesson.replay(self.place).drawn
        grid = grids.row_grid(lesson, rows, columns, used)
        marked = "" if picture.row is None else lesson.rows.id(picture.row)
        return replace(
            grid, rows=[row._replace(state="chosen") if row.id == marked else row for row in grid.rows]
        )

    def tree(self) -> Diagram | None:
        picture, place = self.picture, self.place
        is_seed = picture.tree == "growing" and not picture.grown and place.stage != "split"
        if picture.tree in ("none", "all") or is_seed:
            return None
        detail: Literal["residuals", "pruning", "outputs"] = (
            "residuals" if picture.tree == "growing" else picture.tree
        )
        focus = None if picture.focus is None else self._node(picture.focus)
        if focus is None and picture.row is not None and detail == "outputs":
            focus = self.lesson.figures.row(picture.row).leaf(place.round, place.output)
        grown = None if detail == "outputs" else picture.grown
        drawing = TreeDrawing(self.lesson, place, detail, grown, focus.node if focus else 0, _MOST_LEAVES)
        whole, path = drawing.diagram(), focus.path if focus else None
        return replace(whole, items=[self._brief(box, path) for box in whole.items if isinstance(box, Box)])

    def _node(self, path: str) -> NodeFigures:
        return node_at(self.lesson, self.place.round, self.place.output, path)

    def _brief(self, box: Box, focus: str | None) -> Box:
        """With the stage's symbols in its leaves, where paper has room for words."""
        children = [(word, self._brief(child, focus)) for word, child in box.children]
        box = replace(box, children=children, is_new=focus is not None and box.id == focus)
        return self._leaf(box, self._node(box.id or "")) if box.kind == "leaf" else box

    def _leaf(self, box: Box, node: NodeFigures) -> Box:
        lesson, chapter, swells = self.lesson, self.lesson.chapter, self.picture.swells
        facts = [] if swells else list(chapter.leaf_facts(node).values())[:1]
        chips = self._chips(node) if lesson.rows.are_tokens else []
        if 0 < len({(chip.colour, chip.residual) for chip in chips}) <= _MOST_CHIP_LINES and len(chips) <= 10:
            box = replace(box, title="", chips=chips, shares=())
        else:
            facts = [] if swells else [*chapter.crowd_facts(node).values(), *facts]
            groups = lesson.target.groups(node.rows) if lesson.target.classes else []
            shares = [(tag.colour, len(rows)) for tag, rows in groups if len(rows)]
            shares = shares if len(shares) <= _MOST_SHARES else []
            title = "" if shares else lesson.t("row_count", count=len(node.rows))
            box = replace(box, title=title, chips=(), shares=shares)
        return replace(box, lines=[f"{figure.symbol} {stated(figure)}" for figure in facts])

    def _chips(self, node: NodeFigures) -> list[Chip]:
        lesson, is_finished = self.lesson, self.picture.tree == "outputs"
        source = node.output_source if is_finished and not lesson.formulas.takes_newton_step else node.caption
        figures = map(node.later_caption if self.picture.swells else source, node.rows)
        chips = [
            Chip(
                f"#{lesson.rows.id(row)}",
                figure.shown.about if figure else "",
                lesson.target.colour(row),
                False,
            )
            for row, figure in zip(node.rows, figures, strict=True)
        ]
        kinds = [(chip.colour, chip.residual) for chip in chips]
        return sorted(chips, key=lambda chip: kinds.index((chip.colour, chip.residual)))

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
