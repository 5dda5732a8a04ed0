"""Tables and short ways to fit them and to read the trees."""

from unittest import mock

import pandas as pd

from gbdt_app.lesson.advice import diagnose
from gbdt_engine import Settings, _training
from gbdt_engine._data.frames import columns_of
from gbdt_engine._growth.search import fastest_search
from gbdt_engine._growth.search.plain import PlainGroup
from gbdt_engine._growth.search.sorted import SortedTable
from gbdt_engine._growth.search.tallied import TalliedTable
from gbdt_engine._inspect_pandas import prepare_frame
from gbdt_engine._record.replay import TreeReplay

ARTICLE = pd.DataFrame(
    {
        "Likes popcorn": ["Yes", "Yes", "No", "Yes", "No", "No"],
        "Age": [12, 87, 44, 19, 32, 14],
        "Favorite color": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
        "Likes sci-fi": ["Yes", "Yes", "No", "No", "Yes", "Yes"],
    }
)
ARTICLE_SETTINGS = {"learning_rate": 0.8, "max_leaf_nodes": 3, "n_estimators": 2}
VIEWER = pd.DataFrame({"Likes popcorn": ["Yes"], "Age": [25], "Favorite color": ["Green"]})
# One tree whose residuals are the targets themselves.
ONE_TREE = {"task": "regression", "base_prediction": 0, "learning_rate": 1, "n_estimators": 1}
STUMP = ONE_TREE | {"max_leaf_nodes": 2}


def _tallied(data, settings):
    """It cannot take covers."""
    tallied, ordered = (kind(data, settings.min_samples_leaf) for kind in (TalliedTable, SortedTable))
    return lambda criterion: (tallied if criterion.covers is None else ordered).root(criterion)


SEARCHES = {
    "plain": lambda data, settings: lambda c: PlainGroup(data, settings, 1, c, c.rows),
    "sorted": lambda data, settings: SortedTable(data, settings.min_samples_leaf).root,
    "tallied": _tallied,
}
usual_search = fastest_search


def train(table, forced=(), search=None, **settings):
    """The trace of a fit. The table's last column is the target."""
    frame, chosen = pd.DataFrame(table), Settings(**settings)
    data = prepare_frame(frame, frame.columns[-1], chosen)
    with mock.patch("gbdt_engine._methods.method.fastest_search", SEARCHES.get(search, usual_search)):
        return _training.train(data, chosen, tuple(forced))


def splits(trace, round_number=1, output=0):
    return trace.rounds[round_number - 1][output].splits


def written(trace, question):
    feature = trace.data.features[question.column]
    if question.test == "equals":
        return f"{feature.name} = {feature.categories[int(question.value)]}"
    return f"{feature.name} is blank" if question.test == "is_blank" else f"{feature.name} ≤ {question.value}"


def questions(trace, round_number=1, output=0):
    """A tree's questions in the order they were asked."""
    return [written(trace, split.question) for split in splits(trace, round_number, output)]


def leaves(trace, round_number=1, output=0):
    """Each leaf's row numbers → its output, from left to right."""
    replay = TreeReplay(trace, round_number, output)
    return {
        tuple(trace.data.row_numbers[replay.rows(leaf)].tolist()): replay.tree.outputs[leaf]
        for leaf in replay.tree.leaves()
    }


def stop_reasons(trace, round_number=1):
    replay = TreeReplay(trace, round_number)
    return [replay.stop_reason(leaf) for leaf in replay.tree.leaves()]


def scores_of(trace, table):
    return trace.ensemble.final_scores(trace.data.encode(columns_of(pd.DataFrame(table))))[:, 0].tolist()


def notes(trace):
    return {note.code: note for note in diagnose(trace)}
