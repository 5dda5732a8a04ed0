"""One request for an export."""

from dataclasses import dataclass
from functools import cached_property

from gbdt_app import progress
from gbdt_app.lesson.chapters import open_lesson
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_engine import InputError
from gbdt_engine._inspect import Trace


@dataclass(frozen=True)
class ExportRequest:
    project: Project
    t: Translator
    trace: Trace | None = None  # the project's fitted model, if the caller has it already
    written_rounds: str = ""  # such as "1-3, 100"; empty for the first three and the last, or fewer
    hide_results: bool = False
    seed: int = 1
    solutions: bool = False
    extras: tuple[str, ...] = ()  # names from `lesson/steps/extras.py`, for a deck or a handout
    students: int | None = None
    names: str = ""  # the students' names, one on each line
    address: str = ""  # the URL of the server that links lead to
    follows_browser: bool = False  # a site opens in its reader's language, and not in `t`'s

    @cached_property
    def lesson(self) -> Lesson:
        with progress.listening(None):  # training reports no progress, or the bar would fill twice
            return open_lesson(self.trace or self.project.train(), self.t)

    @property
    def is_brief(self) -> bool:
        """Unless its rounds are named, a file holds only what is quick to make."""
        return not self.written_rounds.strip()

    @property
    def rounds(self) -> list[int]:
        """Returns the numbers of the rounds that are shown step by step."""
        if self.is_brief:
            return self.lesson.outline.brief_rounds()
        return pick_rounds(self.written_rounds, self.lesson)


def pick_rounds(written: str, lesson: Lesson) -> list[int]:
    if not written.strip():
        return lesson.outline.default_rounds()
    rounds, count = set[int](), lesson.outline.round_count
    for span in written.translate(str.maketrans("–—－~～，、;", "-----,,,")).split(","):
        ends = [end.strip() for end in span.split("-")]
        numbers = [int(end) for end in ends if end.isdecimal() and len(end) < 7]
        if not len(numbers) == len(ends) <= 2 or not 1 <= numbers[0] <= numbers[-1] <= count:
            raise InputError("bad_rounds", value=written, count=count)
        rounds.update(range(numbers[0], numbers[-1] + 1))
    return sorted(rounds)
