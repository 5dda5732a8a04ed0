"""The "why" views that several methods share, and which views a step offers."""

from gbdt_app.lesson.lesson import Lesson, WhyView
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.views.why_column import why_column
from gbdt_app.lesson.views.why_loss import why_loss
from gbdt_app.lesson.views.why_split import why_this_split

WHY_SPLIT = WhyView(
    lambda lesson, place: place.kind == "split" and bool(lesson.replay(place).tree.splits),
    why_this_split,
    "column",
)
WHY_LOSS = WhyView(
    lambda lesson, place: place.kind == "start" or lesson.outline.ends_round(place), why_loss, "row"
)
WHY_COLUMN = WhyView(lambda _, place: place.kind == "new", why_column, "column")


def offered(lesson: Lesson, place: Place) -> dict[str, str]:
    """Returns the label of each view that a step has, by the view's name."""
    return {
        name: (lesson.of_loss if view.is_named_by_loss else lesson.t)(f"panel.{name}")
        for name, view in lesson.chapter.whys.items()
        if view.applies(lesson, place)
    }
