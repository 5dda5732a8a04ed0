"""On a slow link, a message can cross the answer, and repeat the values of controls that have gone."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.browser.wire import Wire


def on_the_data_page(url, act):
    async def visit():
        visitor = await Wire(urlsplit(url).port, page="data").arrive()
        await act(visitor)
        await visitor.leave()
        assert visitor.errors == 0
        return visitor

    with ThreadPoolExecutor() as beside_playwright:
        return beside_playwright.submit(asyncio.run, visit()).result()


def test_an_upload_is_opened_once(url):
    async def act(visitor):
        await visitor.run(await visitor.upload("upload", "mine.csv", b"x,y\n1,0\n2,1\n"))

    tables = on_the_data_page(url, act).find("example")[0].options
    assert sum("mine" in name for name in tables) == 1


def test_one_tables_positive_class_does_not_reach_the_next(url):
    async def act(visitor):
        states = [
            WidgetState(id=visitor.find(key)[0].id, string_value=value)
            for key, value in (("positive", "Yes"), ("example", "Weight (regression)"))
        ]
        for _ in range(2):
            await visitor.run(*states)

    address = json.loads(on_the_data_page(url, act).find("page-script")[0].json)
    assert address["query"].get("example") == "weight"


def test_a_click_that_crosses_a_change_of_table_does_not_undo_it(url):
    """The Playground opens a pattern, while the click still carries the values of the example before it."""

    async def act(visitor):
        [picker, jumps] = (visitor.find(key)[0] for key in ("example", "jumps-shown"))
        old = [WidgetState(id=picker.id, string_value="Who likes sci-fi?"), WidgetState(id=jumps.id)]
        old[1].double_array_value.data[:] = jumps.default
        await visitor.go("playground")
        await visitor.run(*old)

    address = json.loads(on_the_data_page(url, act).find("page-script")[0].json)
    assert "p" in address["query"]
