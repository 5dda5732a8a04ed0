"""Costly work: where it runs, how it ends, and that it is done once."""

import math
import os
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from gbdt_app import progress
from gbdt_app.exports import check_export, export
from gbdt_app.exports.request import ExportRequest
from gbdt_app.hosts.streamlit import waiting
from gbdt_app.hosts.streamlit.pages import predict
from gbdt_app.hosts.streamlit.server import background
from gbdt_app.hosts.streamlit.server.background import BackgroundJob, BackgroundJobs
from gbdt_app.hosts.streamlit.server.priority_lock import PriorityLock
from gbdt_app.lesson.views import prediction
from gbdt_app.locales import Translator
from gbdt_app.project import costs, editing, storage
from gbdt_app.project.examples import example
from gbdt_app.session.actions import edits
from gbdt_app.session.open_table import OpenTable, Upload
from gbdt_app.tables.files.options import GUESS
from gbdt_engine import InputError
from tests.app.test_pages import delivery, start, text_of, visiting
from tests.frames import frame_of
from tests.samples import ARTICLE
from tests.sessions import act, session_with
from tests.site_parts import EXPORT_NAMES

LARGEST = example("penguins").with_settings(n_estimators=1000, max_leaf_nodes=64)


def until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise TimeoutError


def finished(job):
    job.start()
    assert job.is_done(within=60)
    return job.result()


def settled(app):
    return until(lambda: not app.run().get("progress") and app)


def tell_and_linger(path):
    path.write_text(str(os.getpid()))
    progress.report(0.25)
    time.sleep(600)


@pytest.fixture
def all_is_slow(monkeypatch):
    monkeypatch.setattr(costs, "INSTANT", -1)
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)


def test_a_job_has_its_own_interpreter_and_gives_the_same_model():
    assert finished(BackgroundJob(os.getpid)) != os.getpid()
    assert (finished(BackgroundJob(ARTICLE.train)).scores[-1] == ARTICLE.train().scores[-1]).all()


def test_a_refusal_comes_back_whole():
    with pytest.raises(InputError) as refusal:
        finished(BackgroundJob(ARTICLE.with_settings(max_leaf_nodes=65).train))
    assert (refusal.value.code, refusal.value.details["count"]) == ("too_many_leaves", 65)


def test_jobs_wait_for_a_slot_and_cancelling_one_ends_its_process(tmp_path):
    paths = [tmp_path / str(place) for place in range(background.MOST_AT_ONCE)]
    busy, late = [BackgroundJob(partial(tell_and_linger, path)) for path in paths], BackgroundJob(os.getpid)
    for job in busy:
        job.start()
    until(lambda: all(job.share == 0.25 for job in busy))
    late.start()
    assert not late.is_done(within=0.3) and late.share is None
    for job in busy:
        job.cancel()
    assert late.is_done(within=60)
    assert until(lambda: not any(psutil.pid_exists(int(path.read_text())) for path in paths))
    assert not any(job.has_failed for job in busy)


def test_one_reader_cannot_take_every_slot():
    greedy = BackgroundJobs()
    for place in range(background.MOST_AT_ONCE):
        greedy.send(str(place), BackgroundJob(partial(time.sleep, 600)))
    try:
        assert finished(BackgroundJob(os.getpid))
    finally:
        greedy.stop()


def test_a_process_that_dies_is_a_failure_and_frees_its_slot():
    for _ in range(background.MOST_AT_ONCE + 1):
        (job := BackgroundJob(partial(os._exit, 1))).start()
        until(lambda job=job: job.is_cancelled)
        assert job.has_failed


@pytest.mark.parametrize("page", ["walkthrough", "convergence", "present"])
def test_a_costly_link_waits_for_a_click(page, monkeypatch):
    monkeypatch.setattr(BackgroundJob, "start", lambda *_: pytest.fail("it started unasked"))
    app = visiting(**storage.to_query(LARGEST)).switch_page(f"pages/{page}.py").run()
    assert Translator()("waiting.linked") in text_of(app)
    monkeypatch.setattr(costs, "INSTANT", math.inf)
    app.button("fewer-trees").click().run()
    assert not app.exception and app.session_state["connection"].session.project.settings.n_estimators < 1000


def test_a_fit_can_be_cancelled_and_is_not_started_again_unasked(all_is_slow):
    app = visiting(**storage.to_query(LARGEST))
    assert app.button("start-fit").click().run().get("progress")
    assert not app.button("cancel-fit").click().run().run().get("progress")
    assert Translator()("waiting.stopped") in text_of(app)
    act(app.session_state["connection"].session, "set_unchecked", n_estimators=2)
    assert delivery(settled(app))["parts"]["manifest"]


def test_work_for_a_page_stops_when_the_page_is_left(all_is_slow):
    session = session_with(OpenTable(LARGEST))
    app = start(session)
    job = app.session_state["connection"].jobs.sent["fit"]
    assert job.is_running
    app.switch_page("pages/data.py").run()
    assert not job.is_running


def test_whoever_shares_a_link_is_told_if_it_will_make_its_readers_wait():
    def is_told(project):
        app = start(session_with(OpenTable(project)), linked=project).switch_page("pages/share.py").run()
        return Translator()("share.slow") in text_of(app)

    assert is_told(LARGEST) and not is_told(example("penguins"))
    assert not is_told(ARTICLE.with_settings(max_leaf_nodes=65))


def test_no_file_is_made_before_its_click_and_then_only_that_one():
    app = start(session_with(choices={"view-share": "materials"})).switch_page("pages/share.py").run()
    assert not app.get("download_button") and not app.get("progress")
    settled(app.button("make-solution").click())
    assert [each.key for each in app.main.button] == ["make-slides", "make-pptx"]
    assert len(app.get("download_button")) == 1


def test_a_file_of_new_rows_goes_down_the_trees_once(monkeypatch):
    sent = []
    monkeypatch.setattr(predict, "scores_of", lambda *given: sent.append(1) or prediction.scores_of(*given))
    rows = Upload("new.csv", frame_of(ARTICLE.table).to_csv(index=False).encode(), GUESS, None)
    session = session_with(choices={"view-predict": "file"})
    session.new_rows = rows
    app = start(session).switch_page("pages/predict.py").run()
    before = app.dataframe[0].value.iloc[:, 0].tolist()
    session.choices["threshold"] = 0.85
    assert app.run().dataframe[0].value.iloc[:, 0].tolist() != before
    assert sent == [1]


def written(session, serial, row, text):
    return {
        "do": "write",
        "row": row,
        "column": 1,
        "block": [[text]],
        "serial": serial,
        "table": session.table.id,
    }


def test_edits_queue_behind_a_slow_one_and_outlast_a_slider(all_is_slow):
    session = session_with()
    app, typed = start(session), [written(session, 1, 6, "70"), written(session, 2, 6, "71")]
    edits.apply_edits(session, typed)
    assert session.applied_edit == 0
    act(session, "set_unchecked", n_estimators=1)
    until(lambda: edits.apply_edits(session, typed) or app.run().exception or session.applied_edit == 2)
    assert session.project == editing.write_cells(ARTICLE, 6, 1, [["71"]], session.t).with_settings(
        n_estimators=1
    )
    assert len(session.table.done) == 2


def test_a_cancelled_edit_is_answered_and_changes_nothing(all_is_slow, monkeypatch):
    session = session_with()
    app = start(session)
    monkeypatch.setattr(BackgroundJob, "_supervise", lambda *_: None)
    edits.apply_edits(session, [written(session, 1, 0, "70")])
    app.run().button("cancel-pending").click()
    assert not app.run().exception
    assert (session.applied_edit, session.project) == (1, ARTICLE)


@pytest.mark.parametrize("name", EXPORT_NAMES)
def test_an_export_that_has_been_checked_can_still_travel(name):
    check_export(name, job := ExportRequest(ARTICLE, Translator(), ARTICLE.train(), students=2))
    assert export(name, pickle.loads(pickle.dumps(job)))


def test_a_reader_goes_before_those_who_are_arriving_and_one_goes_at_a_time():
    lock, order = PriorityLock(600, 600), []

    def take(name):
        with lock.hold(is_urgent=name == "reader"):
            order.append(name)

    with ThreadPoolExecutor(3) as pool, lock.hold():
        for count, name in enumerate(("first", "second", "reader"), 1):
            pool.submit(take, name)
            until(lambda count=count: len(lock._queue) == count)
        assert order == []
    assert order == ["reader", "first", "second"]


def test_a_long_hold_of_the_lock_does_not_hold_up_a_reader():
    lock = PriorityLock(urgent_patience=0.01, patience=600)

    def read():
        with lock.hold(is_urgent=True):
            return "read"

    with ThreadPoolExecutor(1) as pool, lock.hold():
        assert pool.submit(read).result(timeout=60) == "read"


def test_a_file_that_is_left_half_made_says_so(monkeypatch):
    monkeypatch.setattr(BackgroundJob, "_supervise", lambda *_: None)
    session = session_with(choices={"view-share": "materials"})
    app = start(session).switch_page("pages/share.py").run().button("make-pptx").click().run()
    assert (said := Translator()("note.file_dropped")) not in text_of(app)
    session.choices["view-share"] = "link"
    assert said in text_of(app.run())


def test_too_much_work_offers_the_most_trees_that_fit(monkeypatch):
    monkeypatch.setenv("GBDT_LAB_MAX_WORK", "100000")
    app = start(session_with(OpenTable(ARTICLE.with_settings(n_estimators=1000))))
    assert delivery(app.button("fewer-trees").click().run())["parts"]["manifest"]


def test_the_playgrounds_picture_stays_while_the_next_is_fitted(monkeypatch):
    app = start(session := session_with()).switch_page("pages/playground.py").run()
    before = delivery(app)
    monkeypatch.setattr(BackgroundJob, "_supervise", lambda *_: None)
    act(session, "set_unchecked", n_estimators=1000, max_leaf_nodes=64)
    assert app.run().get("progress") and delivery(app) == before
