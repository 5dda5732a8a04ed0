"""Costly work and heavy visitors on a real server."""

import asyncio
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.workloads import number_table
from gbdt_app.project import storage
from tests.app.test_waiting import LARGEST
from tests.browser.driver import NO_PROXY, server
from tests.browser.wire import Wire, job_processes

LINK = urlencode(storage.to_query(LARGEST))


def table_file(rows):
    return number_table(rows, 11).round(3).to_csv(index=False).encode()


def test_a_fit_is_started_cancelled_and_made_smaller_from_far_away(visit, far_url):
    app = visit(f"/?{LINK}", far_url)
    app.control("start-fit").locator("button:visible").dblclick()
    expect(app.main.get_by_role("progressbar")).to_have_attribute("aria-valuenow", re.compile("[1-9]"))
    app.control("n_estimators").get_by_role("slider").press("ArrowLeft")
    app.control("n_estimators").get_by_role("slider").press("End")
    app.click("cancel-fit")
    expect(app.control("n_estimators").get_by_role("slider")).to_have_attribute("aria-valuetext", "1000")
    expect(app.main).to_contain_text("Cancelled.")
    app.click("fewer-trees")
    app.stage.is_at("story-1-0-0")


def test_a_slow_file_is_saved_after_one_click_and_only_once(visit):
    app, saved = visit("/share?view=code"), []
    app.page.on("download", lambda file: saved.append(file))
    assert zipfile.is_zipfile(io.BytesIO(app.download("workbook")))
    app.segment("view-share", "Embed")
    app.segment("view-share", "Workbook and code")
    assert len(saved) == 1


def test_typing_goes_on_while_a_large_table_gains_a_row(visit):
    app = visit("/data")
    app.upload("large.csv", table_file(13_000))
    app.pick_cell(0, 0)
    app.press("ControlOrMeta+ArrowDown")
    app.keys("5\n6\t7\n")
    app.settle()
    lines = app.table()
    assert (len(lines), lines[-2][0], lines[-1][:3]) == (13_002, "5", ["6", "7", ""])


def uploaded_bytes(process):
    report = NO_PROXY.open(f"{process.url}/_stcore/metrics?families=cache_memory_bytes").read().decode()
    assert "st_session_state" in report
    return sum(map(int, re.findall(r'cache_type="UploadedFileManager".* (\d+)$', report, re.M)))


async def until(condition):
    async with asyncio.timeout(60):
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(0.1)


async def come_and_go(process):
    heavy = await Wire(process.port, page="data").arrive()
    await heavy.upload("upload", "large.csv", table_file(50_000))
    await heavy.wait()
    assert uploaded_bytes(process) == 0

    busy = await Wire(process.port, LINK).arrive()
    await busy.click("start-fit")
    await until(lambda: job_processes(process))
    [job], memory = job_processes(process), psutil.Process(process.pid).memory_info
    job.suspend()  # so that it cannot end by finishing
    before = memory().rss
    await asyncio.gather(heavy.leave(), busy.leave())
    await until(lambda: not job.is_running())
    await until(lambda: memory().rss < before - 30 * 2**20)


@pytest.mark.slow
def test_no_upload_is_kept_and_work_and_memory_go_when_the_tab_does():
    patience = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "7"}
    with server(environment=patience) as process, ThreadPoolExecutor() as beside_playwright:
        beside_playwright.submit(asyncio.run, come_and_go(process)).result()
