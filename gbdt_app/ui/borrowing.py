"""Six viewers make a poor picture, so the Playground lends a newcomer a pattern, and takes it back after."""

from gbdt_app.project.examples import example, opening_example
from gbdt_app.project.examples.patterns import Recipe
from gbdt_app.ui.state import Visitor
from gbdt_app.ui.work import Work


def is_pattern(work: Work) -> bool:
    return work.recipe is not None and work.origin != "challenge"


def last_pattern(current: Visitor) -> Work | None:
    return next(filter(is_pattern, reversed(current.shelf)), None)


def lend_pattern(current: Visitor) -> None:
    before = current.before_challenge
    if before and before in current.shelf and current.choices.get("view-playground") != "challenges":
        current.open(before)
    work, opening = current.work, opening_example(current.t.language)
    if current.has_chosen or work.origin != opening or work.project != example(opening):
        current.has_chosen = not current.set_aside  # a table that has been shown here stays
        return
    recipe = Recipe()
    name = current.t(f"pattern.{recipe.name}")
    current.open(last_pattern(current) or Work(recipe.project(), name, "pattern", recipe=recipe))
    current.set_aside, current.has_chosen = work, False


def take_back(current: Visitor) -> None:
    if current.set_aside:
        current.open(current.set_aside)
        current.has_chosen = False
