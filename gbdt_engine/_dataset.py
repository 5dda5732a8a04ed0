"""A DataFrame as the arrays that the algorithm works on."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gbdt_engine._arrays import Floats, Indices
from gbdt_engine._errors import InputError
from gbdt_engine._features import Feature, as_numbers, distinct_values, is_blank, kind_of, refuse_first
from gbdt_engine._frames import columns_of, target_among
from gbdt_engine._settings import LARGEST_TARGET, Label, Settings
from gbdt_engine._tasks import ManyClasses, Regression, Task, TwoClasses

_YES_LIKE = {"yes", "true", "1", "是"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target."""

    target: Hashable
    task: Task
    features: tuple[Feature, ...]
    values: Floats  # columns × rows
    observed: Floats  # rows × outputs
    row_numbers: Indices  # each row's id: its place in the table, from 1
    table_rows: int

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.task.classes

    @property
    def owner_names(self) -> list[str | None]:
        return [None if owner is None else label_text(owner) for owner in self.task.owners]

    @cached_property
    def class_of_row(self) -> Indices:
        return self.task.class_of_row(self.observed)

    def encode(self, frame: pd.DataFrame) -> Floats:
        return encode(self.features, frame)


def encode(features: tuple[Feature, ...], frame: pd.DataFrame) -> Floats:
    """New rows as values, columns × rows. Columns are matched by name."""
    columns = columns_of(frame)
    if missing := [feature.name for feature in features if feature.name not in columns]:
        raise InputError("missing_column", columns=missing)
    return np.array([feature.encode(columns[feature.name]) for feature in features])


def prepare(frame: pd.DataFrame, target: Hashable, settings: Settings) -> Dataset:
    columns = columns_of(frame)
    target = target_among(list(columns), target)
    if len(columns) == 1:
        raise InputError("no_feature", column=target)
    labels = columns.pop(target)
    kept = np.flatnonzero(~is_blank(labels))
    if len(kept) == 0:
        raise InputError("no_rows", column=target)

    task, observed = _read_target(labels, kept, settings)
    features = tuple(Feature.of(_kept(column, kept)) for column in columns.values())
    values = np.array([feature.encode(columns[feature.name])[kept] for feature in features])
    return Dataset(target, task, features, values, observed, kept + 1, len(frame))


def label_text(label: Any) -> str:
    """A class or a category as people write it: 1, not 1.0."""
    return str(_plain(label))


def _kept(column: "pd.Series[Any]", rows: Indices) -> "pd.Series[Any]":
    return column if len(rows) == len(column) else column.iloc[rows]


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    return int(label) if isinstance(label, float) and label.is_integer() and abs(label) < 1e16 else label


def _read_target(column: "pd.Series[Any]", kept: Indices, settings: Settings) -> tuple[Task, Floats]:
    kind = kind_of(column)
    if kind == "date":
        raise InputError("date_target", column=column.name)
    if kind == "number":
        as_numbers(column)  # refuses infinities
    labels = _kept(column, kept)
    distinct = tuple(labels.unique().tolist()) if kind == "number" else distinct_values(labels)
    inferred = "binary" if len(distinct) <= 2 else "regression" if kind == "number" else "multiclass"
    name = settings.task or inferred

    if name == "regression":
        numbers = as_numbers(column)
        refuse_first("target_too_large", column, np.abs(numbers) > LARGEST_TARGET)
        return Regression(), numbers[kept, None]

    classes = sorted(
        map(_plain, distinct), key=lambda c: (0, c, "") if isinstance(c, Real) else (1, 0, str(c))
    )
    if len(classes) == 1:
        raise InputError("one_class", column=column.name, value=label_text(classes[0]))
    task: Task = ManyClasses(tuple(classes))
    if name == "binary":
        if len(classes) > 2:
            raise InputError("not_two_classes", column=column.name, count=len(classes))
        positive = _positive_class(classes, settings.positive_class)
        task = TwoClasses(tuple(sorted(classes, key=lambda label: label == positive)))
    codes = Feature(column.name, "category", task.classes).encode(labels)
    return task, np.equal.outer(codes, task.output_classes).astype(np.float64)


def _positive_class(classes: list[Label], chosen: Label | None) -> Label:
    if chosen is None:
        return max(reversed(classes), key=lambda label: label_text(label).strip().casefold() in _YES_LIKE)
    for spelling in (label_text, lambda label: label_text(label).strip().casefold()):
        for label in classes:
            if label == chosen or spelling(label) == spelling(chosen):
                return label
    raise InputError("unknown_class", value=label_text(chosen), classes=[label_text(c) for c in classes])
