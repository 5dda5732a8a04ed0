"""A site's parts come from npm and pip the first time, so the tests that need them are slow."""

import shutil

import pytest

from gbdt_app.exports import EXPORTS

NEEDS_NPM = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm: install Node.js")
NEEDS_PARTS = [pytest.mark.slow, NEEDS_NPM]
EXPORT_NAMES = [pytest.param(name, marks=NEEDS_PARTS if name == "site" else ()) for name in EXPORTS]
