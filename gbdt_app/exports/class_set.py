"""A zip with a sheet and a key for each student, all the sheets to print, and the answers to mark by."""

import csv
import io
import re
import zipfile
from itertools import islice
from urllib.parse import urlencode

from gbdt_app import progress
from gbdt_app.exports.documents import handout
from gbdt_app.exports.request import ExportRequest
from gbdt_app.exports.table_csv import to_csv
from gbdt_app.lesson.practice.choosing import class_sheets
from gbdt_app.lesson.practice.sheet import ProblemSheet
from gbdt_app.project import storage
from gbdt_app.tables.cells import excerpt
from gbdt_engine import InputError

MAX_STUDENTS = 500
USUAL_STUDENTS = 30
_LONGEST_LINE = 1000
_ADDRESS = re.compile(r"https?://[^\s?#/]+[^\s?#]*", re.IGNORECASE)


def names_in(text: str) -> list[str]:
    """Reads one name from each line. A spreadsheet may have quoted the names, or added empty cells."""
    lines = (next(csv.reader([line[:_LONGEST_LINE]]), []) for line in text.splitlines())
    named = (", ".join(" ".join(cell.split()) for cell in cells if cell.strip()) for cells in lines)
    return [name for name in named if name]


def roster(request: ExportRequest) -> list[str]:
    """Returns a name for each sheet. Sheets past the end of the list of names get an empty one."""
    names = names_in(request.names)
    count = (len(names) or USUAL_STUDENTS) if request.students is None else request.students
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError("bad_student_count", count=count, limit=MAX_STUDENTS)
    if len(names) > count:
        raise InputError("more_names_than_students", names=len(names), count=count)
    return [*map(excerpt, names), *[""] * (count - len(names))]


def check(request: ExportRequest) -> None:
    roster(request)
    if request.address and not _ADDRESS.fullmatch(request.address):
        raise InputError("bad_address", value=request.address)


def write(request: ExportRequest) -> bytes:
    check(request)
    lesson, t, names = request.lesson, request.t, roster(request)
    packed, pages, marks = io.BytesIO(), [], []
    made = islice(class_sheets(request.project, lesson.trace, t, request.seed), len(names))
    with zipfile.ZipFile(packed, "w") as archive:
        for number, (name, sheet) in enumerate(zip(names, made, strict=True), 1):
            label = f"{number:0{len(str(len(names)))}}"
            file = "-".join([label, *re.findall(r"\w+", name)]) + ".html"
            pages.append(page := {"number": number, "name": name, "sheet": sheet})
            _add(archive, f"sheets/{file}", handout(lesson, "sheets.html", pages=[page]))
            _add(archive, f"keys/{file}", handout(lesson, "key.html", link=_link(request, sheet), **page))
            answers = {f"{at}. {t(f'practice.kind.{p.kind}')}": p for at, p in enumerate(sheet.problems, 1)}
            marks.append(
                {t("sheet.number"): number, t("worksheet.name"): name}
                | {title: each.answer_text.replace("−", "-") for title, each in answers.items()}
            )
            progress.report(number / len(names))
        _add(archive, "all-sheets.html", handout(lesson, "sheets.html", pages=pages))
        _add(archive, "marks.csv", to_csv({title: [row[title] for row in marks] for title in marks[0]}))
    return packed.getvalue()


def _link(request: ExportRequest, sheet: ProblemSheet) -> str:
    query = storage.to_query(sheet.project) if request.address else None
    if not query:
        return ""
    return f"{request.address.rstrip('/')}/?{urlencode(query | {'lang': request.t.language})}"


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """Adds a file with a fixed date, so that one seed always gives the same archive."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
