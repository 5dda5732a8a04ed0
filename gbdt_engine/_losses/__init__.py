"""The losses: pure mathematics, one class each."""

from gbdt_engine._losses.exponential import Exponential
from gbdt_engine._losses.log_loss import LogLoss, SoftmaxLogLoss
from gbdt_engine._losses.loss import Loss, Standing
from gbdt_engine._losses.robust import AbsoluteError, Huber, Quantile
from gbdt_engine._losses.squared_error import SquaredError
from gbdt_engine._settings import LossName, TaskName

__all__ = ["LOSSES", "Loss", "Standing"]

# Each task's first is its default.
LOSSES: dict[TaskName, dict[LossName, type[Loss]]] = {
    "binary": {"log_loss": LogLoss, "exponential": Exponential},
    "multiclass": {"log_loss": SoftmaxLogLoss},
    "regression": {
        "squared_error": SquaredError,
        "absolute_error": AbsoluteError,
        "huber": Huber,
        "quantile": Quantile,
    },
}
