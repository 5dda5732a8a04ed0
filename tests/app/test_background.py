"""However a job's process ends, its slots and handles are released and the reader is told the truth."""

import multiprocessing
import os
import socket
import threading
import time
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection

import numpy as np
import psutil
import pytest

from gbdt_app.hosts.streamlit import waiting
from gbdt_app.hosts.streamlit.server.background import BackgroundJob
from gbdt_app.locales import Translator
from gbdt_app.project import costs
from tests.app.test_pages import start
from tests.app.test_waiting import finished, settled, until
from tests.sessions import session_with

LARGE = bytes(2**23)  # more than a pipe or a socket holds


class Unpickled:
    """Calls a function in the process that unpickles it."""

    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def fail(error):
    raise error


def half_picklable():
    return [LARGE, threading.Lock()]


def dying_half_sent():
    class Fatal:
        def __reduce__(self):
            os._exit(1)

    return [LARGE, Fatal()]


@pytest.fixture
def start_as_on_windows(monkeypatch):
    """There a parent keeps each socket or pipe that it gives a process open until the process collects it.

    These processes never do, because `first` runs as they start.
    """
    context, started = multiprocessing.get_context("forkserver"), []
    make = context.Process

    def arrange(first):
        def process(args, **options):
            for each in args:
                if isinstance(each, socket.socket | Connection):
                    kept.callback(os.close, os.dup(each.fileno()))
            started.append(make(args=(first, *args), **options))
            return started[-1]

        monkeypatch.setattr(context, "Process", process)
        return started

    with ExitStack() as kept:
        yield arrange


@pytest.fixture
def slot():
    """A slot for the test's job, which must release it and leave no file descriptor open."""
    finished(BackgroundJob(os.getpid))  # the first starts the fork server, whose pipes stay open
    before = psutil.Process().num_fds()
    yield (slot := threading.Semaphore())
    assert slot.acquire(timeout=60)
    assert until(lambda: psutil.Process().num_fds() <= before)


def test_a_stop_before_the_process_has_started_lets_the_next_errand_run(slot, start_as_on_windows):
    started = start_as_on_windows(Unpickled(time.sleep, 600))
    (job := BackgroundJob(os.getpid)).start(slot)
    pid = until(lambda: started and started[0].pid)
    started.clear()
    job.stop()
    assert slot.acquire(timeout=60)
    slot.release()
    assert until(lambda: not psutil.pid_exists(pid))
    assert not job.has_failed


def test_a_process_that_dies_as_it_starts_is_a_failure(slot, start_as_on_windows):
    started = start_as_on_windows(Unpickled(os._exit, 1))
    (job := BackgroundJob(os.getpid)).start(slot)
    assert until(lambda: job.has_failed)
    started.clear()


@pytest.mark.parametrize(
    "work",
    [partial(print, Unpickled(os._exit, 1), LARGE), partial(fail, MemoryError()), dying_half_sent],
    ids=["reading its work", "out of memory", "sending its result"],
)
def test_a_process_that_dies_later_is_a_failure(slot, work):
    (job := BackgroundJob(work)).start(slot)
    assert until(lambda: job.has_failed)
    assert not job.is_done()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (partial(divmod, 1, 0), "ZeroDivisionError"),
        (partial(fail, EOFError("of the work")), "EOFError: of the work"),
        (partial(print, threading.Lock()), "cannot pickle"),
        (partial(print, Unpickled(divmod, 1, 0), LARGE), "ZeroDivisionError"),
        (half_picklable, "cannot pickle"),
    ],
    ids=["working", "like a lost connection", "sending the work", "reading the work", "sending the result"],
)
def test_a_bug_is_logged_and_raised_and_the_work_can_be_tried_again(slot, work, cause, caplog):
    job = BackgroundJob(work)
    for _ in range(2):
        caplog.clear()
        job.start(slot)
        until(lambda: job.is_done() or job.is_cancelled)
        assert not job.has_failed and not job.is_cancelled
        assert cause in caplog.text
        with pytest.raises(Exception, match=cause):
            job.result()
        assert not job.is_done() and not job.is_running


@pytest.mark.parametrize(("error", "is_bug"), [(KeyError(), True), (MemoryError(), False)])
def test_the_reader_is_told_of_a_lack_of_memory_but_not_for_a_bug(error, is_bug, monkeypatch):
    monkeypatch.setattr(costs, "INSTANT", -1)
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    monkeypatch.setattr(waiting, "BackgroundJob", lambda _: BackgroundJob(partial(fail, error)))
    app = start(session_with())
    app = app if app.exception else settled(app)
    assert bool(app.exception) == is_bug
    told = "".join(element.proto.body for element in app.main.get("html"))
    assert (Translator()("note.not_finished") in told) != is_bug


def test_large_arrays_of_any_layout_travel_both_ways():
    flags = np.random.default_rng(0).random((1500, 1500)) < 0.5
    for array in (flags, flags.T, flags.astype(float), flags[:0]):
        assert np.array_equal(finished(BackgroundJob(partial(np.copy, array))), array)
