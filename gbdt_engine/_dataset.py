"""A DataFrame as the arrays that the algorithm works on."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from gbdt_engine._arrays import Floats, Indices, Mask
from gbdt_engine._errors import InputError
from gbdt_engine._settings import LARGEST_TARGET, Label, Settings
from gbdt_engine._tasks import ManyClasses, Regression, Task, TwoClasses

UNSEEN = -1.0  # the code of a category that the table never had
_YES_LIKE = {"yes", "true", "1", "是"}


@dataclass(frozen=True, eq=False)
class Feature:
    """A date is a number to the algorithm: seconds since 1970."""

    name: Hashable
    kind: Literal["number", "category", "date"]
    categories: tuple[Any, ...] = ()  # in the table's order, with None for a blank

    def encode(self, column: "pd.Series[Any]") -> Floats:
        if self.kind == "category":
            codes = {category: code for code, category in enumerate(self.categories)}
            places, distinct = _distinct_cells(column)
            return np.array([codes.get(cell, UNSEEN) for cell in distinct], dtype=np.float64)[places]
        return _as_seconds(column) if self.kind == "date" else _as_numbers(column)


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
    _check_frame(frame)
    if missing := [feature.name for feature in features if feature.name not in frame.columns]:
        raise InputError("missing_column", columns=missing)
    return np.array([feature.encode(frame[feature.name]) for feature in features])


def prepare(frame: pd.DataFrame, target: Hashable, settings: Settings) -> Dataset:
    _check_frame(frame)
    if target not in frame.columns:
        raise InputError("unknown_column", column=target, columns=list(frame.columns))
    if frame.shape[1] == 1:
        raise InputError("no_feature", column=target)
    columns = dict(frame.items())
    labels = columns.pop(target)
    kept = np.flatnonzero(~_is_blank(labels))
    if len(kept) == 0:
        raise InputError("no_rows", column=target)

    task, observed = _read_target(labels, kept, settings)
    features = tuple(_describe(_kept(column, kept)) for column in columns.values())
    values = np.array([feature.encode(columns[feature.name])[kept] for feature in features])
    return Dataset(target, task, features, values, observed, kept + 1, len(frame))


def label_text(label: Any) -> str:
    """A class or a category as people write it: 1, not 1.0."""
    return str(_plain(label))


def _check_frame(frame: pd.DataFrame) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("not_a_frame", got=type(frame).__name__)
    if not frame.columns.is_unique:
        raise InputError("repeated_column", column=frame.columns[frame.columns.duplicated()][0])


def _kept(column: "pd.Series[Any]", rows: Indices) -> "pd.Series[Any]":
    return column if len(rows) == len(column) else column.iloc[rows]


def _cells(column: "pd.Series[Any] | pd.api.extensions.ExtensionArray") -> list[Any]:
    """The column as Python values, with None for every sort of blank."""
    return [
        None if blank or (isinstance(cell, str) and not cell.strip()) else cell
        for cell, blank in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _distinct_cells(column: "pd.Series[Any]") -> tuple[Indices, list[Any]]:
    """Each row's place in a list of the column's cells, in the table's order and with None for a blank."""
    try:
        places, distinct = column.array.factorize(use_na_sentinel=False)
    except TypeError:
        raise InputError("not_plain_values", column=column.name) from None
    return places, _cells(distinct)


def _is_blank(column: "pd.Series[Any]") -> Mask:
    places, distinct = _distinct_cells(column)
    return np.array([cell is None for cell in distinct], dtype=np.bool_)[places]


def _plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    return int(label) if isinstance(label, float) and label.is_integer() and abs(label) < 1e16 else label


def _kind(column: "pd.Series[Any]") -> Literal["number", "category", "date"]:
    inferred = pd.api.types.infer_dtype(column, skipna=True)
    if inferred in ("integer", "floating", "mixed-integer-float", "decimal"):
        return "number"
    return "date" if inferred in ("datetime64", "datetime", "date") else "category"


def _describe(column: "pd.Series[Any]") -> Feature:
    kind = _kind(column)
    categories = dict.fromkeys(_distinct_cells(column)[1]) if kind == "category" else ()
    return Feature(column.name, kind, tuple(categories))


def _as_numbers(column: "pd.Series[Any]") -> Floats:
    if not pd.api.types.is_numeric_dtype(column):
        cells = pd.Series(_cells(column), name=column.name, dtype=object)
        column = pd.to_numeric(cells, errors="coerce")
        _refuse_first("not_a_number", cells, column.isna() & cells.notna())
    numbers = np.asarray(column.array, dtype=np.float64)
    _refuse_first("not_finite", column, np.isinf(numbers))
    return numbers


def _as_seconds(column: "pd.Series[Any]") -> Floats:
    cells = pd.Series(_cells(column), name=column.name, dtype=object)
    moments = pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
    _refuse_first("not_a_date", cells, moments.isna() & cells.notna())
    naive = moments.dt.tz_localize(None).to_numpy(dtype="datetime64[us]")
    return np.asarray((naive - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def _refuse_first(code: str, column: "pd.Series[Any]", faulty: Any) -> None:
    if faulty.any():
        row = int(np.argmax(faulty))
        raise InputError(code, column=column.name, row=row + 1, value=str(column.iloc[row]))


def _read_target(column: "pd.Series[Any]", kept: Indices, settings: Settings) -> tuple[Task, Floats]:
    kind = _kind(column)
    if kind == "date":
        raise InputError("date_target", column=column.name)
    if kind == "number":
        _as_numbers(column)  # refuses infinities
    labels = _kept(column, kept)
    distinct = _describe(labels).categories or tuple(labels.unique().tolist())
    inferred = "binary" if len(distinct) <= 2 else "regression" if kind == "number" else "multiclass"
    name = settings.task or inferred

    if name == "regression":
        numbers = _as_numbers(column)
        _refuse_first("target_too_large", column, np.abs(numbers) > LARGEST_TARGET)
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
