"""The first sheet: the settings that can be changed, the start score, and what the reader should know."""

from collections.abc import Iterator

from gbdt_app.exports.workbook.cells import SheetWriter, address, anchored, column_range
from gbdt_app.exports.workbook.formulas import FormulaWriter
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.table import FIRST_SHOWN_SERIAL, TableSheet, as_stored
from gbdt_app.lesson.maths.expressions import Figure, inputs
from gbdt_app.lesson.maths.numbers import spans
from gbdt_app.locales import Translator
from gbdt_engine._inspect import applies, label_text

_WIDTHS = (30, 15, 15, 40)
_FIRST_SETTING = 4
_CERTAIN = 1 - 1e-14  # spreadsheets round 1 − p to 0 from about here


class StartSheet:
    def __init__(self, sheet: SheetWriter, plan: Plan, t: Translator) -> None:
        self.sheet, self.plan, self.t = sheet, plan, t
        self.data, self.settings = plan.data, plan.trace.settings
        figures = plan.lesson.figures
        used = (figures.row(0).score(1, 0), figures.row(0).leaf(1, 0).output, figures.start(0))
        found = (each for figure in used for each in inputs(figure.expression))
        self.inputs = {each.id.subject: each.value for each in found if each.id.kind == "setting"}
        if applies("alpha", self.settings):
            self.inputs["alpha"] = self.settings.alpha
        first = _FIRST_SETTING + len(self.inputs) + 3
        self.lines = range(first, first + max(len(self.data.classes), 1))  # a line for each class

    def class_cell(self, code: int) -> str:
        return self.sheet.prefix + anchored(self.lines[code], 0)

    def carried(self, _quantity: str, _row: int, output: int) -> str:
        return self.sheet.prefix + anchored(self._line_of(output), 2)

    def _line_of(self, output: int) -> int:
        # A class with no output of its own comes first, so the outputs count back from the last line.
        return self.lines[output - len(self.plan.trace.start)]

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
        self._write_start_scores(table)

    def _write_inputs(self) -> None:
        self.sheet.text(_FIRST_SETTING - 1, 0, self.t("workbook.heading.settings"), "heading")
        for line, (name, value) in enumerate(self.inputs.items(), _FIRST_SETTING):
            self.sheet.text(line, 0, self.t(f"workbook.setting.{name}"), "label")
            self.sheet.number(line, 1, value, "cell input")
            self.sheet.book.file.define_name(name, f"={self.sheet.prefix}{anchored(line, 1)}")
        self.sheet.page.set_selection(_FIRST_SETTING, 1, _FIRST_SETTING, 1)

    def _write_counts(self, table: TableSheet) -> None:
        count, outputs = self.plan.lesson.figures.training_count, self.data.task.output_classes
        if self.plan.has_held_out:
            total, only_training = f"SUM({table.training_range()})", f",{table.training_range()},1"
        else:
            total, only_training = f"COUNT({table.observed_range(0)})", ""
        if not self.data.classes:
            self.sheet.text(self.lines.start, 0, str(self.data.target))
            self.sheet.formula(self.lines.start, 1, total, count().value, "cell")
        for code, label in enumerate(self.data.classes):
            output, observed = (outputs.index(code), 1) if code in outputs else (0, 0)
            formula = f"COUNTIFS({table.observed_range(output)},{observed}{only_training})"
            self.sheet.text(self.lines[code], 0, label_text(label))
            self.sheet.formula(self.lines[code], 1, formula, count(code).value, "cell")

    def _write_start_scores(self, table: TableSheet) -> None:
        def cell_of(figure: Figure) -> str:
            if figure.id.kind == "class_count":
                return address(self.lines[figure.id.output], 1)
            if figure.id.kind == "observed":
                return table.observed_range(0)
            if figure.id.kind == "start_quantile":
                return write.over_rows(figure.expression, table.training_test())
            return {"training_count": f"SUM({column_range(self.lines, 1)})"}[figure.id.kind]

        observed, training = table.observed_range(0), table.training_range()
        mean = f"AVERAGEIFS({observed},{training},1)" if self.plan.has_held_out else f"AVERAGE({observed})"
        write = FormulaWriter(cell_of, self.plan.clean_digits, mean)
        for k, start in enumerate(map(self.plan.lesson.figures.start, range(self.plan.output_count))):
            needs_array = any(each.id.kind == "start_quantile" for each in inputs(start.expression))
            put = self.sheet.array_formula if needs_array else self.sheet.formula
            put(self._line_of(k), 2, write(start.expression), start.value, "cell figure result")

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
        start = "best" if self.settings.base_prediction is None else "chosen"
        yield self.plan.lesson.of_loss(f"workbook.{start}")
        yield self.plan.lesson.of_loss("workbook.round")
        if self.settings.decimals is not None:
            yield self._note("by_hand", count=self.settings.decimals)
        if self.plan.has_held_out or self.settings.subsample < 1:
            yield self._note("unused_rows")
        trees = [tree for number in self.plan.written for tree in self.plan.trace.rounds[number - 1]]
        if any(split.forced for tree in trees for split in tree.splits):
            yield self._note("forced")

    def _omission_notes(self) -> Iterator[str]:
        if self.plan.skipped:
            name = "skipped_live" if self.plan.carried_live else "skipped_pasted"
            sheet = self.t("workbook.sheet.other_rounds")
            yield self._note(name, rounds=spans(self.plan.skipped), sheet=sheet)
        if self.plan.unreached:
            yield self._note("unreached", rounds=spans(self.plan.unreached))
        if self.plan.could_hold_more:
            yield self._note("brief", count=self.plan.affordable_rounds)
        if blank := self.data.table_rows - self.plan.row_count:
            yield self._note("blank_targets", count=blank)

    def _spreadsheet_notes(self, has_fixed_leaves: bool) -> Iterator[str]:
        if has_fixed_leaves:
            yield self._note("fixed_leaves")
        columns = zip(self.data.features, self.plan.values, strict=True)
        if any(f.kind == "date" and (as_stored(f, cells) < FIRST_SHOWN_SERIAL).any() for f, cells in columns):
            yield self._note("early_dates")
        predicted = (self.plan.trace.predictions(number - 1) for number in self.plan.written)
        surest = max(self.plan.lesson.formulas.probabilities(each).max(initial=0) for each in predicted)
        if self.settings.decimals is None and surest > _CERTAIN:
            yield self._note("certain")
