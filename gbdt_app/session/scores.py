"""Where a student is in a set of practice questions. The browser keeps it, so that no score is lost."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

from gbdt_app.lesson.practice.marking import RIGHT, Problem, read_numbers
from gbdt_app.locales import catalogue
from gbdt_app.project import Project

MOST_PRACTICE_SETS = 16
_FREE = {*RIGHT, "unreadable", "too_short"}  # verdicts that use no try


@dataclass
class Attempt:
    verdicts: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)  # so that one number, however it is written, is one try
    has_hint: bool = False
    is_closed: bool = False

    @property
    def is_right(self) -> bool:
        return any(verdict in RIGHT for verdict in self.verdicts)

    def answer(self, problem: Problem, typed: str) -> None:
        self.verdicts = problem.judge(typed)
        tried = problem.rounded(number for miss in self.misses for number in read_numbers(miss))
        if _FREE.isdisjoint(self.verdicts) and tried.isdisjoint(problem.rounded(read_numbers(typed))):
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
        """Whether every earlier question is closed. Until then, this one's working would give them away."""
        return all(self.attempts.get(index, Attempt()).is_closed for index in range(self.index))

    def ask_again(self) -> None:
        self.seed, self.index, self.attempts = self.seed + 1, 0, {}


class PracticeScores:
    """The last few, one for each model and level."""

    def __init__(self) -> None:
        self._kept: dict[str, PracticeProgress] = {}  # the oldest first

    def of(self, project: Project, level: str) -> PracticeProgress:
        model = (
            project.table.fingerprint,
            project.target,
            project.settings,
            project.left_out,
            project.forced,
        )
        key = hashlib.sha256(json.dumps([level, *model], default=repr).encode()).hexdigest()[:16]
        self._kept[key] = progress = self._kept.pop(key, None) or PracticeProgress()
        # Each move of a slider makes another model, and those must not push out the ones that have scores.
        begun = [(other, each) for other, each in self._kept.items() if other == key or _is_begun(each)]
        self._kept = dict(begun[-MOST_PRACTICE_SETS:])
        return progress

    def begun(self) -> dict[str, Any]:
        """One that was only looked at is not kept, or it would replace another tab's answers."""
        return {key: asdict(progress) for key, progress in self._kept.items() if _is_begun(progress)}

    def restore(self, key: str, kept: Any) -> None:
        """Two tabs may have answered. The later set holds, and of each question the further attempt."""
        attempts = {int(place): _attempt(each) for place, each in kept["attempts"].items()}
        new, old = PracticeProgress(int(kept["seed"]), abs(int(kept["index"])), attempts), self._kept.get(key)
        for place, attempt in old.attempts.items() if old and old.seed == new.seed else ():
            attempts[place] = max(attempt, attempts.get(place, attempt), key=_how_far)
        self._kept[key] = old if old and old.seed > new.seed else new


def _how_far(attempt: Attempt) -> tuple[bool, int, bool]:
    return attempt.is_closed, len(attempt.misses), attempt.has_hint


def _is_begun(progress: PracticeProgress) -> bool:
    return progress.seed > 1 or any(attempt != Attempt() for attempt in progress.attempts.values())


def _attempt(kept: Any) -> Attempt:
    verdicts = [verdict for verdict in kept["verdicts"] if f"verdict.{verdict}" in catalogue("en")]
    return Attempt(verdicts, [*map(str, kept["misses"])], bool(kept["has_hint"]), bool(kept["is_closed"]))
