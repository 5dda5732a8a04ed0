"""The first sheet: the settings that can be changed, the start score, and what the reader should know."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from gbdt_app.exports.workbook.cells import Sheet, address, anchored, column_range
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.table import FIRST_SHOWN_SERIAL, TableSheet, as_stored
from gbdt_app.locales import Translator
from gbdt_engine._inspect import label_text

_WIDTHS = (30, 15, 15, 40)
_FIRST_SETTING = 4
_CERTAIN = 1 - 1e-14  # spreadsheets round 1 − p to 0 from about here


class StartSheet:
    def __init__(self, sheet: Sheet, plan: Plan, t: Translator) -> None:
        self.sheet, self.plan, self.t = sheet, plan, t
        self.data, self.settings = plan.data, plan.trace.settings
        self.inputs = {"learning_rate": self.settings.learning_rate}
        if self.settings.method == "xgboost":
            self.inputs["reg_lambda"] = self.settings.reg_lambda
        if self.settings.max_delta_step is not None:
            self.inputs["max_delta_step"] = self.settings.max_delta_step
        if self.settings.base_prediction is not None and self.data.task.name != "multiclass":
            self.inputs["base_prediction"] = self.settings.base_prediction
        first = _FIRST_SETTING + len(self.inputs) + 3
        self.lines = range(first, first + max(len(self.data.classes), 1))  # a line for each class

    def class_cell(self, code: int) -> str:
        return self.sheet.prefix + anchored(self.lines[code], 0)

    def score_cell(self, _row: int, output: int) -> str:
        return self.sheet.prefix + anchored(self._line_of(output), 2)

    def _line_of(self, output: int) -> int:
        return self.lines[output + (self.data.task.name == "binary")]

    def write(self, table: TableSheet) -> None:
        for column, width in enumerate(_WIDTHS):
            self.sheet.page.set_column(column, column, width)
        self.sheet.text(0, 0, self.t("workbook.title"), "title")
        self._paragraph(1, self.t("workbook.subtitle", target=self.data.target))
        self._write_inputs()
        self.sheet.text(self.lines.start - 2, 0, self.t("workbook.heading.start"), "heading")
        for column, name in enumerate(("class" if self.data.classes else "column", "training_rows", "start")):
            self.sheet.text(self.lines.start - 1, column, self.t(f"workbook.column.{name}"), "header")
        self._write_counts(table)
        for output, score in enumerate(self.plan.trace.start.tolist()):
            formula = self._start_formula(table, output)
            self.sheet.formula(self._line_of(output), 2, formula, score, "cell figure result")

    def _write_inputs(self) -> None:
        self.sheet.text(_FIRST_SETTING - 1, 0, self.t("workbook.heading.settings"), "heading")
        for line, (name, value) in enumerate(self.inputs.items(), _FIRST_SETTING):
            self.sheet.text(line, 0, self.t(f"workbook.setting.{name}"), "label")
            self.sheet.number(line, 1, value, "cell input")
            self.sheet.book.file.define_name(name, f"={self.sheet.prefix}{anchored(line, 1)}")
        self.sheet.page.set_selection(_FIRST_SETTING, 1, _FIRST_SETTING, 1)

    def _write_counts(self, table: TableSheet) -> None:
        training = ~self.plan.trace.held_out
        only_training = "" if training.all() else f",{table.training_range()},1"
        if self.data.task.name == "regression":
            count = (
                f"COUNT({table.observed_range(0)})" if training.all() else f"SUM({table.training_range()})"
            )
            self.sheet.text(self.lines.start, 0, str(self.data.target))
            self.sheet.formula(self.lines.start, 1, count, int(training.sum()), "cell")
        for code, label in enumerate(self.data.classes):
            output, observed = (0, code) if self.data.task.name == "binary" else (code, 1)
            count = f"COUNTIFS({table.observed_range(output)},{observed}{only_training})"
            self.sheet.text(self.lines[code], 0, label_text(label))
            self.sheet.formula(
                self.lines[code], 1, count, (self.data.class_of_row[training] == code).sum(), "cell"
            )

    def _start_formula(self, table: TableSheet, output: int) -> str:
        formulas, count = self.plan.formulas, address(self._line_of(output), 1)
        if self.settings.base_prediction is not None:
            return formulas.chosen_start()
        if self.data.task.name == "binary":
            return formulas.rounded(f"LN({count}/{address(self.lines.start, 1)})")
        if self.data.task.name == "multiclass":
            return formulas.rounded(f"LN({count}/SUM({column_range(self.lines, 1)}))")
        if self.plan.trace.held_out.any():
            return formulas.rounded_sum(f"AVERAGEIFS({table.observed_range(0)},{table.training_range()},1)")
        return formulas.rounded_sum(f"AVERAGE({table.observed_range(0)})")

    def write_notes(self, *, has_fixed_leaves: bool) -> None:
        self.sheet.text(self.lines.stop + 1, 0, self.t("workbook.heading.notes"), "heading")
        notes = [*self._method_notes(), *self._omission_notes(), *self._spreadsheet_notes(has_fixed_leaves)]
        for line, note in enumerate(notes, self.lines.stop + 2):
            self._paragraph(line, note)

    def _paragraph(self, line: int, text: str) -> None:
        self.sheet.across(line, range(len(_WIDTHS)), text, "note")
        self.sheet.make_room(line, text, sum(_WIDTHS), padding=6)

    def _note(self, name: str, **arguments: object) -> str:
        return self.t(f"workbook.note.{name}", **arguments)

    def _method_notes(self) -> Iterator[str]:
        yield self._note("live")
        yield self._note("fixed_shapes")
        task = self.data.task.name
        start = (
            task if self.settings.base_prediction is None else "equal" if task == "multiclass" else "chosen"
        )
        yield self._note(f"start.{start}")
        yield self._note(f"{self.settings.method}.{task}")
        if self.settings.decimals is not None:
            yield self._note("by_hand", count=self.settings.decimals)
        if self.plan.trace.held_out.any() or self.settings.subsample < 1:
            yield self._note("unused_rows")
        trees = [tree for number in self.plan.written for tree in self.plan.trace.rounds[number - 1]]
        if any(split.forced for tree in trees for split in tree.splits):
            yield self._note("forced")

    def _omission_notes(self) -> Iterator[str]:
        if self.plan.skipped:
            name = "skipped_live" if self.plan.carried_live else "skipped_pasted"
            yield self._note(
                name, rounds=_spans(self.plan.skipped), sheet=self.t("workbook.sheet.other_rounds")
            )
        if self.plan.unreached:
            yield self._note("unreached", rounds=_spans(self.plan.unreached))
        if blank := self.data.table_rows - self.plan.row_count:
            yield self._note("blank_targets", count=blank)

    def _spreadsheet_notes(self, has_fixed_leaves: bool) -> Iterator[str]:
        if has_fixed_leaves:
            yield self._note("fixed_leaves")
        columns = zip(self.data.features, self.plan.values, strict=True)
        if any(f.kind == "date" and (as_stored(f, cells) < FIRST_SHOWN_SERIAL).any() for f, cells in columns):
            yield self._note("early_dates")
        if self.data.task.name != "regression" and self.settings.decimals is None:
            surest = np.max([self.plan.trace.predictions(number - 1).max() for number in self.plan.written])
            if surest > _CERTAIN:
                yield self._note("certain")


def _spans(numbers: Sequence[int]) -> list[str]:
    """4, 5, 6, 9 → 4–6, 9"""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return [f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs]
