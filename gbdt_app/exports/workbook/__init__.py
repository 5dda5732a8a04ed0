"""The model as an xlsx workbook of live formulas.

`plan` decides what goes in; `start`, `table` and `round` each lay out one kind of sheet. `formulas` prints
the lesson's expressions, and `routing` a tree's questions.
"""

import io

import xlsxwriter

from gbdt_app.exports.job import Job
from gbdt_app.exports.workbook.cells import Book
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.exports.workbook.round import RoundBlock, ScoreCell
from gbdt_app.exports.workbook.routing import Router
from gbdt_app.exports.workbook.start import StartSheet
from gbdt_app.exports.workbook.table import TableSheet


def check(job: Job) -> None:
    Plan(job.project, job.lesson, job.rounds)


def write(job: Job) -> bytes:
    """Each of the job's rounds gets a sheet."""
    plan, trace, t = Plan(job.project, job.lesson, job.rounds), job.lesson.trace, job.t
    output = io.BytesIO()
    file = xlsxwriter.Workbook(output, {"in_memory": True})
    book = Book(file, trace.settings.decimals, float(abs(trace.data.observed).max()))

    start = StartSheet(book.sheet(t("workbook.sheet.start")), plan, t)
    table = TableSheet(book.sheet(t("workbook.sheet.table")), plan, t)
    own_sheets = {number: book.sheet(t("workbook.sheet.round", number=number)) for number in plan.picked}
    shared_sheet = book.sheet(t("workbook.sheet.other_rounds")) if plan.carried_live else None
    router = Router(book, table, plan, t)

    table.write(start.class_cell)
    start.write(table)
    scores_after: dict[int, ScoreCell] = {0: start.score_cell}
    next_free_row = 0
    for number in plan.written:
        if shared_sheet and number not in own_sheets:
            block = RoundBlock(shared_sheet, next_free_row, number, table, router)
            next_free_row = block.bottom + 2
        else:
            block = RoundBlock(own_sheets[number], 0, number, table, router)
        block.write(scores_after.get(number - 1))
        scores_after[number] = block.score_cell
    start.write_notes(has_fixed_leaves=router.has_fixed_leaves)
    file.close()
    return output.getvalue()
