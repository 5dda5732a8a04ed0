"""What every method's round has on a sheet: a title, its leaves, and a line for each row."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from gbdt_app.exports.workbook.cells import COLUMN_WIDTH, SheetWriter, address, column_range
from gbdt_app.exports.workbook.routing import LeafFormulas
from gbdt_app.exports.workbook.table import TableSheet, write_row_numbers
from gbdt_app.progress import report
from gbdt_engine._inspect import Floats, Tree, leaf_letters, route

# Given a quantity, a row and an output, returns the reference to its cell at the end of a round.
Carried = Callable[[str, int, int], str]

RULE_COLUMNS = 5
_HEADER_POINTS = 34


class RoundBlock(ABC):
    """The cells of one round. Here `row` counts the rows of the data, and `line` the rows of the sheet."""

    leaf_columns: list[str]
    widths: dict[str, int]  # the number of columns that each quantity takes, from left to right
    first_column = 1
    rows_heading: int
    lines: range

    def __init__(
        self, sheet: SheetWriter, top: int, number: int, table: TableSheet, router: LeafFormulas
    ) -> None:
        self.sheet, self.top, self.number, self.table, self.router = sheet, top, number, table, router
        self.plan, self.t = table.plan, table.t
        self.figures, self.owners = self.plan.lesson.figures, self.plan.lesson.target.owners
        self._filled: set[str] = set()
        self._lay_out()

    @abstractmethod
    def _lay_out(self) -> None: ...

    @abstractmethod
    def _write(self, earlier: Carried | None) -> None: ...

    @abstractmethod
    def _header(self, name: str) -> str: ...

    def _rows_from(self, line: int) -> None:
        self.rows_heading, first = line, line + 2 + bool(self.owners)
        self.lines = range(first, first + self.plan.row_count)

    @property
    def bottom(self) -> int:
        return self.lines.stop + 1  # below the new row

    def carried(self, quantity: str, row: int, output: int) -> str:
        return self.sheet.prefix + self._cell(quantity, row, output)

    def write(self, earlier: Carried | None) -> None:
        """Writes the round. Without `earlier`, the previous round's results go in as fixed values."""
        self.sheet.page.set_column(0, sum(self.widths.values()) + RULE_COLUMNS, COLUMN_WIDTH)
        self.sheet.text(self.top, 0, self.t("workbook.sheet.round", number=self.number), "title")
        if earlier is None:
            warning, columns = self.t("workbook.pasted", number=self.number - 1), self._rule_columns.stop
            self.sheet.across(self.top + 1, range(columns), warning, "warning")
            self.sheet.make_room(self.top + 1, warning, columns * COLUMN_WIDTH)
        self.sheet.text(self.top + 2, 0, self.t("workbook.heading.leaves"), "heading")
        for column, name in enumerate(self.leaf_columns):
            self.sheet.text(self.top + 3, column, self._header(name), "header")
        self.sheet.across(self.top + 3, self._rule_columns, self.t("workbook.column.rule"), "header")
        self._write_row_headers()
        self._write(earlier)

    @cached_property
    def _first_columns(self) -> dict[str, int]:
        starts = accumulate(self.widths.values(), initial=self.first_column)
        return dict(zip(self.widths, starts, strict=False))

    def _column(self, quantity: str, output: int = 0) -> int:
        return self._first_columns[quantity] + output

    def _cell(self, quantity: str, row: int, output: int = 0) -> str:
        return address(self.lines.start + row, self._column(quantity, output))

    def _range(self, quantity: str, output: int = 0) -> str:
        return column_range(self.lines, self._column(quantity, output))

    @property
    def _rule_columns(self) -> range:
        return range(len(self.leaf_columns), len(self.leaf_columns) + RULE_COLUMNS)

    def _write_rule(self, line: int, tree: Tree, leaf: int) -> None:
        rule = self.router.rule(tree, leaf)
        self.sheet.across(line, self._rule_columns, rule, "rule text")
        self.sheet.make_room(line, rule, RULE_COLUMNS * COLUMN_WIDTH)

    def _write_row_headers(self) -> None:
        self.sheet.text(self.rows_heading, 0, self.t("workbook.heading.rows"), "heading")
        line = self.rows_heading + 1
        self.sheet.page.set_row(line, _HEADER_POINTS)
        self.sheet.text(line, 0, self.t("workbook.column.row"), "header")
        write_row_numbers(self.sheet, self.lines.start, self.plan, self.t)
        for quantity, width in self.widths.items():
            columns = range(self._column(quantity), self._column(quantity, width))
            self.sheet.across(line, columns, self._header(quantity), "header")
            for column, owner in zip(columns, self.owners if width > 1 else (), strict=False):
                self.sheet.text(line + 1, column, owner, "header text")

    def _of_leaf(self, lines: range, column: int, row: int, output: int = 0) -> str:
        """Returns a formula that finds a row's leaf among the leaves' lines, and reads `column` there."""
        letters = column_range(lines, self.leaf_columns.index("leaf"))
        return f"INDEX({column_range(lines, column)},MATCH({self._cell('leaf', row, output)},{letters},0))"

    def _write_routes(self) -> None:
        trees = self.plan.trace.rounds[self.number - 1]
        routes, leaves = [self.router.leaf_formulas(tree) for tree in trees], []
        for tree in trees:
            letters = leaf_letters(tree)
            leaves.append([letters[node] for node in route(tree.splits, self.plan.values).tolist()])
        self._fill("leaf", np.array(leaves, object).T, lambda row, output: routes[output][row], "cell")

    def _write_carried(self, quantity: str, values: Floats, earlier: Carried | None, source: str) -> None:
        self._fill(quantity, values, lambda row, output: earlier(source, row, output) if earlier else None)

    def _fill(
        self,
        quantity: str,
        values: Floats | NDArray[np.object_],
        formula: Callable[[int, int], str | None],
        style: str = "cell figure",
    ) -> None:
        """Fills a quantity's columns. Where `formula` returns None, the cell holds a fixed value."""
        first_column = self._column(quantity)
        for row, row_values in enumerate(values.tolist()):
            for output, value in enumerate(row_values):
                line, column = self.lines.start + row, first_column + output
                if (written := formula(row, output)) is None:
                    write = self.sheet.text if isinstance(value, str) else self.sheet.number
                    write(line, column, value, f"{style} fixed")
                else:
                    self.sheet.formula(line, column, written, value, style)
        self._filled.add(quantity)
        report(len(self._filled) / len(self.widths))
