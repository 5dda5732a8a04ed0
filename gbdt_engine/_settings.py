"""The choices that shape a model."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, get_args

from gbdt_engine._errors import InputError

TaskName = Literal["binary", "multiclass", "regression"]
LossName = Literal["log_loss", "exponential", "squared_error", "absolute_error", "huber", "quantile"]
CriterionName = Literal["gini", "error"]
Label = str | int | float | bool

# Squares of numbers up to this size can be summed without overflow.
LARGEST_TARGET = 1e100


class Range(NamedTuple):
    number_type: type[int] | type[float]
    written: str
    contains: Callable[[Any], bool]


_AT_LEAST_ONE = Range(int, "x ≥ 1", lambda x: x >= 1)
_NOT_NEGATIVE = Range(float, "x ≥ 0", lambda x: x >= 0)


class Registration(NamedTuple):
    """Says where a method's code is, and which settings it uses besides those that all methods share."""

    module: str  # the name of its file in `_methods/`, and of its folder in `gbdt_app/methods/`
    settings: tuple[str, ...]


_OF_GRADIENT_BOOSTING = ("learning_rate", "base_prediction", "residual_tol", "subsample", "max_delta_step")
# This is the one list of methods. `Settings.method`, the flags and the sidebar offer them in this order.
METHODS = {
    "classic": Registration("boosting", (*_OF_GRADIENT_BOOSTING, "loss")),
    "xgboost": Registration("xgboost", (*_OF_GRADIENT_BOOSTING, "reg_lambda", "gamma", "min_child_weight")),
    "adaboost": Registration("adaboost", ("learning_rate", "criterion")),
    "forest": Registration("forest", ("max_features",)),
}


def _setting(default: Any, allowed: Range | tuple[str, ...], **only_for: tuple[str, ...]) -> Any:
    """`only_for` names other settings, and the values that they must have for this one to matter."""
    return field(default=default, metadata={"allowed": allowed, "only_for": only_for})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """docs/algorithm.md explains each field. The flags, the sidebar and storage all follow this list."""

    learning_rate: float = _setting(0.1, Range(float, "0 < x ≤ 10", lambda x: 0 < x <= 10))
    max_leaf_nodes: int = _setting(8, Range(int, "x ≥ 2", lambda x: x >= 2))
    n_estimators: int = _setting(100, _AT_LEAST_ONE)
    max_depth: int | None = _setting(None, _AT_LEAST_ONE)
    min_samples_leaf: int = _setting(1, _AT_LEAST_ONE)
    task: TaskName | None = _setting(None, get_args(TaskName))
    positive_class: Label | None = None
    decimals: int | None = _setting(None, Range(int, "0 ≤ x ≤ 10", lambda x: 0 <= x <= 10))
    base_prediction: float | None = _setting(None, Range(float, "|x| ≤ 1e100", lambda x: abs(x) <= 1e100))
    residual_tol: float | None = _setting(None, _NOT_NEGATIVE)
    validation_fraction: float = _setting(0.0, Range(float, "0 ≤ x < 1", lambda x: 0 <= x < 1))
    n_iter_no_change: int | None = _setting(None, _AT_LEAST_ONE)
    subsample: float = _setting(1.0, Range(float, "0 < x ≤ 1", lambda x: 0 < x <= 1))
    random_state: int = _setting(0, Range(int, "0 ≤ x ≤ 4294967295", lambda x: 0 <= x < 2**32))
    max_delta_step: float | None = _setting(None, Range(float, "x > 0", lambda x: x > 0))
    method: str = _setting("classic", tuple(METHODS))
    reg_lambda: float = _setting(0.0, _NOT_NEGATIVE)
    gamma: float = _setting(0.0, _NOT_NEGATIVE)
    min_child_weight: float = _setting(0.0, _NOT_NEGATIVE)
    loss: LossName | None = _setting(None, get_args(LossName))
    alpha: float = _setting(0.9, Range(float, "0 < x < 1", lambda x: 0 < x < 1), loss=("huber", "quantile"))
    max_features: int | None = _setting(None, _AT_LEAST_ONE)
    criterion: CriterionName = _setting("gini", get_args(CriterionName))

    def __post_init__(self) -> None:
        for name, default in DEFAULTS.items():
            value = getattr(self, name)
            if value is None and default is None:
                continue
            if name in RANGES:
                object.__setattr__(self, name, _checked_number(name, value))
            elif name in CHOICES and value not in CHOICES[name]:
                raise InputError("setting_choice", name=name, value=value, choices=CHOICES[name])
        if self.n_iter_no_change is not None and self.validation_fraction == 0:
            raise InputError("early_stop_needs_held_out")


DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Settings)}
_ALLOWED = {each.name: each.metadata["allowed"] for each in fields(Settings) if each.metadata}
RANGES = {name: allowed for name, allowed in _ALLOWED.items() if isinstance(allowed, Range)}
CHOICES: dict[str, tuple[str, ...]] = {
    name: allowed for name, allowed in _ALLOWED.items() if name not in RANGES
}


def _conditions(setting: Field[Any]) -> dict[str, tuple[str, ...]]:
    methods = tuple(name for name, method in METHODS.items() if setting.name in method.settings)
    return {"method": methods} if methods else dict(setting.metadata.get("only_for", {}))


# For each setting that does not always matter, this gives the values that other settings must have.
ONLY_FOR = {each.name: _conditions(each) for each in fields(Settings) if _conditions(each)}
# These are refused where they do not apply. The other settings merely have no effect there.
REFUSED_ELSEWHERE = (
    "base_prediction",
    "residual_tol",
    "subsample",
    "max_delta_step",
    "max_features",
    "criterion",
)


def applies(name: str, settings: Settings) -> bool:
    return all(getattr(settings, other) in values for other, values in ONLY_FOR.get(name, {}).items())


def out_of_place(settings: Settings) -> str | None:
    """Returns the name of a setting that asks for something which the method cannot do, if any."""
    chosen = (name for name in REFUSED_ELSEWHERE if getattr(settings, name) != DEFAULTS[name])
    return next((name for name in chosen if not applies(name, settings)), None)


def _checked_number(name: str, value: Any) -> int | float:
    allowed = RANGES[name]
    whole = allowed.number_type is int
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    with suppress(OverflowError):
        if is_number and math.isfinite(value) and allowed.contains(value):
            return allowed.number_type(value)
    code = "setting_whole_number" if whole else "setting_number"
    raise InputError(code, name=name, value=value, allowed=allowed.written)
