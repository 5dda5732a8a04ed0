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


def opening(visitor, example):
    """The browser's message after the reader has picked an example."""
    mail = visitor.find("storage-mail")[0]
    action = {"do": "use_control", "name": "example", "value": example}
    message = {"visit": json.loads(mail.json)["greeting"]["visit"], "have": [], "blobs": [], "canKeep": True}
    message["edits"] = [{"do": "act", "action": action, "table": "", "serial": 1}]
    return WidgetState(id=mail.id, json_value=json.dumps({"message": message}))


def test_an_upload_is_opened_once(url):
    async def act(visitor):
        await visitor.run(await visitor.upload("upload", "mine.csv", b"x,y\n1,0\n2,1\n"))

    picker = json.loads(on_the_data_page(url, act).find("settings")[0].json)["settings"]["controls"][0]
    assert sum("mine" in name for _, name in picker["options"]) == 1


def test_one_tables_positive_class_does_not_reach_the_next(url):
    async def act(visitor):
        states = [
            WidgetState(id=visitor.find("positive")[0].id, string_value="Yes"),
            opening(visitor, "weight"),
        ]
        for _ in range(2):
            await visitor.run(*states)

    address = json.loads(on_the_data_page(url, act).find("page-script")[0].json)
    assert address["query"].get("example") == "weight"


def test_a_click_that_crosses_a_change_of_table_does_not_bring_the_old_tables_choices(url):
    async def act(visitor):
        await visitor.go("predict")
        old = [WidgetState(id=visitor.find(key)[0].id) for key in ("threshold", "jumps-shown")]
        old[0].double_array_value.data[:] = [0.7]
        old[1].double_array_value.data[:] = visitor.find("jumps-shown")[0].default
        await visitor.run(*old)
        for _ in range(2):
            await visitor.run(*old, opening(visitor, "xor"))

    query = json.loads(on_the_data_page(url, act).find("page-script")[0].json)["query"]
    assert query["example"] == "xor" and "threshold" not in query
