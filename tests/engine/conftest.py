import pytest

from tests.engine import support


@pytest.fixture(params=support.SEARCHES)
def each_search(request, monkeypatch):
    """Has `support.train` use each search in turn, whatever the table would have chosen."""
    monkeypatch.setattr(support, "usual_search", support.SEARCHES[request.param])
