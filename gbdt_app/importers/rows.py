"""Reads the caller's X and y as the library's model reads them."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.importers.dump import Categories, Dump, Fork
from gbdt_engine import InputError
from gbdt_engine._inspect import TASKS, Dataset, Feature, encode, label_text
from gbdt_engine._inspect_pandas import SeriesColumn, columns_of

Places = dict[int, dict[int, int]]  # by category column: each of the library's codes → ours


def as_frame(table: Any, names: Sequence[Hashable] | None = None) -> pd.DataFrame:
    """Returns the rows as a DataFrame. An array's columns take the `names` by position."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        raise InputError("one_row_needs_a_frame", write="X.iloc[[0]]")
    if not isinstance(table, np.ndarray | list) or np.ndim(table) != 2:
        raise InputError("not_rows", got=type(table).__name__)
    frame = pd.DataFrame(table).infer_objects()
    if names is not None and len(names) != frame.shape[1]:
        raise InputError("wrong_column_count", count=frame.shape[1], expected=len(names))
    return frame.set_axis(list(names or [f"x{place}" for place in frame]), axis=1)


def in_models_order(table: Any, dump: Dump) -> pd.DataFrame:
    names = None if dump.names is None else list(dump.names)
    frame = as_frame(table, names)
    if not frame.columns.is_unique:
        raise InputError("repeated_column", column=frame.columns[frame.columns.duplicated()][0])
    if names is None:
        if frame.shape[1] != dump.column_count:
            raise InputError("wrong_column_count", count=frame.shape[1], expected=dump.column_count)
        return frame
    # LightGBM writes a space in a name as an underscore.
    own = {re.sub(r"\s", "_", str(name)): name for name in frame} | {str(name): name for name in frame}
    if missing := [name for name in names if name not in own]:
        raise InputError("model_needs_columns", columns=missing)
    return frame[[own[name] for name in names]]


def dataset(frame: pd.DataFrame, y: Any, dump: Dump) -> tuple[Dataset, Places]:
    by_code = _categories(frame, dump)
    features = tuple(
        Feature(
            name,
            "category",
            tuple(dict.fromkeys([*by_code[at].values(), *SeriesColumn(frame[name]).distinct, None])),
        )
        if at in by_code
        else Feature(name, "number")
        for at, name in enumerate(frame)
    )
    if y is None or isinstance(y, str):
        raise InputError("y_needed")
    labels = y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y
    if np.ndim(labels) != 1 or len(labels) != len(frame) or not len(frame):
        raise InputError("y_does_not_match_rows", rows=len(frame), shape=np.shape(labels))
    if isinstance(labels, pd.Series) and _is_reordered(labels.index, frame.index):
        raise InputError("y_in_other_order")
    labels = pd.Series(labels)
    if labels.isna().any():
        raise InputError("y_has_blanks")
    target = "y" if labels.name is None else labels.name
    task = TASKS[dump.task](_classes(dump))
    if task.classes:
        codes = Feature(target, "category", task.classes).encode(SeriesColumn(labels.astype(object)))
        _check_classes(labels, codes, task.classes)
        observed = np.equal.outer(codes, task.output_classes).astype(np.float64)
    else:
        observed = Feature(target, "number").encode(SeriesColumn(pd.Series(labels, name=target)))[:, None]
    numbers = np.arange(1, len(frame) + 1)
    places = {at: {code: place for place, code in enumerate(own)} for at, own in by_code.items()}
    values = encode(features, columns_of(frame))
    return Dataset(target, task, features, values, observed, numbers, len(frame)), places


def _is_reordered(labels: "pd.Index[Any]", rows: "pd.Index[Any]") -> bool:
    """Tells whether y has X's index in another order. An array's RangeIndex says nothing of y's order."""
    return not isinstance(rows, pd.RangeIndex) and not labels.equals(rows) and set(labels) == set(rows)


def _classes(dump: Dump) -> tuple[Any, ...]:
    if dump.task == "regression":
        return ()
    if dump.classes is None:
        return tuple(range(max(len(dump.start), 2)))
    return tuple(np.asarray(dump.classes).tolist())


def _check_classes(labels: "pd.Series[Any]", codes: Any, classes: tuple[Any, ...]) -> None:
    names = [*map(label_text, classes)]
    if (codes < 0).any():
        raise InputError("unknown_class", value=label_text(labels.iloc[codes.argmin()]), classes=names)
    if absent := [name for code, name in enumerate(names) if not (codes == code).any()]:
        raise InputError("y_lacks_classes", classes=absent)


def _categories(frame: pd.DataFrame, dump: Dump) -> dict[int, dict[int, Any]]:
    """Returns each column's categories by code. If the cells are the codes, it lists those in splits."""
    typed = [at for at, name in enumerate(frame) if frame[name].dtype == "category"]
    if dump.categories_in_order and len(typed) != len(dump.categories_in_order):
        raise InputError("category_columns_differ", count=len(typed), expected=len(dump.categories_in_order))
    named = dump.categories | dict(zip(typed, dump.categories_in_order, strict=False))
    asked = {column: set[int]() for column, own in named.items() if own is None}
    for node in (node for trees in dump.rounds for nodes in trees for node in nodes) if asked else ():
        if isinstance(node, Fork) and isinstance(node.rule, Categories) and node.column in asked:
            asked[node.column] |= node.rule.listed
    return {
        column: {code: code for code in sorted(asked[column])}
        if own is None
        else dict(enumerate(each for each in own if not pd.isna(each)))
        for column, own in named.items()
    }
