"""A figure whose printed digits are checked by exact arithmetic."""

from collections.abc import Callable

from gbdt_app.lesson.expressions import Expression, Figure, FigureId, exactly, substituted
from gbdt_app.lesson.numbers import Shown, short


def checked(
    id: FigureId, symbol: str, value: float, derive: Callable[[], Expression], noise: float = 0.0
) -> Figure:
    """Squares outgrow a float's digits, so where the inputs are exact, their arithmetic is printed."""

    def opened(figure: Figure) -> Expression:
        return figure.expression if figure.id.kind in ("similarity", "gini") else figure

    def write(value: float) -> Shown:
        return short(value, noise=noise, truly=exactly(substituted(derive(), opened)))

    return Figure(id, symbol, value, write, derive)
