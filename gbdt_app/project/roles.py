"""Columns that a model should not learn from: identifiers, and those that give the target away."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.tables import limits
from gbdt_app.tables.cells import fold
from gbdt_app.tables.layout import default_name, is_headerless
from gbdt_app.tables.table import Table
from gbdt_engine._inspect import Note

LARGE_TABLE_ROWS = 50  # below this, chance explains a nearly unique column or a perfect one
_LEAST_UNIQUE_TEXTS = 6  # fewer may be a few categories that happen to come once each
_NEARLY_ALL = 0.9
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w{2,}")
_ROW_LABELS = re.compile(r"unnamed: 0(\.\d+)?|row[._ ]?(name|label)s?|\.\.\.1|level_0|obs|_n_")
_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|identifier|no|nr|num|number|name|phone|mobile|ssn)|id .*|.* (code|key|ref)|.*#"
    r"|index|idx|key|row|serial|(user|sur|nick|first|last|full)name"
    r"|(user|customer|student|patient|passenger|employee|emp|member|row|record|order|item)(id|no|number)"
    r"|.*([編编序学學座工單单帳账][号號]|[號号代][碼码]|[^a-z]id|姓名|[電电][話话])|名字|手[機机]"
)


def counting_notes(table: Table, features: Sequence[str]) -> tuple[Note, ...]:
    """For features that are 1, 2, 3, … or 0, 1, 2, …, beside others."""
    numbers = {
        name: table.frame[name] for name in features if table.kind(name) == "number" and len(table) > 3
    }
    counting = (name for name, column in numbers.items() if set(column - column.index) in ({0}, {1}))
    return tuple(Note("counts_rows", column=name) for name in counting if len(features) > 1)


def identifier_columns(table: Table, target: str, left_out: Collection[str] = ()) -> tuple[Note, ...]:
    """One note for each further column to leave out. At least one feature always stays."""
    features = [name for name in table.names if name != target and name not in left_out]
    notes = [Note(code, column=name) for name in features if (code := why_identifier(table, name))]
    return tuple(notes[: len(features) - 1])


def why_identifier(table: Table, name: str) -> str | None:
    """The code of the note that says why a column is an identifier, or None if it is not one."""
    column, kind = table.frame[name].dropna(), table.kind(name)
    if len(column) < 2 or kind in ("date", "time") or (kind == "number" and (column % 1 != 0).any()):
        return None
    distinct = column.nunique()
    is_unique = distinct >= (_NEARLY_ALL if len(column) >= LARGE_TABLE_ROWS else 1) * len(column)
    unnamed = name == table.names[0] == default_name(0) and not is_headerless(table.names)
    if (unnamed or _ROW_LABELS.fullmatch(fold(name))) and distinct == len(table):
        return "identifier_index"
    # A pupil who sits an exam twice does not make the names a category.
    mostly_differs = is_unique or (kind == "category" and 2 * distinct > len(column))
    if mostly_differs and _ID_NAME.fullmatch(name_in_words(name)):
        return "identifier_named"
    if kind != "category":
        return None
    sample = column.head(LARGE_TABLE_ROWS)
    if 2 * sum(bool(_EMAIL.search(text[:200])) for text in sample) > len(sample):
        return "identifier_email"
    return "identifier_text" if is_unique and len(column) >= _LEAST_UNIQUE_TEXTS else None


def name_in_words(name: str) -> str:
    """PassengerId, passenger_id and "Passenger ID." all become "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def giveaway_notes(table: Table, target: str, features: Sequence[str]) -> tuple[Note, ...]:
    """Warnings for features that alone predict the target of a large table almost perfectly."""
    if len(features) < 2:
        return ()
    return tuple(
        Note("gives_target_away", warning=True, column=name, target=target)
        for name in features
        if name != target and _gives_away(table, name, target)
    )


def _gives_away(table: Table, name: str, target: str) -> bool:
    pairs = table.frame[[name, target]].dropna()
    feature, answer = pairs[name], pairs[target]
    answers = answer.nunique()
    if len(pairs) < max(LARGE_TABLE_ROWS, len(table) / 2) or answers < 2 or feature.nunique() < 2:
        return False
    codes = pd.Series(pd.factorize(answer)[0], index=pairs.index)
    misses_by_guessing = len(pairs) - codes.value_counts().max()
    # Values shared by several rows each: with one row a value, any column would "predict" anything.
    if feature.nunique() * 5 <= len(pairs) and misses_by_guessing >= 5:
        hits = codes.groupby([feature, codes]).size().groupby(level=0).max().sum()
        if len(pairs) - hits <= 0.02 * misses_by_guessing:
            return True
    if table.kind(name) == "category":
        return False
    if answers <= limits.MAX_CLASSES:
        return bool(misses_by_guessing >= 5) and _ranges_are_apart(feature, codes)
    return table.kind(target) != "category" and bool(
        abs(np.corrcoef(feature.rank(), answer.rank())[0, 1]) > 0.999
    )


def _ranges_are_apart(feature: "pd.Series[Any]", codes: "pd.Series[Any]") -> bool:
    ranges = feature.groupby(codes).agg(["min", "max"]).sort_values("min")
    return bool((ranges["min"].to_numpy()[1:] > ranges["max"].to_numpy()[:-1]).all())
