"""Where a student is in a set of practice questions. The browser keeps it, so that no score is lost."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

from gbdt_app.lesson.practice.marking import RIGHT, Problem, read_numbers
from gbdt_app.locales import catalogue
from gbdt_app.project import Project
from gbdt_app.project.storage.writing import changed_settings

MOST_PRACTICE_SETS = 16
_FREE_VERDICTS = {*RIGHT, "unreadable", "too_short"}  # verdicts that use no try


@dataclass
class Attempt:
    verdicts: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)  # the wrong answers; a repeat of one uses no try
    has_hint: bool = False
    is_closed: bool = False

    @property
    def is_right(self) -> bool:
        return any(verdict in RIGHT for verdict in self.verdicts)

    def answer(self, problem: Problem, typed: str) -> None:
        self.verdicts = problem.judge(typed)
        tried = problem.rounded(number for miss in self.misses for number in read_numbers(miss))
        is_new = tried.isdisjoint(problem.rounded(read_numbers(typed)))
        if is_new and _FREE_VERDICTS.isdisjoint(self.verdicts):
            self.misses.append(typed)
            self.is_closed, self.has_hint = len(self.misses) > 1, True
        self.is_closed |= self.is_right


@dataclass
class PracticeProgress:
    seed: int = 1
    index: int = 0
    attempts: dict[int, Attempt] = field(default_factory=dict)

    @property
    def closed(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts.values() if attempt.is_closed]

    @property
    def is_caught_up(self) -> bool:
        """Says whether all earlier questions are closed. If not, this one's working would give them away."""
        return all(self.attempts.get(index, Attempt()).is_closed for index in range(self.index))

    def ask_again(self) -> None:
        self.seed, self.index, self.attempts = self.seed + 1, 0, {}


class PracticeScores:
    """Holds the progress in the last few sets of questions. There is one set for each model and level."""

    def __init__(self) -> None:
        self._sets: dict[str, PracticeProgress] = {}  # the oldest first

    def of(self, project: Project, level: str) -> PracticeProgress:
        # Only changed settings are in the key, so that a release with a new setting finds the stored scores.
        model = (
            project.table.fingerprint,
            project.target,
            changed_settings(project.settings),
            project.left_out,
        )
        text = json.dumps([level, *model, project.forced], default=repr)
        key = hashlib.sha256(text.encode()).hexdigest()[:16]
        self._sets[key] = progress = self._sets.pop(key, None) or PracticeProgress()
        # Each move of a slider makes another model, and those must not push out the ones that have scores.
        begun = [(other, each) for other, each in self._sets.items() if other == key or _is_begun(each)]
        self._sets = dict(begun[-MOST_PRACTICE_SETS:])
        return progress

    def begun(self) -> dict[str, Any]:
        """Returns the sets to store. One that was only looked at would replace another tab's answers."""
        return {key: asdict(progress) for key, progress in self._sets.items() if _is_begun(progress)}

    def restore(self, key: str, stored: Any) -> None:
        """Merges in a stored set, as two tabs may have answered. The later set and further attempt win."""
        attempts = {int(place): _attempt(each) for place, each in stored["attempts"].items()}
        new = PracticeProgress(int(stored["seed"]), abs(int(stored["index"])), attempts)
        old = self._sets.get(key)
        if old and old.seed == new.seed:
            for place, attempt in old.attempts.items():
                attempts[place] = max(attempt, attempts.get(place, attempt), key=_how_far)
        self._sets[key] = old if old and old.seed > new.seed else new


def _how_far(attempt: Attempt) -> tuple[bool, int, bool]:
    return attempt.is_closed, len(attempt.misses), attempt.has_hint


def _is_begun(progress: PracticeProgress) -> bool:
    return progress.seed > 1 or any(attempt != Attempt() for attempt in progress.attempts.values())


def _attempt(stored: Any) -> Attempt:
    verdicts = [verdict for verdict in stored["verdicts"] if f"verdict.{verdict}" in catalogue("en")]
    misses = [*map(str, stored["misses"])]
    return Attempt(verdicts, misses, bool(stored["has_hint"]), bool(stored["is_closed"]))
