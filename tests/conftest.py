import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that the tests use, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("GBDT_LAB_NO_SKIPS"):
        report.outcome = "failed"
    return report
