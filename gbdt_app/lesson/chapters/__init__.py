"""One chapter for each method: its steps, and the formulas that are the method's and not the loss's."""

from gbdt_app.lesson.chapters.adaboost import AdaBoost
from gbdt_app.lesson.chapters.boosting import Boosting
from gbdt_app.lesson.chapters.chapter import Chapter
from gbdt_app.lesson.chapters.forest import Forest
from gbdt_app.lesson.chapters.library import Library
from gbdt_app.lesson.chapters.xgboost import XGBoost
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.locales import Translator
from gbdt_engine._inspect import Floats, LibraryMethod, MethodName, Trace

CHAPTERS: dict[MethodName, Chapter] = {
    "classic": Boosting(),
    "xgboost": XGBoost(),
    "adaboost": AdaBoost(),
    "forest": Forest(),
}


def open_lesson(
    trace: Trace,
    t: Translator,
    followed: int | None = None,
    new_row: Floats | None = None,
    threshold: float = 0.5,
) -> Lesson:
    chapter = Library() if isinstance(trace.method, LibraryMethod) else CHAPTERS[trace.settings.method]
    return Lesson(trace, t, chapter, followed, new_row, threshold)
