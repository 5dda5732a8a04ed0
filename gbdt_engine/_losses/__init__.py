"""The losses: pure mathematics, one class each."""

from gbdt_engine._losses.log_loss import LogLoss, SoftmaxLogLoss
from gbdt_engine._losses.loss import Loss, Standing
from gbdt_engine._losses.squared_error import SquaredError
from gbdt_engine._settings import TaskName

__all__ = ["LOSSES", "Loss", "Standing"]

LOSSES: dict[TaskName, type[Loss]] = {
    "binary": LogLoss,
    "multiclass": SoftmaxLogLoss,
    "regression": SquaredError,
}
