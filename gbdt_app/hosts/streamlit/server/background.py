"""A slow job runs in a process of its own, which holds up no other reader and can be ended at once."""

import gc
import io
import logging
import multiprocessing
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack, suppress
from copy import copy
from functools import partial
from multiprocessing.connection import Client, Listener
from secrets import token_bytes, token_hex
from typing import Any, Generic, TypeVar

import psutil

from gbdt_app import progress
from gbdt_app.hosts.streamlit.server.priority_lock import compute_lock
from gbdt_engine import InputError

Value = TypeVar("Value")

MOST_AT_ONCE = min(max(os.cpu_count() or 2, 2), 4)
_SERVER_SLOTS = threading.Semaphore(MOST_AT_ONCE)
_REPORT_SECONDS = 0.1
_NICENESS = 15  # a job's process has a low priority, so that the server answers readers first
_MESSAGE_BYTES = 2**20
_LOG = logging.getLogger(__name__)

# The server has threads, so it must not be forked itself.
_PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_PROCESSES.set_forkserver_preload([__name__, "gbdt_app.exports.slides", "gbdt_app.render.playground"])


class BackgroundJobError(Exception):
    """A bug in a job's work. It holds the traceback as text, since not every exception pickles."""


class BackgroundJob(Generic[Value]):
    """`work` and its result must pickle, and should not need Streamlit, which is slow to import."""

    def __init__(self, work: Callable[[], Value]) -> None:
        self.id = token_hex(8)
        self._work: Callable[[], Value] | None = work
        self._outcome: Value | InputError | BackgroundJobError | None = None
        self._done = threading.Event()
        self._running: threading.Event | None = None  # setting this event ends the current attempt
        self.share: float | None = None  # the share that is done, or None while the job waits for a slot
        self.is_cancelled = self.has_failed = False

    @property
    def is_running(self) -> bool:
        return self._running is not None and not self._done.is_set()

    def is_done(self, within: float = 0) -> bool:
        return self._done.wait(within)

    def result(self) -> Value:
        """Returns the result or raises the error. A bug is raised only once, so the job can be retried."""
        if isinstance(self._outcome, BackgroundJobError):
            self.stop()
            self._done.clear()
        if isinstance(self._outcome, InputError | BackgroundJobError):
            raise copy(self._outcome)  # the stored one would hold on to every frame that it passed through
        return self._outcome  # type: ignore[return-value]

    def run_here(self) -> None:
        if (work := self._work) is not None:
            with compute_lock.hold():
                self._finish(_outcome_of(work))

    def start(self, *slots: threading.Semaphore) -> None:
        """Starts the job, once it has acquired each of `slots` and then one of the server's."""
        self.is_cancelled = self.has_failed = False
        if self._running is None and (work := self._work) is not None:
            self._running, self.share = threading.Event(), None
            arguments = (work, (*slots, _SERVER_SLOTS), self._running)
            threading.Thread(target=self._supervise, args=arguments, daemon=True).start()

    def stop(self) -> None:
        """Stops the job. `start` may be called again afterwards."""
        running, self._running = self._running, None
        if running:
            running.set()

    def cancel(self) -> None:
        self.is_cancelled = True
        self.stop()

    def _finish(self, outcome: Value | InputError) -> None:
        self._outcome, self._work = outcome, None
        self._done.set()

    def _supervise(
        self, work: Callable[[], Value], slots: Iterable[threading.Semaphore], ended: threading.Event
    ) -> None:
        with ExitStack() as taken:
            for slot in slots:
                while not slot.acquire(timeout=_REPORT_SECONDS):
                    if ended.is_set():
                        return
                taken.callback(slot.release)
            try:
                self.share = 0.0
                self._finish(self._run_in_process(work, ended))
            except (OSError, EOFError, MemoryError):  # the process was ended or ran out of memory
                if not ended.is_set():
                    self.has_failed = True
                    self.cancel()
            except Exception:
                _LOG.exception("A background job failed")  # the result may never be asked for
                if not ended.is_set():
                    self._outcome = BackgroundJobError(traceback.format_exc())
                    self._done.set()
            finally:
                ended.set()

    def _run_in_process(self, work: Callable[[], Value], ended: threading.Event) -> Value | InputError:
        # The process connects to us. If it were given a socket or a pipe, Windows would keep that end open
        # here until the process collected it, and we would wait for ever on one that had died before then.
        key = token_bytes()
        with Listener(authkey=key) as listener:
            process = _PROCESSES.Process(target=_serve, args=(listener.address, key), daemon=True)
            process.start()
            threading.Thread(
                target=_kill_when_ended, args=(process, ended, listener.address), daemon=True
            ).start()
            connection = listener.accept()
        with connection, io.BufferedReader(stream := _Stream(connection)) as reader:
            with suppress(ConnectionError):  # a process that stopped reading may have said why
                pickle.dump(work, stream, pickle.HIGHEST_PROTOCOL)
            while isinstance(message := pickle.load(reader), float):
                self.share = message
        outcome: Value | InputError = message[0]
        return outcome


class BackgroundJobs:
    """Holds one reader's jobs by name. A job runs for as long as every drawing of the page sends it."""

    def __init__(self) -> None:
        self.sent: dict[str, BackgroundJob[Any]] = {}
        self.wanted: set[str] = set()
        self._slot = threading.Semaphore()  # one job at a time, so that no reader takes every server slot

    def send(self, name: str, job: BackgroundJob[Any]) -> None:
        if (other := self.sent.get(name)) and other is not job:
            other.stop()
        self.sent[name] = job
        self.wanted.add(name)
        job.start(self._slot)

    def stop(self, spared: Collection[str] = ()) -> None:
        for name in self.sent.keys() - spared:
            if job := self.sent.pop(name, None):  # the server's loop may stop them too
                job.stop()


class _Stream(io.RawIOBase):
    """Wraps a connection as a file. A pickle goes in pieces, so other threads run and no copy is made."""

    def __init__(self, connection: Any) -> None:
        self._connection, self._unread = connection, io.BytesIO()

    def write(self, data: Any) -> int:
        flat = pickle.PickleBuffer(data).raw()
        for start in range(0, len(flat), _MESSAGE_BYTES):
            self._connection.send_bytes(flat[start : start + _MESSAGE_BYTES])
        return len(flat)

    def write_error(self, text: str) -> None:
        """Sends a traceback after an empty message, which can interrupt a pickle that is half sent."""
        self._connection.send_bytes(b"")
        self._connection.send(text)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._unread.readinto(buffer)):
            if not (message := self._connection.recv_bytes()):
                raise BackgroundJobError(self._connection.recv())
            self._unread = io.BytesIO(message)
        return count


def _kill_when_ended(process: Any, ended: threading.Event, address: str) -> None:
    while process.is_alive() and not ended.wait(_REPORT_SECONDS):
        pass
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):  # such as a workbook's reader
            child.kill()
    process.kill()
    process.join()
    with suppress(OSError):  # if the process never connected, this ends the wait for it
        Client(address).close()


def _outcome_of(work: Callable[[], Value]) -> Value | InputError:
    try:
        return work()
    except InputError as error:
        return copy(error)


def _serve(address: str, key: bytes) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    due = 0.0
    with (
        suppress(OSError, EOFError, KeyboardInterrupt),  # the server has gone
        Client(address, authkey=key) as connection,
        io.BufferedReader(stream := _Stream(connection)) as reader,
    ):
        send = partial(pickle.dump, file=stream, protocol=pickle.HIGHEST_PROTOCOL)

        def report(share: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _REPORT_SECONDS
                send(float(share))

        gc.set_threshold(100_000)  # a large model is a million objects, and none of them is garbage
        try:
            work = pickle.load(reader)
            with progress.listening(report):
                send((_outcome_of(work),))
        except MemoryError:
            raise  # this is no bug: the process ends, and the reader is told of a lack of memory
        except Exception:
            stream.write_error(traceback.format_exc())
