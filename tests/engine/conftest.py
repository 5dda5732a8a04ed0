import pytest


@pytest.fixture
def each_search():
    pass
