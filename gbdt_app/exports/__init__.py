"""What the Share page and `gbdt-lab export` can make of a project.

Each export has a module of its name. Its `write(request)` returns the file, and its `check(request)` raises
the same input errors at little cost. A module is imported on first use, as Plotly and the like load slowly.
"""

from importlib import import_module
from typing import NamedTuple

from gbdt_app.exports.request import ExportRequest

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Export(NamedTuple):
    format: str  # the value of --format on the command line
    file_name: str
    media_type: str
    options: tuple[str, ...] = ()  # the fields of ExportRequest that the Share page offers for it
    is_slow: bool = False  # whether it takes a while even for a small table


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
    "site": Export("site", "gbdt-site.zip", "application/zip", (), True),
    "project": Export("project", "gbdt-project.json", "application/json"),
}


def check_export(name: str, request: ExportRequest) -> None:
    import_module(f"{__name__}.{name}").check(request)


def export(name: str, request: ExportRequest) -> bytes:
    content: bytes = import_module(f"{__name__}.{name}").write(request)
    return content
