"""The sheet that holds the table and the new row."""

from collections.abc import Callable

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from gbdt_app.exports.workbook.cells import SheetWriter, address, column_range
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.locales import Translator
from gbdt_app.render.plain import text_width
from gbdt_engine._inspect import Feature, Floats, label_text

_DAY_SECONDS = 24 * 60 * 60
_SERIAL_OF_1970 = 25_569
# Spreadsheets disagree about days before 1 March 1900, and Excel cannot show them.
FIRST_SHOWN_SERIAL = 61
_NARROWEST, _WIDEST = 11, 40


def as_stored(feature: Feature, numbers: Floats) -> Floats:
    """Converts dates and times from seconds to days, which is how a spreadsheet stores them."""
    if feature.kind == "time":
        return numbers / _DAY_SECONDS
    return numbers / _DAY_SECONDS + _SERIAL_OF_1970 if feature.kind == "date" else numbers


class TableSheet:
    """The sheet of data: row number, features, target, each output's y, and a flag for training rows."""

    def __init__(
        self, sheet: SheetWriter, plan: Plan, t: Translator, class_cell: Callable[[int], str]
    ) -> None:
        self.sheet, self.plan, self.t, self.class_cell = sheet, plan, t, class_cell
        self._rows = range(1, plan.row_count + 1)
        self._target_column = len(plan.data.features) + 1
        self._observed_column = self._target_column + bool(plan.data.classes)
        self._training_column = self._observed_column + plan.output_count

    def feature_column(self, feature: int) -> str:
        """Returns a reference to a feature's column, to which the caller adds a row number."""
        return f"{self.sheet.prefix}{xl_col_to_name(feature + 1)}"

    def observed_cell(self, row: int, output: int) -> str:
        return self.sheet.prefix + address(row + 1, self._observed_column + output)

    def observed_range(self, output: int) -> str:
        return self.sheet.prefix + column_range(self._rows, self._observed_column + output)

    def training_range(self) -> str:
        return self.sheet.prefix + column_range(self._rows, self._training_column)

    def training_test(self) -> str:
        """Returns the condition that picks the training rows, or "" if no row is held out."""
        return f"{self.training_range()}=1" if self.plan.has_held_out else ""

    def training_share(self, row: int) -> str:
        """Returns a formula that gives 1/n for a training row, and 0 for one that is held out."""
        if not self.plan.has_held_out:
            return f"1/COUNT({self.observed_range(0)})"
        return f"{self.sheet.prefix}{address(row + 1, self._training_column)}/SUM({self.training_range()})"

    def target_cell(self, row: int) -> str:
        return self.sheet.prefix + address(row + 1, self._target_column)

    def write(self) -> None:
        self.sheet.page.freeze_panes(1, 1)
        self.sheet.page.repeat_rows(0)
        self._header(0, self.t("workbook.column.row"))
        write_row_numbers(self.sheet, 1, self.plan, self.t)
        for at, feature in enumerate(self.plan.data.features):
            write = self._write_categories if feature.kind == "category" else self._write_numbers
            write(at + 1, feature, self.plan.values[at])
        self._write_target()
        if self.plan.has_held_out:
            self._header(self._training_column, self.t("workbook.column.training"))
            for row, is_held_out in enumerate(self.plan.trace.held_out.tolist(), 1):
                self.sheet.number(row, self._training_column, int(not is_held_out), "cell fixed")

    def _header(self, column: int, name: str, widest_cell: int = 0) -> None:
        self.sheet.text(0, column, name, "header text")
        width = min(max(text_width(name) + 3, widest_cell + 3, _NARROWEST), _WIDEST)
        self.sheet.page.set_column(column, column, width)

    def _write_categories(self, column: int, feature: Feature, codes: Floats) -> None:
        self._header(column, str(feature.name), max(text_width(text or "") for text in feature.categories))
        texts = [feature.categories[int(code)] for code in codes[:-1]]
        for row, text in enumerate([*texts, self.plan.new_cells[str(feature.name)]], 1):
            if text is None or not str(text).strip():
                self.sheet.blank(row, column, self._style(row, "cell text"))
            else:
                self.sheet.text(row, column, str(text), self._style(row, "cell text"))

    def _write_numbers(self, column: int, feature: Feature, cells: Floats) -> None:
        stored = as_stored(feature, cells)
        has_times = feature.kind == "date" and bool((stored % 1 > 0).any())
        self._header(column, str(feature.name), 19 if has_times else 10)
        for row, number in enumerate(stored.tolist(), 1):
            is_date = feature.kind == "date" and not number < FIRST_SHOWN_SERIAL
            style = self._style(row, ("cell datetime" if has_times else "cell date") if is_date else "cell")
            if feature.kind == "time" and not number < 0:  # Excel cannot show a negative time
                style = self._style(row, "cell time")
            if np.isnan(number):
                self.sheet.blank(row, column, style)
            else:
                self.sheet.number(row, column, number, style)

    def _style(self, row: int, style: str) -> str:
        return style if row in self._rows else f"{style} input"

    def _write_target(self) -> None:
        data, column = self.plan.data, self._target_column
        labels = [label_text(label) for label in data.classes]
        self._header(column, str(data.target), max(map(text_width, labels), default=0))
        if not labels:
            for row, number in enumerate(data.observed[:, 0].tolist(), 1):
                self.sheet.number(row, column, number)
            return
        for row, code in enumerate(data.class_of_row.tolist(), 1):
            self.sheet.text(row, column, labels[code])
        for output, code in enumerate(data.task.output_classes):
            self._header(self._observed_column + output, self.t("workbook.column.y_of", label=labels[code]))
            for row, observed in enumerate(data.observed[:, output].tolist(), 1):
                formula = f"IF(EXACT({address(row, column)},{self.class_cell(code)}),1,0)"
                self.sheet.formula(row, self._observed_column + output, formula, observed, "cell")


def write_row_numbers(sheet: SheetWriter, top: int, plan: Plan, t: Translator) -> None:
    for row, number in enumerate(plan.data.row_numbers.tolist(), top):
        sheet.number(row, 0, number)
    sheet.text(top + plan.row_count, 0, t("workbook.new_row"), "cell result")
