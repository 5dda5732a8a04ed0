"""Finds the columns that a model should not learn from: identifiers, and those that leak the target."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from gbdt_app.tables import limits
from gbdt_app.tables.cells import fold
from gbdt_app.tables.files.layout import default_name, is_headerless
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import ValueArray, filled, is_blank, ranks
from gbdt_engine._inspect import ArrayColumn, Indices, Note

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
    """Returns a note for each feature that runs 1, 2, 3, … or 0, 1, 2, …, unless it is the only one."""
    if len(features) < 2 or len(table) < 4:
        return ()
    numeric = (name for name in features if table.kind(name) == "number")
    positions = np.arange(len(table))
    counting = (name for name in numeric if set((table.values[name] - positions).tolist()) in ({0}, {1}))
    return tuple(Note("counts_rows", column=name) for name in counting)


def identifier_columns(table: Table, target: str, left_out: Collection[str] = ()) -> tuple[Note, ...]:
    """Returns one note for each further column to leave out. At least one feature always stays."""
    features = [name for name in table.names if name != target and name not in left_out]
    notes = [Note(code, column=name) for name in features if (code := why_identifier(table, name))]
    return tuple(notes[: len(features) - 1])


def why_identifier(table: Table, name: str) -> str | None:
    """Returns the code of the note that says why a column is an identifier, or None if it is not one."""
    column, kind = filled(table.values[name]), table.kind(name)
    if len(column) < 2 or kind in ("date", "time") or (kind == "number" and (column % 1 != 0).any()):
        return None
    distinct = table.distinct_counts[name]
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
    sample = column[:LARGE_TABLE_ROWS]
    if 2 * sum(bool(_EMAIL.search(text[:200])) for text in sample) > len(sample):
        return "identifier_email"
    return "identifier_text" if is_unique and len(column) >= _LEAST_UNIQUE_TEXTS else None


def name_in_words(name: str) -> str:
    """PassengerId, passenger_id and "Passenger ID." all become "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+|#", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def giveaway_notes(table: Table, target: str, features: Sequence[str]) -> tuple[Note, ...]:
    """Warns of target leakage: features that alone predict a large table's target almost perfectly."""
    if len(features) < 2:
        return ()
    return tuple(
        Note("gives_target_away", warning=True, column=name, target=target)
        for name in features
        if name != target and _gives_away(table, name, target)
    )


def _gives_away(table: Table, name: str, target: str) -> bool:
    has_both = ~is_blank(table.values[name]) & ~is_blank(table.values[target])
    feature, answer, count = table.values[name][has_both], table.values[target][has_both], int(has_both.sum())
    if count < max(LARGE_TABLE_ROWS, len(table) / 2):
        return False
    values, codes = _codes(feature), _codes(answer)
    value_count, answer_count = values.max() + 1, codes.max() + 1
    if answer_count < 2 or value_count < 2:
        return False
    misses_by_guessing = count - np.bincount(codes).max()
    # Each value must be shared by several rows. With one row a value, any column would "predict" anything.
    if value_count * 5 <= count and misses_by_guessing >= 5:
        pairs, sizes = np.unique(values * answer_count + codes, return_counts=True)
        np.maximum.at(hits := np.zeros(value_count, np.intp), pairs // answer_count, sizes)
        if count - hits.sum() <= 0.02 * misses_by_guessing:
            return True
    if table.kind(name) == "category":
        return False
    if answer_count <= limits.MAX_CLASSES:
        ranges = sorted(
            (own.min(), own.max()) for own in (feature[codes == code] for code in range(answer_count))
        )
        return bool(misses_by_guessing >= 5) and all(low > high for (_, high), (low, _) in pairwise(ranges))
    return table.kind(target) != "category" and bool(
        abs(np.corrcoef(ranks(feature), ranks(answer))[0, 1]) > 0.999
    )


def _codes(column: ValueArray) -> Indices:
    """Numbers a column's different values from 0. Sorting is the quicker way for all but text."""
    if column.dtype == object:
        return ArrayColumn("", column).factorized[0]
    return np.unique(column, return_inverse=True)[1]
