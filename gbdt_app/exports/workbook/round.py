"""One round on a sheet: its leaves, then every row's arithmetic from left to right."""

from collections.abc import Callable, Sequence

import numpy as np

from gbdt_app.exports.workbook.cells import COLUMN_WIDTH, Sheet, address, column_range
from gbdt_app.exports.workbook.routing import Router
from gbdt_app.exports.workbook.table import TableSheet, write_row_numbers
from gbdt_engine._inspect import Floats, TreeReplay, label_text, route

ScoreCell = Callable[[int, int], str]  # a row and an output → a reference, with its sheet

_CLASSIFICATION = ("y", "before", "p", "residual", "curvature", "leaf", "output", "after", "p_after")
_REGRESSION = ("y", "before", "residual", "leaf", "output", "after")
_RULE_COLUMNS = 5
_HEADER_POINTS = 34


class RoundBlock:
    """Each quantity has a column for each output. `row` counts the plan's rows, `line` the sheet's."""

    def __init__(self, sheet: Sheet, top: int, number: int, table: TableSheet, router: Router) -> None:
        self.sheet, self.top, self.number, self.table, self.router = sheet, top, number, table, router
        self.plan, self.t = table.plan, table.t
        self.replays = [TreeReplay(self.plan.trace, number, k) for k in range(self.plan.output_count)]
        self.is_multiclass = self.plan.data.task.name == "multiclass"
        self.is_regression = self.plan.data.task.name == "regression"
        self.uses_every_row = bool(self.replays[0].drawn.all())
        self.quantities = _REGRESSION if self.is_regression else _CLASSIFICATION

        self.leaf_columns = ["class"] * self.is_multiclass + ["leaf", "rows", "residual_sum"]
        self.leaf_columns += ["curvature_sum"] * (not self.is_regression) + ["output"]
        self.leaf_lines: list[range] = []
        line = top + 4
        for replay in self.replays:
            self.leaf_lines.append(range(line, line := line + len(replay.tree.leaves())))
        self.rows_heading = line + 1
        first = self.rows_heading + 2 + self.is_multiclass
        self.lines = range(first, first + self.plan.row_count)
        self.bottom = self.lines.stop + 1  # below the new row

    def score_cell(self, row: int, output: int) -> str:
        return self.sheet.prefix + self._cell("after", row, output)

    def write(self, earlier_score: ScoreCell | None) -> None:
        """Without `earlier_score` the round before is not in the workbook, and its result is pasted in."""
        self.sheet.page.set_column(0, self._column(self.quantities[-1], len(self.replays)) + 2, COLUMN_WIDTH)
        self.sheet.text(self.top, 0, self.t("workbook.sheet.round", number=self.number), "title")
        if earlier_score is None:
            warning, columns = (
                self.t("workbook.pasted", number=self.number - 1),
                len(self.leaf_columns) + _RULE_COLUMNS,
            )
            self.sheet.across(self.top + 1, range(columns), warning, "warning")
            self.sheet.make_room(self.top + 1, warning, columns * COLUMN_WIDTH)
        self._write_leaf_headers()
        self._write_row_headers()
        for output in range(len(self.replays)):
            self._write_leaves(output)
        self._write_residuals(earlier_score)
        self._write_update()

    def _column(self, quantity: str, output: int = 0) -> int:
        return 1 + (not self.uses_every_row) + self.quantities.index(quantity) * len(self.replays) + output

    def _cell(self, quantity: str, row: int, output: int) -> str:
        return address(self.lines.start + row, self._column(quantity, output))

    def _range(self, quantity: str, output: int) -> str:
        return column_range(self.lines, self._column(quantity, output))

    def _write_leaf_headers(self) -> None:
        self.sheet.text(self.top + 2, 0, self.t("workbook.heading.leaves"), "heading")
        for column, name in enumerate(self.leaf_columns):
            self.sheet.text(self.top + 3, column, self.t(f"workbook.column.{name}"), "header")
        self.sheet.across(self.top + 3, self._rule_columns, self.t("workbook.column.rule"), "header")

    @property
    def _rule_columns(self) -> range:
        return range(len(self.leaf_columns), len(self.leaf_columns) + _RULE_COLUMNS)

    def _write_leaves(self, output: int) -> None:
        replay, at = self.replays[output], self.leaf_columns.index
        for number, (line, leaf) in enumerate(
            zip(self.leaf_lines[output], replay.tree.leaves(), strict=True), 1
        ):
            if self.is_multiclass:
                self.sheet.text(line, at("class"), label_text(self.plan.data.classes[output]))
            self.sheet.number(line, at("leaf"), number)
            in_leaf = f"{self._range('leaf', output)},{address(line, at('leaf'))}"
            in_leaf += "" if self.uses_every_row else f",{column_range(self.lines, 1)},1"
            sums, count = replay.sums(leaf), int((replay.drawn & (replay.leaves.of_row == leaf)).sum())
            self.sheet.formula(line, at("rows"), f"COUNTIFS({in_leaf})", count, "cell")
            residual_sum = f"SUMIFS({self._range('residual', output)},{in_leaf})"
            self.sheet.formula(line, at("residual_sum"), residual_sum, sums.residuals)
            denominator = at("rows" if self.is_regression else "curvature_sum")
            if not self.is_regression:
                curvature_sum = f"SUMIFS({self._range('curvature', output)},{in_leaf})"
                self.sheet.formula(line, denominator, curvature_sum, sums.curvatures, "cell product")
            gamma = self.plan.formulas.leaf_output(
                address(line, at("residual_sum")), address(line, denominator)
            )
            self.sheet.formula(line, at("output"), gamma, replay.tree.outputs[leaf], "cell figure result")
            rule = self.router.rule(replay.tree, leaf)
            self.sheet.across(line, self._rule_columns, rule, "rule text")
            self.sheet.make_room(line, rule, _RULE_COLUMNS * COLUMN_WIDTH)

    def _write_row_headers(self) -> None:
        self.sheet.text(self.rows_heading, 0, self.t("workbook.heading.rows"), "heading")
        line = self.rows_heading + 1
        self.sheet.page.set_row(line, _HEADER_POINTS)
        self.sheet.text(line, 0, self.t("workbook.column.row"), "header")
        write_row_numbers(self.sheet, self.lines.start, self.plan, self.t)
        if not self.uses_every_row:
            self.sheet.text(line, 1, self.t("workbook.column.used"), "header")
            for row_line, is_drawn in zip(self.lines, self.replays[0].drawn.tolist(), strict=True):
                self.sheet.number(row_line, 1, int(is_drawn), "cell fixed")
        is_doubled = self.is_multiclass and self.plan.formulas.is_xgboost
        for quantity in self.quantities:
            columns = range(self._column(quantity), self._column(quantity, len(self.replays)))
            name = "double_curvature" if quantity == "curvature" and is_doubled else quantity
            self.sheet.across(line, columns, self.t(f"workbook.column.{name}"), "header")
            if self.is_multiclass:
                for column, label in zip(columns, self.plan.data.classes, strict=True):
                    self.sheet.text(line + 1, column, label_text(label), "header text")

    def _write_residuals(self, earlier_score: ScoreCell | None) -> None:
        trace, formulas, cell = self.plan.trace, self.plan.formulas, self._cell
        before = self.plan.scores(self.number - 1)
        self._fill("y", trace.data.observed, self.table.observed_cell, "cell")
        self._fill("before", before, earlier_score or (lambda *_: None))
        predicted = "before" if self.is_regression else "p"
        residuals = trace.residuals(self.number - 1)
        self._fill("residual", residuals, lambda *at: formulas.residual(cell("y", *at), cell(predicted, *at)))
        if not self.is_regression:
            self._fill_probabilities("p", "before", before)
            curvatures = trace.standing(self.number - 1).curvatures
            self._fill(
                "curvature", curvatures, lambda *at: formulas.curvature(cell("p", *at)), "cell product"
            )

    def _write_update(self) -> None:
        plan, cell, trees = self.plan, self._cell, [replay.tree for replay in self.replays]
        routes = [self.router.leaf_formulas(tree) for tree in trees]
        leaves = [_numbered(route(tree.splits, plan.values).tolist(), tree.leaves()) for tree in trees]
        self._fill("leaf", np.transpose(leaves), lambda row, output: routes[output][row], "cell")
        gammas = [column_range(lines, self.leaf_columns.index("output")) for lines in self.leaf_lines]
        outputs = plan.trace.ensemble.round_outputs(self.number, plan.values)
        self._fill("output", outputs, lambda row, k: f"INDEX({gammas[k]},{cell('leaf', row, k)})")
        after, update = plan.scores(self.number), plan.formulas.updated_score
        self._fill(
            "after", after, lambda *at: update(cell("before", *at), cell("output", *at)), "cell figure result"
        )
        if not self.is_regression:
            self._fill_probabilities("p_after", "after", after)

    def _fill_probabilities(self, quantity: str, source: str, scores: Floats) -> None:
        def formula(row: int, output: int) -> str:
            all_scores = f"{self._cell(source, row, 0)}:{self._cell(source, row, len(self.replays) - 1)}"
            return self.plan.formulas.probability(self._cell(source, row, output), all_scores)

        self._fill(quantity, self.plan.trace.scoring.predictions(scores), formula)

    def _fill(
        self,
        quantity: str,
        values: Floats,
        formula: Callable[[int, int], str | None],
        style: str = "cell figure",
    ) -> None:
        """A cell without a formula holds its value as a fixed number."""
        first_column = self._column(quantity)
        for row, row_values in enumerate(values.tolist()):
            for output, value in enumerate(row_values):
                line, column = self.lines.start + row, first_column + output
                if (written := formula(row, output)) is None:
                    self.sheet.number(line, column, value, f"{style} fixed")
                else:
                    self.sheet.formula(line, column, written, value, style)


def _numbered(nodes: Sequence[int], leaves: Sequence[int]) -> list[int]:
    numbers = {leaf: number for number, leaf in enumerate(leaves, 1)}
    return [numbers[node] for node in nodes]
