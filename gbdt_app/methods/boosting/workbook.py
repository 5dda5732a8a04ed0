"""One round of gradient boosting on a sheet: its leaves, then every row's arithmetic from left to right."""

from collections.abc import Callable
from functools import partial

from xlsxwriter.utility import xl_col_to_name

from gbdt_app.exports.workbook.block import Carried, RoundBlock
from gbdt_app.exports.workbook.cells import address, anchored, column_range
from gbdt_app.exports.workbook.formulas import FormulaWriter
from gbdt_app.lesson.maths.expressions import Expression, Figure, apply
from gbdt_app.lesson.maths.figures import NodeFigures
from gbdt_app.lesson.maths.printing import letters
from gbdt_engine._inspect import SMALLEST_DENOMINATOR, Floats, leaf_letters

_QUANTITIES = ("y", "before", "p", "gap", "residual", "hessian", "leaf", "output", "after", "p_after")


class BoostingBlock(RoundBlock):
    """A round of gradient boosting, in which each quantity has a column for each output."""

    def _lay_out(self) -> None:
        number = self.number
        self.replays = [self.figures.replay(number, k) for k in range(self.plan.output_count)]
        self.uses_every_row = bool(self.replays[0].drawn.all())
        formulas = self.plan.lesson.formulas
        optional = {"p": formulas.has_link, "p_after": formulas.has_link}
        optional |= {"gap": not formulas.takes_newton_step, "hessian": self.figures.has_hessian}
        self.widths = {name: len(self.replays) for name in _QUANTITIES if optional.get(name, True)}
        self.first_column = 1 if self.uses_every_row else 2  # a column may say which rows are used

        self.leaf_columns = ["class", "leaf", "rows"] if self.owners else ["leaf", "rows"]
        terms = formulas.leaf_terms(self.figures.row(0).leaf(number, 0))
        self.leaf_symbols = {term.id.kind: term.symbol for term in terms if term.id.kind != "size"}
        self.leaf_columns += [*self.leaf_symbols, "output"]
        self.shared = formulas.round_figures(self.figures, number - 1)
        self.leaf_lines: list[range] = []
        line = self.top + 4
        for replay in self.replays:
            self.leaf_lines.append(range(line, line := line + len(replay.tree.leaves())))
        self.shared_lines = range(line + 1, line + 1 + len(self.shared))
        self._rows_from(self.shared_lines.stop + bool(self.shared))

    def _header(self, name: str) -> str:
        if name in ("p", "p_after"):
            return self.plan.lesson.of_loss(f"workbook.{name}")
        hessian = self.figures.row(0).hessian(0, 0)
        term = letters(apply("tight", hessian)).replace("−", " − ") if hessian else ""
        return self.t(f"workbook.column.{name}", symbol=self.leaf_symbols.get(name), term=term)

    def _write(self, earlier: Carried | None) -> None:
        if not self.uses_every_row:
            self.sheet.text(self.rows_heading + 1, 1, self.t("workbook.column.used"), "header")
            for line, is_drawn in zip(self.lines, self.replays[0].drawn.tolist(), strict=True):
                self.sheet.number(line, 1, int(is_drawn), "cell fixed")
        for output in range(len(self.replays)):
            self._write_leaves(output)
        self._write_shared()
        self._write_links(earlier)
        self._write_arithmetic()

    def _write_leaves(self, output: int) -> None:
        tree, at = self.replays[output].tree, self.leaf_columns.index
        for line, (leaf, letter) in zip(self.leaf_lines[output], leaf_letters(tree).items(), strict=True):
            if self.owners:
                self.sheet.text(line, at("class"), self.owners[output])
            self.sheet.text(line, at("leaf"), letter, "cell")
            self._write_leaf_figures(line, self.figures.node(self.number, output, leaf))
            self._write_rule(line, tree, leaf)

    def _write_leaf_figures(self, line: int, leaf: NodeFigures) -> None:
        at, formulas = self.leaf_columns.index, self.plan.lesson.formulas
        in_leaf = f"{self._range('leaf', leaf.k)},{address(line, at('leaf'))}"
        in_leaf += "" if self.uses_every_row else f",{column_range(self.lines, 1)},1"
        self.sheet.formula(line, at("rows"), f"COUNTIFS({in_leaf})", leaf.size.value, "cell")
        for total, style in ((leaf.residual_sum, "cell figure"), (leaf.hessian_sum, "cell product")):
            if total.id.kind in self.leaf_columns:
                terms = self._range(total.id.kind.removesuffix("_sum"), leaf.k)
                self.sheet.formula(line, at(total.id.kind), f"SUMIFS({terms},{in_leaf})", total.value, style)

        def cell_of(total: Figure) -> str:
            kind = "rows" if total.id.kind == "size" else total.id.kind
            return address(line, at(kind)) if kind in self.leaf_columns else self._in_all_rows(total)

        write = FormulaWriter(cell_of, self.plan.clean_digits)
        wanted = f"({self._range('leaf', leaf.k)}={address(line, at('leaf'))})"
        wanted += "" if self.uses_every_row else f"*({column_range(self.lines, 1)}=1)"
        if not formulas.takes_newton_step:
            for term in formulas.leaf_terms(leaf):
                formula = write.over_rows(term.expression, wanted)
                self.sheet.array_formula(line, at(term.id.kind), formula, term.value)
        gamma = write(leaf.output.expression)
        if self.figures.has_hessian:
            gamma = f"IF({write(leaf.denominator, '+')}<{SMALLEST_DENOMINATOR:G},0,{gamma})"
        self.sheet.formula(line, at("output"), gamma, leaf.output.value, "cell figure result")

    def _in_all_rows(self, figure: Figure) -> str:
        """Returns the one cell of a figure that the rows share, or the whole column of a row's figure."""
        for shared, line in zip(self.shared, self.shared_lines, strict=True):
            if shared.id == figure.id:
                return anchored(line, 1)
        return self._range(figure.id.kind, figure.id.output)

    def _write_shared(self) -> None:
        write = FormulaWriter(self._in_all_rows, self.plan.clean_digits)
        wanted = self.table.training_test()
        for line, figure in zip(self.shared_lines, self.shared, strict=True):
            self.sheet.text(line, 0, figure.symbol, "header")
            self.sheet.array_formula(line, 1, write.over_rows(figure.expression, wanted), figure.value)

    def _write_links(self, earlier: Carried | None) -> None:
        """Writes the columns that fetch a figure from another sheet, or from the table of leaves."""
        plan = self.plan
        self._fill("y", plan.data.observed, self.table.observed_cell, "cell")
        self._write_carried("before", plan.scores(self.number - 1), earlier, "after")
        self._write_routes()
        gamma = self.leaf_columns.index("output")
        outputs = plan.trace.ensemble.round_outputs(self.number, plan.values)
        self._fill("output", outputs, lambda row, k: self._of_leaf(self.leaf_lines[k], gamma, row, k))

    def _write_arithmetic(self) -> None:
        """Writes the calculated columns. The first row's expression is the template for every line."""
        row, new, old, before = self.figures.row(0), self.number, self.number - 1, self.replays[0].before
        predictions, scores = self.plan.trace.scoring.predictions, self.plan.scores
        worked: dict[str, tuple[Floats, Callable[[int], Expression | None], str]] = {
            "p": (predictions(scores(old)), lambda k: row.prediction(old, k).expression, "figure"),
            "gap": (before.gaps, lambda k: row.gap(old, k).expression, ""),
            "residual": (before.residuals, lambda k: row.residual(old, k).expression, "figure"),
            "hessian": (before.hessians, lambda k: row.hessian(old, k), "product"),
            "after": (scores(new), lambda k: row.score(new, k).expression, "figure result"),
            "p_after": (predictions(scores(new)), lambda k: row.prediction(new, k).expression, "figure"),
        }
        write = FormulaWriter(self._cell_in_line, self.plan.clean_digits)
        for quantity, (values, expression, style) in worked.items():
            if quantity in self.widths:
                templates = [write(each) for each in map(expression, range(len(self.replays))) if each]
                if quantity == "gap":  # float noise must not have a sign
                    templates = [f"ROUND({each},{self.plan.clean_digits - 1})" for each in templates]
                self._fill(quantity, values, partial(self._in_line, templates), f"cell {style}")

    def _cell_in_line(self, figure: Figure) -> str:
        if any(figure.id == each.id for each in self.shared):
            return self._in_all_rows(figure)
        score = "after" if figure.id.round == self.number else "before"
        quantity = {"observed": "y", "score": score, "prediction": "p"}.get(figure.id.kind, figure.id.kind)
        return f"{xl_col_to_name(self._column(quantity, figure.id.output))}{{0}}"

    def _in_line(self, templates: list[str], row: int, output: int) -> str:
        return templates[output].format(self.lines.start + row + 1)
