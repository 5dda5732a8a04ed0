"""Goals to reach with the settings. Each has a table of its own, and is judged from the fit."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbdt_app.lesson.maths.numbers import given, percent, short
from gbdt_app.locales import Translator
from gbdt_app.project import Project
from gbdt_app.project.examples.patterns import Recipe
from gbdt_engine._inspect import Trace

_OVERFIT_RATIO = 2
_XOR_SHARE = 0.9
_TAMED_ERROR = 0.11


class Outcome(NamedTuple):
    is_met: bool
    text: str


def _overfit(trace: Trace, is_first_try: bool, t: Translator) -> Outcome:
    training, held_out = trace.training_losses, np.asarray(trace.held_out_losses)
    best = int(held_out.argmin())
    facts = {"round": best, "best": short(held_out[best]).about, "last": short(held_out[-1]).about}
    if held_out[-1] <= _OVERFIT_RATIO * held_out[best]:
        return Outcome(False, t("challenge.overfit.not_yet", **facts))
    if training[-1] >= training[best]:
        return Outcome(False, t("challenge.overfit.overshot"))
    return Outcome(True, t("challenge.overfit.met", **facts))


def _xor(trace: Trace, is_first_try: bool, t: Translator) -> Outcome:
    is_right = (trace.classify(trace.scores[-1]) == trace.data.class_of_row)[trace.held_out]
    said = [t("challenge.xor.right", share=percent(is_right.mean()))]
    are_stumps = all(len(tree.leaves()) <= 2 for trees in trace.rounds for tree in trees)
    is_met = bool(is_right.mean() >= _XOR_SHARE)
    if not are_stumps:
        said.append(t("challenge.xor.met" if is_met else "challenge.xor.bigger"))
    elif not is_met:
        said.append(t("challenge.xor.try" if is_first_try else "challenge.xor.why"))
    return Outcome(is_met, t.sentences(said))


def _tame(trace: Trace, is_first_try: bool, t: Translator) -> Outcome:
    error = short(float(np.mean(trace.gaps(len(trace.rounds))[trace.held_out] ** 2)))
    is_met = error.number < _TAMED_ERROR
    return Outcome(is_met, t("challenge.tame.met" if is_met else "challenge.tame.not_yet", error=error.about))


class Challenge:
    def __init__(
        self,
        name: str,
        goal: str,
        check: Callable[[Trace, bool, Translator], Outcome],
        recipe: Recipe,
        **settings: float,
    ) -> None:
        self.name, self.recipe, self._goal, self._check, self._settings = name, recipe, goal, check, settings

    @cached_property
    def start(self) -> Project:
        return self.recipe.project().with_settings(**self._settings)

    def task(self, t: Translator) -> str:
        return t(f"challenge.{self.name}.task", goal=self._goal)

    def is_open_in(self, project: Project) -> bool:
        start = self.start
        is_same_task = project.settings.task == start.settings.task
        return is_same_task and (project.table, project.features) == (start.table, start.features)

    def outcome(self, trace: Trace, t: Translator) -> Outcome:
        """Judges a fit, which must hold out the challenge's own rows: others would be another test."""
        now, start = trace.settings, self.start.settings
        if (now.validation_fraction, now.random_state) != (start.validation_fraction, start.random_state):
            facts = {"share": given(start.validation_fraction), "seed": start.random_state}
            return Outcome(False, t("challenge.other_rows", **facts))
        return self._check(trace, now == start, t)


CHALLENGES = (
    Challenge(
        "overfit",
        given(_OVERFIT_RATIO),
        _overfit,
        Recipe("moons", 200, 0.3, 2),
        max_leaf_nodes=2,
        n_estimators=10,
    ),
    Challenge(
        "tame",
        given(_TAMED_ERROR),
        _tame,
        Recipe("sine", 200, 0.3, 1),
        max_leaf_nodes=32,
        learning_rate=0.5,
        n_estimators=10,
    ),
    Challenge("xor", percent(_XOR_SHARE), _xor, Recipe("xor", 300, 0.0, 1), max_leaf_nodes=2),
)
