"""Each piece of advice is followed, and must give what it promised."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

from gbdt_app.lesson.advice import diagnose, remedies
from gbdt_app.lesson.maths.numbers import short
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.steps.paper import section_of
from gbdt_app.project.examples import example
from tests.engine.strategies import seeded
from tests.samples import ARTICLE, PROJECTS, lesson_of, projects
from tests.samples import _two_columns as two_columns

XOR = example("xor").with_settings(max_leaf_nodes=2, decimals=2, n_estimators=5)
BLOCKED = ARTICLE.with_settings(method="xgboost", decimals=None, min_child_weight=1, reg_lambda=1)
LINE = two_columns(range(100), [x > 30 for x in range(100)], n_estimators=3, validation_fraction=0.25)
ZIGZAG = two_columns(range(8), [0, 9, 1, 8, 2, 7, 3, 6], subsample=0.5, learning_rate=0.5, n_estimators=10)


def right(trace, rows):
    return int((trace.classify(trace.scores[-1]) == trace.data.class_of_row)[rows].sum())


def followed(project):
    """The codes of the advice, once each promise has been checked against a fit of its own."""
    old = project.train()
    advice = [note for note in diagnose(old) if note.code.startswith("try_")]
    for note in advice:
        said, new = note.details, project.with_settings(**note.details["changes"]).train()
        if note.code in ("try_lower_rate", "try_cap_outputs", "try_all_rows"):
            losses = new.training_losses[: said["count"] + 1]
            assert losses[-1] < losses[0] and all(b <= a + 1e-9 * losses[0] for a, b in pairwise(losses))
        elif note.code in ("try_exact", "try_more_leaves"):
            before, after = (each.training_losses[said["count"]] for each in (old, new))
            assert after < before and [said["before"], said["after"]] == [
                short(before).about,
                short(after).about,
            ]
        elif note.code == "try_unblock":
            assert any(len(tree.leaves()) > 1 for tree in new.rounds[0])
        elif note.code in ("try_going_on", "try_fewer_trees"):
            assert new.held_out_losses[-1] < old.held_out_losses[-1]
            assert said["after"] == short(new.held_out_losses[-1]).about
        else:
            rows = old.held_out if note.code == "try_more_trees_held_out" else ~old.held_out
            assert said["before"] == right(old, rows) < right(new, rows) == said["after"]
    return {note.code for note in advice}


def test_any_advice_on_a_random_project_keeps_its_promise():
    met = set()

    @seeded(100)
    @given(projects())
    def follow(project):
        met.update(followed(project))

    follow()
    assert len(met) >= 3


@seeded(30)
@given(projects(["adaboost"]))
def test_more_trees_are_never_advised_after_training_has_stopped_by_itself(project):
    more = {"try_more_trees", "try_more_trees_held_out", "try_going_on"}
    assert more.isdisjoint(followed(project)) or project.train().stopped_by == "n_estimators"


@pytest.mark.parametrize(
    ("project", "advice"),
    [
        (PROJECTS["overshoot"], {"try_lower_rate", "try_cap_outputs"}),
        (ARTICLE.with_settings(learning_rate=0.01), {"try_exact"}),
        (ARTICLE.with_settings(learning_rate=0.1, decimals=None, n_estimators=1), {"try_more_trees"}),
        (LINE, {"try_more_trees_held_out", "try_going_on"}),
        (example("overfit").with_settings(subsample=0.9), {"try_fewer_trees"}),
        (ZIGZAG, {"try_all_rows"}),
        (XOR, {"try_more_leaves"}),
        (BLOCKED, {"try_unblock"}),
        (PROJECTS["no-split"], set()),
        (PROJECTS["adaboost-perfect"], set()),
    ],
)
def test_each_kind_of_advice_is_given_where_it_helps(project, advice):
    assert followed(project) == advice


@pytest.mark.parametrize(
    ("project", "cause"), [(XOR, "stumps_stuck"), (BLOCKED, "blocked"), (PROJECTS["no-split"], "no_split")]
)
def test_a_model_that_learns_nothing_is_told_the_real_cause(project, cause):
    assert [note.code for note in diagnose(project.train()) if note.code[:4] not in ("try_", "ties")] == [
        cause
    ]


def test_only_the_setting_that_blocks_the_splits_is_named_and_offered():
    assert diagnose(BLOCKED.train())[0].details["codes"] == ["min_child_weight"]
    assert remedies(lesson_of(BLOCKED), Place("model", 2))["unblock"] == {"min_child_weight": 0}


def test_weights_that_rounding_has_frozen_are_not_said_to_grow():
    random = np.random.RandomState(0)
    project = two_columns(random.rand(300), random.randint(2, size=300), method="adaboost", decimals=3)
    lesson = lesson_of(project.with_settings(learning_rate=0.1, max_leaf_nodes=2, n_estimators=2))
    said = "".join(map(str, section_of(lesson, Place("reweigh")).sentences))
    assert "rounding wipes out the change" in said and "gets heavier" not in said
    assert "rounding_froze_weights" in [note.code for note in diagnose(lesson.trace)]
