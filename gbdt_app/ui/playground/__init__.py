"""The Playground page: what does each tree add, and when does it stop helping?"""

from gbdt_app.ui.controls import row, tabs
from gbdt_app.ui.playground import challenges, compare, patterns, rivals, rounds
from gbdt_app.ui.state import visitor

# Addresses name these, so none may go.
_VIEWS = {
    "surface": rounds.show,
    "methods": rivals.show,
    "compare": compare.show,
    "challenges": challenges.show,
}


def page() -> None:
    current = visitor()
    with row("playground-bar", vertical_alignment="center"):
        view = tabs("playground", list(_VIEWS), "playground.view")
        (challenges.picker if view == "challenges" else patterns.picker)(current)
    _VIEWS[view](current)
