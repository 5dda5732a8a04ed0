"""The question about a split, for a tree that is grown on weighted rows."""

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.weighed import WeighedNode
from gbdt_app.lesson.grids import column_grid, figure_column
from gbdt_app.lesson.practice.maker import Maker


class WeighedMaker(Maker):
    def _split_facts(self, root: NodeFigures) -> tuple[list[Block], str]:
        assert isinstance(root, WeighedNode)
        lesson, rows = self.lesson, root.rows
        columns = [grids.row_column(lesson, rows), *grids.feature_columns(lesson, rows)]
        columns += [grids.target_column(lesson, rows), figure_column(None, [*map(root.weight, rows)])]
        return [column_grid(columns)], self.t("practice.hint.split", weight="W")
