"""The choices that shape a model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, get_args

from gbdt_engine._errors import InputError

Task = Literal["binary", "multiclass", "regression"]
Method = Literal["classic", "xgboost"]
Label = str | int | float | bool

# Squares of numbers up to this size can be summed without overflow.
LARGEST_TARGET = 1e100


@dataclass(frozen=True, kw_only=True)
class Settings:
    """docs/algorithm.md explains each field."""

    learning_rate: float = 0.1
    max_leaf_nodes: int = 8
    n_estimators: int = 100
    max_depth: int | None = None
    min_samples_leaf: int = 1
    task: Task | None = None
    positive_class: Label | None = None
    decimals: int | None = None
    base_prediction: float | None = None
    residual_tol: float | None = None
    validation_fraction: float = 0.0
    n_iter_no_change: int | None = None
    subsample: float = 1.0
    random_state: int = 0
    max_delta_step: float | None = None
    method: Method = "classic"
    reg_lambda: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 0.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is None and field.default is None:
                continue
            if field.name in RANGES:
                object.__setattr__(self, field.name, _checked_number(field.name, value))
            elif field.name in CHOICES and value not in CHOICES[field.name]:
                raise InputError("setting_choice", name=field.name, value=value, choices=CHOICES[field.name])
        if self.n_iter_no_change is not None and self.validation_fraction == 0:
            raise InputError("early_stop_needs_held_out")


class Range(NamedTuple):
    number_type: type[int] | type[float]
    written: str
    contains: Callable[[Any], bool]


_AT_LEAST_ONE = Range(int, "x ≥ 1", lambda x: x >= 1)
_NOT_NEGATIVE = Range(float, "x ≥ 0", lambda x: x >= 0)

RANGES = {
    "learning_rate": Range(float, "0 < x ≤ 10", lambda x: 0 < x <= 10),
    "max_leaf_nodes": Range(int, "x ≥ 2", lambda x: x >= 2),
    "n_estimators": _AT_LEAST_ONE,
    "max_depth": _AT_LEAST_ONE,
    "min_samples_leaf": _AT_LEAST_ONE,
    "decimals": Range(int, "0 ≤ x ≤ 10", lambda x: 0 <= x <= 10),
    "base_prediction": Range(float, "|x| ≤ 1e100", lambda x: abs(x) <= LARGEST_TARGET),
    "residual_tol": _NOT_NEGATIVE,
    "validation_fraction": Range(float, "0 ≤ x < 1", lambda x: 0 <= x < 1),
    "n_iter_no_change": _AT_LEAST_ONE,
    "subsample": Range(float, "0 < x ≤ 1", lambda x: 0 < x <= 1),
    "random_state": Range(int, "0 ≤ x ≤ 4294967295", lambda x: 0 <= x < 2**32),
    "max_delta_step": Range(float, "x > 0", lambda x: x > 0),
    "reg_lambda": _NOT_NEGATIVE,
    "gamma": _NOT_NEGATIVE,
    "min_child_weight": _NOT_NEGATIVE,
}
CHOICES: dict[str, tuple[str, ...]] = {"task": get_args(Task), "method": get_args(Method)}


def _checked_number(name: str, value: Any) -> int | float:
    allowed = RANGES[name]
    whole = allowed.number_type is int
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    try:
        if is_number and math.isfinite(value) and allowed.contains(value):
            return allowed.number_type(value)
    except OverflowError:
        pass
    code = "setting_whole_number" if whole else "setting_number"
    raise InputError(code, name=name, value=value, allowed=allowed.written)
