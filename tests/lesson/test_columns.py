"""What the lesson says of each column."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence

from gbdt_app.lesson.blocks import Formula, Grid
from gbdt_app.lesson.outline import Place
from gbdt_app.lesson.views.contributions import Contributions
from gbdt_app.lesson.views.dependence import dependence
from gbdt_app.project import Project
from gbdt_app.tables import Table
from gbdt_engine import Settings
from gbdt_engine._record import contributions
from tests.lesson.calculator import links_checked
from tests.samples import ARTICLE, flat, lesson_of, samples


@pytest.mark.parametrize("name", samples())
def test_the_waterfall_leads_from_the_average_row_to_the_rows_score(name):
    lesson = lesson_of(name)
    count, k = lesson.outline.round_count, len(lesson.trace.start) - 1
    first, *moves, last = Contributions(lesson, lesson.new_row, k, count).waterfall().series
    ends = [first.y[0], *(move.y[0] for move in moves)]
    assert [move.low[0] for move in moves] == ends[:-1]
    size = np.abs(lesson.trace.scores).max()
    assert last.y[0] == lesson.trace.scores[-1][0, k] == pytest.approx(ends[-1], abs=1e-12 * size)
    for line in flat(
        lesson.chapter.whys["why_column"].build(lesson, Place("new", min(count, 2), k), None), Formula
    ):
        assert links_checked(line) == 1


def test_the_new_viewers_age_worked_out():
    lesson = lesson_of("article")
    lesson = lesson_of("article", new_row=ARTICLE.new_values(lesson.data))
    view = lesson.chapter.whys["why_column"].build(lesson, Place("new", 2), None)
    assert view[0].text.endswith("“Age = 25” moves that most: up by 0.864.")
    # With nothing known, 0.7 + 0.8 × (3 × 1.4 − 2 × 1.0 − 3.3 + 4 × 0.6 − 2.0 + 2.0) / 6
    assert [row.cells for row in next(flat(view, Grid)).rows] == [
        ("None", "0.8733", "1.6733", "0.8", "1/2"),
        ("Favorite color", "1.372", "2.3", "0.928", "1/2"),
    ]


def test_partial_dependence_is_scikit_learns():
    random = np.random.RandomState(0)
    x = pd.DataFrame({"a": 1.0 * random.randint(8, size=150), "b": random.permutation(150) / 64})
    y = x["a"] * x["b"] + random.normal(size=150)
    size = {"n_estimators": 5, "max_leaf_nodes": 3}
    lesson = lesson_of(Project(Table.of(x.assign(y=y).to_dict("list")), "y", Settings(**size)))
    theirs = partial_dependence(GradientBoostingRegressor(**size).fit(x, y), x, ["a"], method="brute")
    [line] = dependence(lesson, 0, 0)[1].series
    on_steps = line.y[np.searchsorted(line.x[1:], theirs["grid_values"][0])]
    assert on_steps == pytest.approx(theirs["average"][0], abs=1e-9)


def test_partial_dependence_steps_at_the_thresholds():
    [steps] = dependence(lesson_of(ARTICLE), 1, 0)[1].series
    assert (steps.kind, steps.x.tolist()) == ("steps", [12, 38, 65.5, 87])


def test_the_view_walks_each_tree_once():
    lesson = lesson_of("article")
    with patch.object(contributions, "_ways", wraps=contributions._ways) as walks:
        assert any(flat(lesson.chapter.whys["why_column"].build(lesson, Place("new", 2), None), Grid))
    assert walks.call_count == 2
