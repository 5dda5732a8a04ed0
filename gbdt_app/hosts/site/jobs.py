"""Slow jobs with one thread: the page is told of a job first, and then asks for it to be run."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from gbdt_app import progress
from gbdt_app.session.host import Job
from gbdt_engine import InputError

Value = TypeVar("Value")
Report = Callable[[float], bool]  # takes the share that is done, and says whether to stop

_QUIET_SECONDS = 0.4  # a job that ends sooner is never interrupted, so that a drag keeps making pictures
_REPORT_SECONDS = 0.1


class _Interrupted(BaseException):
    """Passes through the job's own `except` clauses, as KeyboardInterrupt would."""


@dataclass(eq=False)
class JobRun(Generic[Value]):
    job: Job[Value]
    is_cancelled: bool = False
    outcome: tuple[Value] | InputError | None = None

    def run(self, report: Report = lambda _: False) -> None:
        """Leaves no outcome if it is interrupted. It may then be run again, from the start."""
        due = time.monotonic() + _QUIET_SECONDS

        def listen(share: float) -> None:
            nonlocal due
            if (now := time.monotonic()) >= due:
                due = now + _REPORT_SECONDS
                if report(share):
                    raise _Interrupted

        try:
            with progress.listening(listen):
                self.outcome = (self.job.work(),)
        except InputError as error:
            self.outcome = error.with_traceback(None)
        except MemoryError:
            self.outcome = InputError("site_out_of_memory")
        except _Interrupted:
            pass

    def result(self) -> Value:
        if isinstance(self.outcome, InputError):
            raise self.outcome
        assert self.outcome is not None
        return self.outcome[0]
