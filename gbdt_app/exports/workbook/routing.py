"""A tree as a formula that sends a row to its leaf, and each leaf's rule in words."""

from functools import cached_property

import numpy as np

from gbdt_app.exports.workbook.cells import Book, SheetWriter, anchored
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.table import TableSheet, as_stored
from gbdt_app.locales import Translator
from gbdt_app.tables.cells import as_text, excerpt
from gbdt_app.tables.notation.times import time_text
from gbdt_engine._inspect import Mask, Question, Tree, leaf_letters

_DEEPEST_NESTING = 64  # Excel's limit; a tree of 64 leaves can need 63 IFs
_SAME_TO_15_DIGITS = 2e-14
_LINE = "\0"  # a placeholder for the row number in a cell reference


class LeafFormulas:
    """Turns trees into nested IFs. Categories are read from cells, to keep users' text out of formulas."""

    def __init__(self, book: Book, table: TableSheet, plan: Plan, t: Translator) -> None:
        self._book, self._table, self._plan, self._t = book, table, plan, t
        self._category_rows: dict[Question, int] = {}
        self.has_fixed_leaves = False

    def leaf_formulas(self, tree: Tree) -> list[str | None]:
        """Returns each row's formula, or None where a spreadsheet's 15 digits might send it the wrong way."""
        template = self._branch(tree, 0, leaf_letters(tree))
        unsure = np.zeros(self._plan.row_count + 1, dtype=np.bool_)
        for split in tree.splits:
            if not split.pruned and (close := self._too_close(split.question)).any():
                unsure |= close & tree.reaches(split.node, self._plan.values)
        self.has_fixed_leaves |= bool(unsure.any())
        return [
            None if is_unsure else template.replace(_LINE, str(line))
            for line, is_unsure in enumerate(unsure.tolist(), 2)  # under the header
        ]

    def rule(self, tree: Tree, leaf: int) -> str:
        answers = [self._answer(split.question, is_yes) for split, is_yes in tree.rule(leaf)]
        return self._t("workbook.rule.joint").join(answers) or self._t("workbook.rule.every_row")

    def _branch(self, tree: Tree, node: int, letters: dict[int, str]) -> str:
        if node in letters:
            return f'"{letters[node]}"'
        yes, no = tree.children(node)
        above = tree.rule(yes)
        test = self._test(above[-1][0].question, nesting=len(above))
        return f"IF({test},{self._branch(tree, yes, letters)},{self._branch(tree, no, letters)})"

    def _test(self, question: Question, nesting: int) -> str:
        cell = self._table.feature_column(question.column) + _LINE
        if self._asks_for_blank(question):
            return f"ISBLANK({cell})"
        if question.test == "equals":
            return f"EXACT({cell},{self._category_cell(question)})"  # = would ignore case
        threshold = self._threshold(question)
        at_most = f"{cell}<={threshold:.16G}"
        if question.blank_is_yes == (threshold >= 0):  # a blank counts as 0, which goes the right way
            return at_most
        is_too_deep = nesting + 2 > _DEEPEST_NESTING  # then arithmetic stands in for OR and AND
        if question.blank_is_yes:
            return f"ISBLANK({cell})+({at_most})" if is_too_deep else f"OR(ISBLANK({cell}),{at_most})"
        return f"ISNUMBER({cell})*({at_most})" if is_too_deep else f"AND(ISNUMBER({cell}),{at_most})"

    def _asks_for_blank(self, question: Question) -> bool:
        return question.test == "is_blank" or (question.test == "equals" and self._category(question) is None)

    def _category(self, question: Question) -> str | None:
        category: str | None = self._plan.data.features[question.column].categories[int(question.value)]
        return category

    def _threshold(self, question: Question) -> float:
        return float(as_stored(self._plan.data.features[question.column], np.array(question.value)))

    def _too_close(self, question: Question) -> Mask:
        cells = as_stored(self._plan.data.features[question.column], self._plan.values[question.column])
        if question.test != "at_most":
            return np.zeros(len(cells), dtype=np.bool_)
        threshold = self._threshold(question)
        is_plainly_equal = (cells == threshold) & (float(f"{threshold:.15g}") == threshold)
        return np.asarray(np.isclose(cells, threshold, rtol=_SAME_TO_15_DIGITS, atol=0) & ~is_plainly_equal)

    @cached_property
    def _categories_sheet(self) -> SheetWriter:
        sheet = self._book.sheet(self._t("workbook.sheet.categories"))
        sheet.page.set_column(0, 1, 32)
        sheet.text(0, 0, self._t("workbook.column.column"), "header")
        sheet.text(0, 1, self._t("workbook.column.category"), "header")
        return sheet

    def _category_cell(self, question: Question) -> str:
        sheet = self._categories_sheet
        if question not in self._category_rows:
            row = self._category_rows[question] = len(self._category_rows) + 1
            sheet.text(row, 0, str(self._plan.data.features[question.column].name))
            sheet.text(row, 1, str(self._category(question)))
        return sheet.prefix + anchored(self._category_rows[question], 1)

    def _answer(self, question: Question, is_yes: bool) -> str:
        feature, side = self._plan.data.features[question.column], "yes" if is_yes else "no"
        column = excerpt(str(feature.name))
        if self._asks_for_blank(question):
            return self._t(f"workbook.rule.is_blank.{side}", column=column)
        if question.test == "equals":
            category = excerpt(str(self._category(question)))
            return self._t(f"workbook.rule.equals.{side}", column=column, value=category)
        value = time_text(question.value) if feature.kind == "time" else as_text(question.value)
        if feature.kind == "date":
            date = np.datetime64(int(question.value // 1), "s")
            value = str(date).replace("T", " ").removesuffix(" 00:00:00")
        answer = self._t(f"workbook.rule.at_most.{side}", column=column, value=value)
        takes_blanks = question.blank_is_yes == is_yes and np.isnan(self._plan.values[question.column]).any()
        return self._t("workbook.rule.or_blank", answer=answer) if takes_blanks else answer
