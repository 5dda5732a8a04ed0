import os

import pytest


def pytest_collection_modifyitems(items):
    for item in items:
        needs_a_program = {"browser", "recalculated"} & set(item.fixturenames)  # Chromium, LibreOffice
        if needs_a_program or getattr(item.obj, "is_hypothesis_test", False):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that the tests use, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("GBDT_LAB_NO_SKIPS"):
        report.outcome = "failed"
    return report
