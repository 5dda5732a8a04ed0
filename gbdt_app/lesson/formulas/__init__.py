"""Each loss's formulas, by the engine's name for it."""

from gbdt_app.lesson.formulas.exponential import Exponential
from gbdt_app.lesson.formulas.formulas import Formulas
from gbdt_app.lesson.formulas.log_loss import LogLoss
from gbdt_app.lesson.formulas.robust import AbsoluteError, Huber, Quantile
from gbdt_app.lesson.formulas.softmax_log_loss import SoftmaxLogLoss
from gbdt_app.lesson.formulas.squared_error import SquaredError
from gbdt_engine._inspect import Loss

__all__ = ["FORMULAS", "Formulas", "formulas_for"]

FORMULAS: dict[str, Formulas] = {
    "log_loss": LogLoss(),
    "softmax_log_loss": SoftmaxLogLoss(),
    "squared_error": SquaredError(),
    "exponential": Exponential(),
    "absolute_error": AbsoluteError(),
    "huber": Huber(),
    "quantile": Quantile(),
}


def formulas_for(loss: Loss) -> Formulas:
    """Another loss's formulas would be false, so nothing stands in for missing ones."""
    if (name := vars(type(loss)).get("name")) not in FORMULAS:  # a subclass needs a name of its own
        raise NotImplementedError(f"{type(loss).__name__} has no file in gbdt_app/lesson/formulas")
    return FORMULAS[name]
