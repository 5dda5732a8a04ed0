"""The model as an xlsx workbook of live formulas.

`plan` decides what goes in. `start` and `table` each lay out a sheet, and a method's `workbook.py` a round.
`formulas` prints the lesson's expressions, and `routing` a tree's questions.
"""

import io

import xlsxwriter

from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.workbook.block import Carried, RoundBlock
from gbdt_app.exports.workbook.cells import Book
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.routing import LeafFormulas
from gbdt_app.exports.workbook.start import StartSheet
from gbdt_app.exports.workbook.table import TableSheet
from gbdt_app.lesson.chapters import method_class_in
from gbdt_app.progress import counted, stretch

_FILLING = 0.5  # the share of the time that filling the sheets takes. Saving takes the rest


def check(request: ExportRequest) -> None:
    _plan(request)


def _block_class(request: ExportRequest) -> type[RoundBlock]:
    return method_class_in("workbook", request.lesson.settings.method, RoundBlock)


def _plan(request: ExportRequest) -> Plan:
    _block_class(request)  # refuses a method that has no workbook
    return Plan(request.project, request.lesson, None if request.is_brief else request.rounds)


def write(request: ExportRequest) -> bytes:
    """Gives each requested round a sheet. Skipped rounds that later ones depend on may share another."""
    plan, trace, t = _plan(request), request.lesson.trace, request.lesson.t
    output = io.BytesIO()
    file = xlsxwriter.Workbook(output, {"in_memory": True})
    book = Book(file, trace.settings.decimals, float(abs(trace.data.observed).max()))

    start = StartSheet(book.sheet(t("workbook.sheet.start")), plan, t)
    table = TableSheet(book.sheet(t("workbook.sheet.table")), plan, t, start.class_cell)
    own_sheets = {number: book.sheet(t("workbook.sheet.round", number=number)) for number in plan.picked}
    shared_sheet = book.sheet(t("workbook.sheet.other_rounds")) if plan.carried_live else None
    router = LeafFormulas(book, table, plan, t)

    with stretch(0, table_share := _FILLING / (1 + 2 * len(plan.written))):
        table.write()
        start.write(table)
    carried: dict[int, Carried] = {0: start.carried}
    next_free_row, block_of = 0, _block_class(request)
    with stretch(table_share, _FILLING):
        for number in counted(plan.written):
            if shared_sheet and number not in own_sheets:
                block = block_of(shared_sheet, next_free_row, number, table, router)
                next_free_row = block.bottom + 2
            else:
                block = block_of(own_sheets[number], 0, number, table, router)
            block.write(carried.get(number - 1))
            carried[number] = block.carried
    start.write_notes(has_fixed_leaves=router.has_fixed_leaves)
    with stretch(_FILLING, 1):
        file.close()
    return output.getvalue()
