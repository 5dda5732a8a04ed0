"""One round of AdaBoost on a sheet: the leaves' votes, the tree's error and say, and the new weights."""

import numpy as np

from gbdt_app.exports.workbook.block import Carried, RoundBlock
from gbdt_app.exports.workbook.cells import address, anchored
from gbdt_app.exports.workbook.formulas import FormulaWriter
from gbdt_app.methods.adaboost.figures import AdaBoostFigures
from gbdt_engine._inspect import label_text, leaf_letters, route

_TREE_FIGURES = ("error", "say", "normaliser")
_TIE = "(1-1E-12)"  # classes whose weights are this close are tied, as in the engine


class AdaBoostBlock(RoundBlock):
    figures: AdaBoostFigures

    def _lay_out(self) -> None:
        outputs = self.plan.output_count
        self.tree, self.labels = self.figures.tree(self.number), [*map(label_text, self.plan.data.classes)]
        self.leaf_columns = ["leaf", *map(str, range(len(self.labels))), "vote"]
        singles = ["class", "weight", "leaf", "vote", "is_wrong", "scaled", "weight_after"]
        self.widths = dict.fromkeys(singles, 1)
        self.widths |= {"before": outputs, "after": outputs, "p_after": outputs}
        self.leaf_lines = range(self.top + 4, self.top + 4 + len(self.tree.leaves()))
        self._rows_from(self.leaf_lines.stop + len(_TREE_FIGURES) + 2)

    def _header(self, name: str) -> str:
        if name.isdecimal():
            return self.t("workbook.column.class_weight", label=self.labels[int(name)])
        if name == "p_after":
            return self.plan.lesson.of_loss("workbook.p_after")
        return self.t(f"workbook.column.{name}")

    def _tree_cell(self, name: str) -> str:
        return anchored(self.leaf_lines.stop + 1 + _TREE_FIGURES.index(name), 1)

    def _rounded(self, formula: str) -> str:
        decimals = self.plan.trace.settings.decimals
        return formula if decimals is None else f"ROUND(ROUND({formula},{decimals + 9}),{decimals})"

    def _write(self, earlier: Carried | None) -> None:
        self._write_routes()
        self._write_votes()
        self._write_say()
        self._write_weights(earlier)
        self._write_scores(earlier)

    def _write_votes(self) -> None:
        """Writes the leaves' and rows' votes. Classes are cells, to keep users' text out of formulas."""
        count, classes = len(self.labels), self.plan.data.class_of_row[:, None]
        for line, (node, letter) in zip(self.leaf_lines, leaf_letters(self.tree).items(), strict=True):
            leaf = self.figures.node(self.number, 0, node)
            self.sheet.text(line, 0, letter, "cell")
            in_leaf = f"({self._range('leaf')}={address(line, 0)})"
            for k in range(count):
                of_class = f"EXACT({self._range('class')},{self.table.class_cell(k)})"
                total = f"SUMPRODUCT({in_leaf}*{of_class}*{self._range('weight')})"
                self.sheet.formula(line, k + 1, total, leaf.class_weight(k).value)
            weights = f"{address(line, 1)}:{address(line, count)}"
            heaviest = f"MATCH(1,--({weights}>=MAX({weights})*{_TIE}),0)"
            vote = f"CHOOSE({heaviest},{','.join(map(self.table.class_cell, range(count)))})"
            self.sheet.array_formula(line, count + 1, vote, self.labels[leaf.vote], "cell result")
            self._write_rule(line, self.tree, node)

        def is_wrong(row: int, _: int) -> str:
            return f"IF(EXACT({self._cell('vote', row)},{self._cell('class', row)}),0,1)"

        votes = self.tree.votes[route(self.tree.splits, self.plan.values), None]
        labels = np.array(self.labels, object)
        self._fill("class", labels[classes], lambda row, _: self.table.target_cell(row), "cell")
        self._fill("vote", labels[votes], lambda r, _: self._of_leaf(self.leaf_lines, count + 1, r), "cell")
        self._fill("is_wrong", 1.0 * (votes[:-1] != classes), is_wrong, "cell")

    def _write_say(self) -> None:
        error, say = self.figures.error(self.number), self.figures.say(self.number)
        first = self.leaf_lines.stop + 1
        for line, name in enumerate(_TREE_FIGURES, first):
            self.sheet.text(line, 0, self.t(f"workbook.column.{name}"), "header")
        wrong_weight = f"SUMPRODUCT({self._range('weight')},{self._range('is_wrong')})"
        self.sheet.formula(first, 1, wrong_weight, error.value)
        if self.figures.ending(self.number):  # the say of a tree that ends the boosting comes from no formula
            self.sheet.number(first + 1, 1, say.value, "cell figure fixed")
        else:
            write = FormulaWriter(lambda _: self._tree_cell("error"), self.plan.clean_digits)
            self.sheet.formula(first + 1, 1, write(say.expression), say.value, "cell figure result")

    def _write_weights(self, earlier: Carried | None) -> None:
        old, new = (self.figures.weights(self.number - back)[:, None] for back in (1, 0))
        if self.number > 1:
            self._write_carried("weight", old, earlier, "weight_after")
        else:
            self._fill("weight", old, lambda row, _: self._rounded(self.table.training_share(row)))
        if self.figures.ending(self.number):
            self._fill("weight_after", new, lambda row, _: self._cell("weight", row))
            return
        signs = 2.0 * self.figures.wrong_rows(self.number)[:, None] - 1
        scaled = old * np.exp(signs * self.figures.rate.value * self.tree.say)
        power, total = f"learning_rate*{self._tree_cell('say')}", self._tree_cell("normaliser")

        def scale(row: int, _: int) -> str:
            return f"{self._cell('weight', row)}*EXP(IF({self._cell('is_wrong', row)}=1,1,-1)*{power})"

        def normalise(row: int, _: int) -> str:
            return self._rounded(f"{self._cell('scaled', row)}/{total}")

        self._fill("scaled", scaled, scale)
        self.sheet.formula(self.leaf_lines.stop + 3, 1, f"SUM({self._range('scaled')})", scaled.sum())
        self._fill("weight_after", new, normalise, "cell figure result")

    def _write_scores(self, earlier: Carried | None) -> None:
        plan, classes = self.plan, self.plan.data.task.output_classes
        self._write_carried("before", plan.scores(self.number - 1), earlier, "after")

        def after(row: int, k: int) -> str:
            is_for = f"EXACT({self._cell('vote', row)},{self.table.class_cell(classes[k])})"
            vote = f"IF({is_for},1,{0 if self.owners else -1})"
            step = f"learning_rate*{self._tree_cell('say')}*{vote}"
            return self._rounded(f"{self._cell('before', row, k)}+{step}")

        def prediction(row: int, k: int) -> str:
            write = FormulaWriter(lambda score: self._cell("after", row, score.id.output), plan.clean_digits)
            return write(links[k])

        links = [self.figures.row(0).prediction(self.number, k).expression for k in range(plan.output_count)]
        self._fill("after", plan.scores(self.number), after, "cell figure result")
        self._fill("p_after", plan.trace.scoring.predictions(plan.scores(self.number)), prediction)
