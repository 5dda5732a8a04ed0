"""The home page: the stage."""

from gbdt_app.ui import display, stage
from gbdt_app.ui.state import visitor


def page() -> None:
    if (lesson := display.current_lesson()) is not None:
        stage.broken_splits(visitor(), lesson)
        stage.show(lesson, "stage")
