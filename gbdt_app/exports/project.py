"""The project file, which saves even when the table cannot be trained on."""

from gbdt_app.exports.job import Job
from gbdt_app.project import storage


def check(job: Job) -> None:
    """Only writing it can tell."""


def write(job: Job) -> bytes:
    return storage.to_file(job.project)
