"""What a lecturer can add to the steps of a deck or a handout."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from gbdt_app.lesson import convergence, whys
from gbdt_app.lesson.blocks import Block, Grid, GridRow, Step
from gbdt_app.lesson.lesson import Lesson
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.prediction import Prediction
from gbdt_app.lesson.printing import as_text

EXTRAS = (*whys.VIEWS, "convergence", "new_row")


class Page(NamedTuple):
    """A step of an export, or an extra that goes with it."""

    place: Place
    extra: str = ""


def offered(lesson: Lesson) -> dict[str, str]:
    """Each extra that this lesson has → its label."""
    labels = {name: lesson.t(f"extra.{name}") for name in ("convergence", "new_row")}
    for place in [*lesson.outline.exported([1]), _new_place(lesson)]:
        labels |= whys.offered(lesson, place)
    return {name: labels[name] for name in EXTRAS if name in labels}


def pages(lesson: Lesson, rounds: Sequence[int], wanted: Collection[str]) -> list[Page]:
    """Each "why" comes once, after the first step that raises it. The other extras follow the model."""
    *steps, end = lesson.outline.exported(rounds)
    new, waiting = _new_place(lesson), set(wanted)

    def answers(place: Place) -> list[Page]:
        # At the start the loss has nothing to be compared with.
        names = [name for name in whys.offered(lesson, place) if name in waiting and place.stage != "start"]
        waiting.difference_update(names)
        return [Page(place, name) for name in names]

    listed = [page for place in steps for page in [Page(place), *answers(place)]]
    listed += [Page(end), *[Page(end, "convergence")] * ("convergence" in wanted)]
    return [*listed, *[Page(new, "new_row")] * ("new_row" in wanted), *answers(new), *answers(end)]


def step(lesson: Lesson, page: Page) -> Step:
    t, (place, name) = lesson.t, page
    if not name:
        return lesson.step(place)
    if name == "convergence":
        return Step(t("extra.convergence"), t("convergence.title"), (), _convergence(lesson))
    if name == "new_row":
        return _new_row(lesson, place)
    kicker = t(f"stage.{place.stage}") if place.stage in ("new", "model") else lesson.kicker(place)
    blocks = whys.VIEWS[name].build(lesson, place, _subject(lesson, place, whys.VIEWS[name]))
    return Step(kicker, whys.offered(lesson, place)[name], (), blocks)


def _new_row_grid(lesson: Lesson) -> Grid:
    rules, values = lesson.rules, lesson.new_row.values[:, 0]
    cells = [rules.cell_text(column, value) for column, value in enumerate(values)]
    return Grid([*map(rules.column_name, range(len(values)))], [GridRow(cells)])


def _new_place(lesson: Lesson) -> Place:
    count = lesson.outline.round_count
    return Place("new", count, lesson.target.leading_output(lesson.new_row.scores(count)))


def _subject(lesson: Lesson, place: Place, view: whys.View) -> int | None:
    """The row or the leaf that the step itself works out."""
    if view.about == "column":
        return None
    picture = lesson.moment(place).picture
    if view.about == "row":
        return picture.row
    paths = [node.path for node in lesson.replay(place).tree.nodes]
    return None if picture.focus is None else paths.index(picture.focus)


def _convergence(lesson: Lesson) -> list[Block]:
    view = "out_of_bag" if "out_of_bag" in lesson.chapter.convergence else "loss"
    told, *charts = convergence.VIEWS[view].build(lesson, 0)
    return [*convergence.VIEWS["predictions"].build(lesson, _new_place(lesson).output), *charts, told]


def _new_row(lesson: Lesson, place: Place) -> Step:
    new, k = Prediction(lesson, lesson.new_row), place.output
    verdict = lesson.moment(place._replace(stage="model")).sentences[-1]
    shown = range(1, place.round + 1) if place.round <= 3 else (1, place.round)
    blocks = [_new_row_grid(lesson), *new.remarks(), new.trees([*shown], k), *new.arithmetic(k)]
    return Step(lesson.t("stage.new"), lesson.t("extra.new_title"), [as_text(verdict)], blocks)
