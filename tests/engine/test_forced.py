"""Questions that the learner chose in place of the best one."""

from dataclasses import replace

import numpy as np
import pytest

from gbdt_engine._errors import Note
from gbdt_engine._forced import ForcedSplit
from tests.engine.support import (
    ARTICLE,
    ARTICLE_SETTINGS,
    STUMP,
    leaves,
    notes,
    questions,
    splits,
    train,
)

POPCORN = ForcedSplit(1, None, "", "Likes popcorn", "equals", "No")
pytestmark = pytest.mark.usefixtures("each_search")


def test_a_forced_root_is_asked_and_the_search_goes_on_below_it():
    trace = train(ARTICLE, [replace(POPCORN, column="Age", test="at_most", value=15)], **ARTICLE_SETTINGS)
    assert questions(trace) == ["Age ≤ 15.0", "Favorite color = Green"]
    assert [split.forced for split in splits(trace)] == [True, False]
    assert [split.gain for split in splits(trace)] == pytest.approx([1 / 3, 1])
    assert not any(split.forced for split in splits(trace, 2))


def test_forcing_the_best_question_changes_no_score():
    forced = train(ARTICLE, [replace(POPCORN, column="Favorite color", value="Red")], **ARTICLE_SETTINGS)
    assert np.array_equal(forced.scores, train(ARTICLE, **ARTICLE_SETTINGS).scores)


def test_a_forced_leaf_splits_before_one_that_gains_more():
    forced = ForcedSplit(1, None, "y", "x", "at_most", 0.5)
    trace = train({"x": range(4), "y": [0, 0, 50, 60]}, [forced], **STUMP | {"max_leaf_nodes": 3})
    assert questions(trace) == ["x ≤ 1.5", "x ≤ 0.5"]


def test_only_the_named_round_and_class_are_forced():
    forced = ForcedSplit(2, "b", "", "x", "at_most", 0.5)
    trace = train({"x": range(6), "y": list("aabbcc")}, [forced], n_estimators=2)
    assert [[tree.splits[0].forced for tree in trees] for trees in trace.rounds] == [
        [False, False, False],
        [False, True, False],
    ]


@pytest.mark.parametrize(
    ("question", "yes_rows"),
    [
        (("x", "at_most", 1, False), (1,)),
        (("x", "at_most", 1, True), (1, 3)),
        (("x", "is_blank"), (3,)),
        (("text", "equals", None), (2,)),
    ],
)
def test_blanks_can_be_forced_either_way(question, yes_rows):
    table = {"x": [1, 2, np.nan], "text": ["a", None, "b"], "y": [1, 2, 3]}
    assert next(iter(leaves(train(table, [ForcedSplit(1, None, "", *question)], **STUMP)))) == yes_rows


def test_a_forced_split_survives_pruning():
    trace = train(ARTICLE, [POPCORN], **ARTICLE_SETTINGS, method="xgboost", gamma=999)
    assert [split.pruned for split in splits(trace)] == [False, True]


def test_a_forced_split_keeps_its_meaning_when_rows_and_columns_move():
    shuffled = ARTICLE.iloc[::-1, [2, 1, 0, 3]]
    assert questions(train(shuffled, [POPCORN], **ARTICLE_SETTINGS))[0] == "Likes popcorn = No"


@pytest.mark.parametrize(
    ("change", "settings", "code"),
    [
        ({"column": "gone"}, {}, "forced_no_column"),
        ({"value": "Maybe"}, {}, "forced_no_column"),
        ({"column": "Age"}, {}, "forced_no_column"),
        ({"column": "Age", "test": "at_most"}, {}, "forced_no_column"),
        ({"round": 3}, {}, "forced_no_tree"),
        ({"tree_class": "Yes"}, {}, "forced_no_tree"),
        ({"path": "yyy"}, {}, "forced_no_node"),
        ({"column": "Age", "test": "at_most", "value": 100}, {}, "forced_cannot_split"),
        ({"column": "Age", "test": "at_most", "value": 13}, {"min_samples_leaf": 2}, "forced_cannot_split"),
        ({"path": "n"}, {"max_depth": 1}, "forced_cannot_split"),
        ({"path": "nn"}, {}, "forced_cannot_split"),
    ],
)
def test_a_split_that_cannot_be_forced_is_skipped_and_reported(change, settings, code):
    forced = replace(POPCORN, **change)
    trace = train(ARTICLE, [forced], **ARTICLE_SETTINGS | settings)
    assert np.array_equal(trace.scores, train(ARTICLE, **ARTICLE_SETTINGS | settings).scores)
    assert notes(trace)[code] == Note(code, warning=True, round=forced.round, column=forced.column)
