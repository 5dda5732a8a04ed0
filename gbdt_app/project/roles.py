"""Guesses about what columns are for: the target, identifiers, and columns that give the target away."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gbdt_app.tables import limits
from gbdt_app.tables.cells import fold
from gbdt_app.tables.layout import default_name, is_headerless
from gbdt_app.tables.table import Table
from gbdt_engine._inspect import Note

LARGE_TABLE_ROWS = 50  # below this, chance explains a unique column or a perfect one
_NEARLY_ALL = 0.9
_TARGET_NAMES = (
    ("target", "目标", "目標", "目标值", "目標值"),
    ("label", "labels", "标签", "標籤"),
    ("outcome", "response"),
    ("class", "类别", "類別"),
)
_OUTCOME = re.compile(
    r"\b(surviv|species|diagnos|churn|default|admit|pass(ed)?\b|result|quality|price|grade|approv|purchas|fraud"
    r"|spam|disease|disorder|income|salary|sales|charges|play|mpg|medv|chd|class\b|label|target)|是否|[結结]果|[價价]格"
)
_ROW_LABELS = re.compile(r"unnamed: 0(\.\d+)?|row[._ ]?(name|label)s?|\.\.\.1|level_0|obs|_n_")
_ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|identifier|no|nr)|id .*|#|index|idx|key|row( num(ber)?)?|serial( number)?"
    r"|(full |first |last )?name|(user|customer|student|patient|passenger|row|record|order|item)(id| number)"
    r"|.*([编編序学學座][号號]|[^a-z]id)|姓名"
)


def guess_target(table: Table) -> str:
    """A column named like a target, else the last; but one that can be fitted, if there is any."""
    usual = _named_target(table) or table.names[-1]
    return usual if _can_be_target(table, usual) else next(iter(likely_targets(table)), usual)


def _named_target(table: Table) -> str | None:
    keys = [fold(name) for name in table.names]
    for names in _TARGET_NAMES:
        for position in reversed(range(len(keys))):
            if keys[position] in names:
                return table.names[position]
    # After an x, y is as likely to be a coordinate.
    return table.names[keys.index("y")] if "y" in keys and "x" not in keys[: keys.index("y")] else None


def _can_be_target(table: Table, name: str) -> bool:
    kind = table.kind(name)
    return kind == "number" or (kind != "date" and table.frame[name].nunique() <= limits.MAX_CLASSES)


def likely_targets(table: Table) -> list[str]:
    """The columns that could be the target, the likeliest first."""
    named, counts = _named_target(table), table.frame.nunique()
    names = [name for name in table.names if not _why_identifier(table, name)]

    def likelihood(name: str) -> tuple[object, ...]:
        is_unique_text = table.kind(name) != "number" and counts[name] == len(table) > 2
        place = 2 * (name == table.names[-1]) + (name == names[0])
        has_few = counts[name] <= 5 and counts[name] < len(table) / 2
        return (
            name == named,
            not is_unique_text,
            3 * bool(_OUTCOME.search(_words(name))) + place + has_few / 2,
        )

    possible = [name for name in names if counts[name] > 1 and _can_be_target(table, name)]
    return sorted(possible, key=likelihood, reverse=True)


def counting_notes(table: Table, features: Sequence[str]) -> tuple[Note, ...]:
    """For features that are 1, 2, 3, … or 0, 1, 2, …, beside others."""
    numbers = {
        name: table.frame[name] for name in features if table.kind(name) == "number" and len(table) > 3
    }
    counting = (name for name, column in numbers.items() if set(column - column.index) in ({0}, {1}))
    return tuple(Note("counts_rows", column=name) for name in counting if len(features) > 1)


def identifier_columns(table: Table, target: str) -> tuple[Note, ...]:
    """One note for each column to leave out. At least one feature always stays."""
    features = [name for name in table.names if name != target]
    notes = [Note(code, column=name) for name in features if (code := _why_identifier(table, name))]
    return tuple(notes[: len(features) - 1])


def _why_identifier(table: Table, name: str) -> str | None:
    column, kind = table.frame[name].dropna(), table.kind(name)
    if len(column) < 2 or kind in ("date", "time") or (kind == "number" and (column % 1 != 0).any()):
        return None
    distinct = column.nunique()
    nearly_unique = len(column) >= LARGE_TABLE_ROWS and distinct >= _NEARLY_ALL * len(column)
    unnamed = name == table.names[0] == default_name(0) and not is_headerless(table.names)
    if (unnamed or _ROW_LABELS.fullmatch(fold(name))) and distinct == len(table):
        return "identifier_index"
    if (distinct == len(column) or nearly_unique) and _ID_NAME.fullmatch(_words(name)):
        return "identifier_named"
    return "identifier_text" if kind == "category" and nearly_unique else None


def _words(name: str) -> str:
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
