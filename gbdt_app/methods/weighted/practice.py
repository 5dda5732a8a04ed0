"""The question about a split, for a tree that is grown on weighted rows."""

from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.panes import grids
from gbdt_app.lesson.panes.grids import column_grid, figure_column
from gbdt_app.lesson.practice.maker import ProblemMaker
from gbdt_app.methods.weighted.figures import WeightedNode


class WeightedMaker(ProblemMaker):
    def _split_facts(self, root: NodeFigures) -> tuple[list[Block], str]:
        assert isinstance(root, WeightedNode)
        lesson, rows = self.lesson, root.rows
        columns = [grids.row_column(lesson, rows), *grids.feature_columns(lesson, rows)]
        columns += [grids.target_column(lesson, rows), figure_column(None, [*map(root.weight, rows)])]
        return [column_grid(columns)], self.t("practice.hint.split", weight="W")
