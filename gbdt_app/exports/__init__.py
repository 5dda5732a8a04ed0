"""What the Share page and `gbdt-lab export` can make of a project."""

from dataclasses import dataclass
from typing import NamedTuple

from gbdt_app.exports import documents
from gbdt_app.exports.script import check_table, python_script
from gbdt_app.exports.workbook import xlsx_file
from gbdt_app.exports.workbook.plan import Plan
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Outline
from gbdt_app.locales import Translator
from gbdt_app.project import Project, storage
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace


class Format(NamedTuple):
    file_name: str
    media_type: str


FORMATS = {
    "slides": Format("gbdt-slides.html", "text/html"),
    "handout": Format("gbdt-handout.html", "text/html"),
    "xlsx": Format("gbdt-workbook.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "python": Format("gbdt_check.py", "text/x-python"),
    "project": Format("gbdt-project.json", "application/json"),
}


@dataclass(frozen=True)
class ExportOptions:
    rounds: str = ""  # such as "1-3, 100"; empty for the first three and the last
    hide_results: bool = False
    worksheet: bool = False
    seed: int = 1


def pick_rounds(written: str, trace: Trace) -> list[int]:
    if not written.strip():
        return Outline(trace).default_rounds()
    rounds: set[int] = set()
    for span in written.translate(str.maketrans("–—－~～，、;", "-----,,,")).split(","):
        ends = [end.strip() for end in span.split("-")]
        numbers = [int(end) for end in ends if end.isdecimal() and len(end) < 7]
        if not len(numbers) == len(ends) <= 2 or not 1 <= numbers[0] <= numbers[-1] <= len(trace.rounds):
            raise InputError("bad_rounds", value=written, count=len(trace.rounds))
        rounds.update(range(numbers[0], numbers[-1] + 1))
    return sorted(rounds)


def check_export(name: str, project: Project, trace: Trace, options: ExportOptions) -> None:
    """The refusals of `export`, at little of its cost."""
    if name == "python":
        check_table(trace)
        return
    rounds = pick_rounds(options.rounds, trace)
    if name == "xlsx":
        Plan(project, trace, rounds)
    elif not options.worksheet:
        documents.exported_places(Outline(trace), rounds)


def export(name: str, project: Project, trace: Trace | None, t: Translator, options: ExportOptions) -> bytes:
    """`trace` is the project's model, if that is at hand. A project saves even when it cannot be trained."""
    if name == "project":
        return storage.to_file(project)
    trace = trace or project.train()
    if name == "python":
        return python_script(project, trace, t).encode()
    lesson, rounds = Lesson(trace, t), pick_rounds(options.rounds, trace)
    if name == "xlsx":
        return xlsx_file(project, trace, t, rounds)
    if name == "slides":
        return documents.slides(lesson, rounds, options.hide_results).encode()
    if options.worksheet:
        return documents.worksheet(lesson, rounds, options.seed).encode()
    return documents.worked_solution(lesson, rounds).encode()
