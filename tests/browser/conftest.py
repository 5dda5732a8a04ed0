from urllib.parse import urlsplit

import pytest

from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, delayed, server


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        if started is None:
            pytest.skip(HOW_TO_GET_CHROMIUM)
        yield started


@pytest.fixture(scope="session")
def url(browser):
    with server() as running:
        yield running.url


@pytest.fixture
def far_url(url):
    with delayed(urlsplit(url).port, 0.15) as address:
        yield address


@pytest.fixture(autouse=True)
def close_tabs(browser):
    yield
    for context in browser.contexts:
        context.close()


@pytest.fixture
def visit(browser, url):
    return lambda path="/", **options: App(browser, url + path, **options)
