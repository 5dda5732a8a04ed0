"""Questions made from the walkthrough's own steps. A seed picks the round, the rows and the leaves."""

from collections.abc import Sequence

from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.practice.adaboost import AdaBoostMaker
from gbdt_app.lesson.practice.boosting import BoostingMaker
from gbdt_app.lesson.practice.forest import ForestMaker
from gbdt_app.lesson.practice.maker import Maker
from gbdt_app.lesson.practice.marking import Problem
from gbdt_engine._inspect import MethodName

MAKERS: dict[MethodName, type[Maker]] = {
    "classic": BoostingMaker,
    "xgboost": BoostingMaker,
    "adaboost": AdaBoostMaker,
    "forest": ForestMaker,
}


def problems(lesson: Lesson, seed: int, rounds: Sequence[int] | None = None) -> list[Problem]:
    maker = MAKERS[lesson.settings.method](lesson, seed, rounds or lesson.outline.default_rounds()[:3])
    return [problem for problem in maker.problems() if problem is not None]
