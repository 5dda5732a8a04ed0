"""What the Share page and `gbdt-lab export` can make of a project.

Each export has a module of its name, with `write(job)` and `check(job)`, which makes the same refusals at
little of the cost. It is imported when needed, since Plotly and the like are slow to load.
"""

from importlib import import_module
from typing import NamedTuple

from gbdt_app.exports.request import ExportRequest

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Export(NamedTuple):
    format: str  # on the command line
    file_name: str
    media_type: str
    options: tuple[str, ...] = ()  # those of a Job that are its own
    is_slow: bool = False  # even for a small table


EXPORTS = {
    "slides": Export("slides", "gbdt-slides.html", "text/html", ("hide_results",), True),
    "pptx": Export("pptx", "gbdt-slides.pptx", _PPTX, ("extras",), True),
    "solution": Export("handout", "gbdt-handout.html", "text/html", ("extras",), True),
    "worksheet": Export("handout", "gbdt-worksheet.html", "text/html", ("seed",)),
    "class_set": Export(
        "class-set", "gbdt-class-set.zip", "application/zip", ("students", "names", "seed"), True
    ),
    "workbook": Export("xlsx", "gbdt-workbook.xlsx", _XLSX, (), True),
    "script": Export("python", "gbdt_check.py", "text/x-python"),
    "lab": Export("notebook", "gbdt-lab.ipynb", "application/x-ipynb+json", ("solutions",)),
    "project": Export("project", "gbdt-project.json", "application/json"),
}


def check_export(name: str, request: ExportRequest) -> None:
    import_module(f"{__name__}.{name}").check(request)


def export(name: str, request: ExportRequest) -> bytes:
    content: bytes = import_module(f"{__name__}.{name}").write(request)
    return content
