import pytest


@pytest.fixture(params=["sorted", "tallied"])
def each_search(request, monkeypatch):
    """Runs a test with each search, whatever the table would have chosen."""
    monkeypatch.setattr("gbdt_engine._splits.tallying_pays", lambda *_: request.param == "tallied")
