"""Guesses which column is the target, and which of two classes is the positive one."""

import re
from collections.abc import Collection
from functools import partial

import numpy as np

from gbdt_app.project.roles import name_in_words, why_identifier
from gbdt_app.tables import limits
from gbdt_app.tables.cells import fold
from gbdt_app.tables.files.layout import is_headerless
from gbdt_app.tables.table import Table
from gbdt_app.tables.values import filled
from gbdt_engine._inspect import LARGEST_TARGET

# These say outright that a column is the target. The earlier ones win.
_TARGET_NAMES = (
    ("target", "目标", "目標", "目标值", "目標值"),
    ("label", "labels", "标签", "標籤"),
    ("outcome", "response"),
)
_OUTCOMES = (
    "surviv(ed|al)|died|death|diagnosis|disease|disorder|stroke|species|variety|churn(ed)?|attrition|exited"
    "|default(ed)?|fraud|spam|admit(ted)?|approv(ed|al)|pass(ed)?|result|purchased?|bought|buys?|sold|play"
    "|satisfaction|chd|label|target|outcome|是否.*|.*(?:[結结]果|[診诊][斷断]|[違违][約约]|流失|存活|及格)"
)
_AMOUNTS = (
    "price|sales|charges|quality|grade|mpg|medv|profit|.*(?:[價价]格|[房售總总][價价]|成[績绩]|品[質质])"
)
# A name's points, from the first pattern that fits it. The last column gets 3 for its place alone.
_POINTS = [
    (re.compile(pattern), points)
    for pattern, points in (
        (f"((is|has) )?({_OUTCOMES})", 7),
        ("class|[類类][別别]", 6),  # it is also a pupil's class, or a ticket's
        (_AMOUNTS, 5.5),
        (f".* ({_OUTCOMES}|{_AMOUNTS})|({_OUTCOMES}) .*", 4),
        (f"({_AMOUNTS}) .*|(.* )?(income|salary|status|score)", 1.5),
    )
]
_BRACKETED = re.compile(r"[(\[（].*")
_NEGATION = re.compile(r"\b(?:not? |non ?|un|dis|i[nmlr])|[不非未]|[沒没]有?|[無无]")


def guess_target(table: Table, left_out: Collection[str] = ()) -> str:
    """Returns the likeliest column that can be fitted, if there is one."""
    # Where one column alone varies, no guess gives a model, and the usual target's refusal says why.
    varying = sum(count > 1 for count in table.distinct_counts.values())
    if varying > 1 and (likely := likely_targets(table, left_out)):
        return likely[0]
    return _named_target(table) or max(reversed(table.names), key=partial(_name_points, table))


def _name_points(table: Table, name: str) -> float:
    words = name_in_words(_BRACKETED.sub("", name))
    if words == "price" and table.kind(name) != "number":  # a band such as $$ describes the row
        return 0
    return next((points for pattern, points in _POINTS if pattern.fullmatch(words)), 0)


def _named_target(table: Table) -> str | None:
    keys = [fold(name) for name in table.names]
    for names in _TARGET_NAMES:
        for position in reversed(range(len(keys))):
            if keys[position] in names:
                return table.names[position]
    # After an x, y is as likely to be a coordinate.
    return table.names[keys.index("y")] if "y" in keys and "x" not in keys[: keys.index("y")] else None


def _can_be_fitted(table: Table, name: str) -> bool:
    count, kind = table.distinct_counts[name], table.kind(name)
    if kind == "number":
        return count > 1 and np.nanmax(np.abs(table.values[name])) <= LARGEST_TARGET
    return kind != "date" and 1 < count <= limits.MAX_CLASSES


def likely_targets(table: Table, left_out: Collection[str] = ()) -> list[str]:
    """Returns the columns that could be the target, the likeliest first."""
    named, counts = _named_target(table), table.distinct_counts
    # A target that is named so may well differ on every row of a small table.
    names = [name for name in table.names if name == named or not why_identifier(table, name)]
    possible = [name for name in names if name not in left_out and _can_be_fitted(table, name)]
    whole = [name for name in possible if 2 * len(filled(table.values[name])) > len(table)]
    # Identifiers and remarks often follow the target. Data sets without a header that end so start with it.
    last = table.names[-1] if is_headerless(table.names) or not whole else whole[-1]

    def likelihood(name: str) -> tuple[object, ...]:
        points = _name_points(table, name)
        is_unique_text = not points and table.kind(name) != "number" and counts[name] == len(table) > 2
        if name == last:
            points += 4.25 if counts[name] == 2 else 3
        points += (name == names[0]) + 0.2 * (counts[name] <= 5 and counts[name] < len(table) / 2)
        return name == named, name in whole, not is_unique_text, points

    return sorted(possible, key=likelihood, reverse=True)


def affirmed_class(table: Table, target: str) -> str | None:
    """Of two classes such as "fire" and "not fire", returns the one that the other negates."""
    if target not in table.names or table.kind(target) != "category":
        return None
    labels = table.distinct(target)
    for plain, negated in (labels, labels[::-1]) if len(labels) == 2 else ():
        wanted, words = name_in_words(plain).removeprefix("有"), name_in_words(negated)
        rests = (words[: found.start()] + words[found.end() :] for found in _NEGATION.finditer(words))
        if wanted and any(rest.removeprefix("有") == wanted for rest in rests):
            return str(plain)
    return None
