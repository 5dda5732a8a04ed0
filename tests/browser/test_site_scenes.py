"""Pyodide must give this Python's scenes, although it has 32-bit indices, and its own numpy and Graphviz."""

import base64
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest

from gbdt_app.project import storage
from gbdt_app.project.examples import EXAMPLES, example
from gbdt_engine._inspect import METHODS
from tests.browser.site import SiteTab, static_host, write_site
from tests.samples import ARTICLE, PROJECTS
from tests.site_parts import NEEDS_PARTS
from tests.site_reader import Reader, native_tab
from tests.tables.test_workbooks import ROWS, workbook

pytestmark = NEEDS_PARTS
KEEP_WORKER = "Worker = class extends Worker { constructor(...all) { window.worker = super(...all); } }"
ANSWER = """([messages, files]) => new Promise((done, fail) => {
    worker.onmessage = ({data}) => data.failure ? fail(data.failure) : data.delivery && done(data.delivery);
    files = files.map(file => new Blob([Uint8Array.from(atob(file), sign => sign.charCodeAt(0))]));
    worker.postMessage({messages, files, permit: (window.permit ??= URL.createObjectURL(new Blob(['.'])))});
})"""
NUMBER = re.compile(r"(\d+\.\d{10,}(?:e[-−]?\d+)?)")  # a shorter one is rounded, and must be the same text


def assert_alike(theirs, ours, where):
    if isinstance(ours, dict):
        assert theirs.keys() == ours.keys(), where
        for key in ours:
            assert_alike(theirs[key], ours[key], f"{where}.{key}")
    elif isinstance(ours, list):
        assert len(theirs) == len(ours), where
        for at, pair in enumerate(zip(theirs, ours, strict=True)):
            assert_alike(*pair, f"{where}[{at}]")
    elif (
        ".edge[" in where
    ):  # this is no figure but a pixel, which two releases of Graphviz may round differently
        assert abs(theirs - ours) <= 1, where
    elif isinstance(ours, float):
        assert abs(theirs - ours) <= 1e-9 * max(1, abs(ours)), where
    elif isinstance(ours, str) and theirs != ours and NUMBER.search(ours):
        pieces = (NUMBER.split(text) for text in (theirs, ours))
        assert_alike(
            *(
                [float(each.replace("−", "-")) if at % 2 else each for at, each in enumerate(own)]
                for own in pieces
            ),
            where,
        )
    else:
        assert theirs == ours, where


def scenes(reader):
    """The first two and the last five scenes, with their tables, charts, views and some workings."""
    reader.finish()
    parts = reader.parts(["manifest"])
    order = [key for key, _ in parts["manifest"]["order"]]
    parts |= reader.parts([*order[:2], *order[-5:], "cells/0"])
    steps = [step for key in (order[0], "end") for step in parts[key]["steps"]]
    parts |= reader.parts([*{f"chart/{step['picture']['chart']}": 0 for step in steps}, "cuts/1/0//0"])
    parts |= reader.parts(
        [
            *{
                why["name"]: f"why/{step['place']}/{why['name']}/" for step in steps for why in step["whys"]
            }.values()
        ]
    )
    figures = dict.fromkeys(re.findall(r'data-figure=\\"([^"\\]+)', json.dumps(steps)))
    return parts | reader.parts([f"figure/{id}" for id in figures])


def playground(reader):
    reader.send({"kind": "page", "name": "playground"})
    reader.finish()
    scene = json.loads(zlib.decompress(base64.b64decode(reader.seen["slots"]["playground"]["scene"])))
    reader.send({"kind": "page", "name": "walkthrough"})
    return scene


@pytest.fixture
def compare(browser, tmp_path):
    write_site(ARTICLE, tmp_path)
    with static_host(tmp_path) as host:
        (context := browser.new_context()).add_init_script(KEEP_WORKER)
        page = SiteTab(browser, host.url, context=context).settle().page

    def in_browser(messages, files):
        return page.evaluate(ANSWER, [messages, [base64.b64encode(file).decode() for file in files]])

    readers = [Reader(in_browser), Reader(native_tab().answer_text)]

    def compared(name, content, methods=(None,), view=scenes):
        for reader in readers:
            reader.open_file(name, content)
            assert reader.seen["frame"]["settings"]["controls"][0]["options"][0][1] == name
        for method in methods:
            for reader in readers if method else ():
                reader.set("method", method)
            assert_alike(*map(view, readers), f"{name} {method}")
        for reader in readers:
            reader.send(
                {
                    "kind": "action",
                    "action": {"do": "remove_table", "id": reader.seen["frame"]["settings"]["table"]},
                }
            )

    return compared


def test_every_gallery_example_with_every_method(compare):
    for name in EXAMPLES:
        compare(f"{name}.json", storage.to_file(example(name)), (None, *METHODS))


def test_the_other_losses_the_playground_and_each_kind_of_file(compare):
    for name in PROJECTS.keys() - set(EXAMPLES):
        compare(f"{name}.json", storage.to_file(PROJECTS[name]))
    compare("noisy.json", storage.to_file(example("overfit")), view=playground)
    compare("book.xlsx", workbook({"Sheet": ROWS}))
    compare("big5.csv", "年齡;喜歡科幻片\n12,5;是\n87;是\n44;否\n19;否\n".encode("big5"))


def test_a_table_so_large_that_a_product_of_its_counts_passes_32_bits(compare):
    draw, count = np.random.default_rng(0), 50_000
    table = pd.DataFrame({"x": draw.normal(size=count).round(6), "group": draw.choice(list("abc"), count)})
    table["y"] = np.where(table["x"] + draw.normal(size=count) > 0, "yes", "no")
    compare("large.csv", table.to_csv(index=False).encode(), METHODS)
