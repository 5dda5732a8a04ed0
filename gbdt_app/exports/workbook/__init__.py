"""The model as an xlsx workbook of live formulas.

`plan` decides what goes in; `start` and `table` each lay out a sheet, and a method's `block` a round.
`formulas` prints the lesson's expressions, and `routing` a tree's questions.
"""

import io

import xlsxwriter

from gbdt_app.exports.job import Job
from gbdt_app.exports.workbook.adaboost import AdaBoostBlock
from gbdt_app.exports.workbook.block import Carried, RoundBlock
from gbdt_app.exports.workbook.boosting import BoostingBlock
from gbdt_app.exports.workbook.cells import Book
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.routing import Router
from gbdt_app.exports.workbook.start import StartSheet
from gbdt_app.exports.workbook.table import TableSheet
from gbdt_app.progress import counted, stretch
from gbdt_engine import InputError

_FILLING = 0.5  # of the time; saving takes the rest
_BLOCKS: dict[str, type[RoundBlock]] = {
    "classic": BoostingBlock,
    "xgboost": BoostingBlock,
    "adaboost": AdaBoostBlock,
}


def check(job: Job) -> None:
    _plan(job)


def _plan(job: Job) -> Plan:
    if job.lesson.settings.method not in _BLOCKS:
        raise InputError("workbook_no_forest")
    return Plan(job.project, job.lesson, None if job.is_brief else job.rounds)


def write(job: Job) -> bytes:
    """Each of the job's rounds gets a sheet."""
    plan, trace, t = _plan(job), job.lesson.trace, job.lesson.t
    output = io.BytesIO()
    file = xlsxwriter.Workbook(output, {"in_memory": True})
    book = Book(file, trace.settings.decimals, float(abs(trace.data.observed).max()))

    start = StartSheet(book.sheet(t("workbook.sheet.start")), plan, t)
    table = TableSheet(book.sheet(t("workbook.sheet.table")), plan, t, start.class_cell)
    own_sheets = {number: book.sheet(t("workbook.sheet.round", number=number)) for number in plan.picked}
    shared_sheet = book.sheet(t("workbook.sheet.other_rounds")) if plan.carried_live else None
    router = Router(book, table, plan, t)

    with stretch(0, table_share := _FILLING / (1 + 2 * len(plan.written))):
        table.write()
        start.write(table)
    carried: dict[int, Carried] = {0: start.carried}
    next_free_row, block_of = 0, _BLOCKS[trace.settings.method]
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
