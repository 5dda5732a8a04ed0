"""The project file, which saves even when the table cannot be trained on."""

from gbdt_app.exports.request import ExportRequest
from gbdt_app.project import storage


def check(request: ExportRequest) -> None:
    """Does nothing, since a fault in a project file only shows when the file is written."""


def write(request: ExportRequest) -> bytes:
    return storage.to_file(request.project)
