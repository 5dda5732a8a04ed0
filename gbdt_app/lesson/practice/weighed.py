"""The question about a split, for a tree that is grown on weighted rows."""

from collections.abc import Sequence

from gbdt_app.lesson import grids
from gbdt_app.lesson.blocks import Block
from gbdt_app.lesson.figures import NodeFigures
from gbdt_app.lesson.figures.weighed import WeighedNode
from gbdt_app.lesson.grids import Column, column_grid, figure_column
from gbdt_app.lesson.practice.maker import Maker
from gbdt_engine._inspect import Question


class WeighedMaker(Maker):
    def _split_facts(self, root: NodeFigures, questions: Sequence[Question]) -> tuple[list[Block], str]:
        assert isinstance(root, WeighedNode)
        lesson, t, rows = self.lesson, self.t, root.rows
        if self._is_listed(root):
            columns = [grids.row_column(lesson, rows), *grids.feature_columns(lesson, rows)]
            columns += [grids.target_column(lesson, rows), figure_column(None, [*map(root.weight, rows)])]
        else:
            columns = [(t("word.question"), [*map(lesson.rules.question_text, questions)])]
            for side, word in enumerate((t("tree.yes"), t("tree.no"))):
                columns += self._side_columns([root.sides(each)[side] for each in questions], word)
        return [column_grid(columns)], t("practice.hint.split", weight="W")

    def _side_columns(self, groups: list[WeighedNode], word: str) -> list[Column]:
        totals = [[group.weight_sum for group in groups]] * groups[0].has_classes
        return [
            figure_column(f"{each[0].symbol} ({word})", each)
            for each in (*totals, [g.summary for g in groups])
        ]
